#pragma once

#include <functional>

#include "model/call_block.hpp"

namespace a2ascope {

/// Visits the single calls of a profile, in the order in which they are stored.
using BlockSource = std::function<void(const std::function<void(const CallBlock&)>&)>;

/// `file`, a `ProfileFile`, must outlive it.
BlockSource blocks_of(const auto& file) {
    return [&file](const auto& visit) { file.for_each_block(visit); };
}

}  // namespace a2ascope
