#pragma once

#include <functional>

namespace a2ascope {

/// Is told now and then which share of some long work is done, from 0 to 1.
using OnProgress = std::function<void(double)>;

inline void ignore_progress(double /*share_done*/) {}

}  // namespace a2ascope
