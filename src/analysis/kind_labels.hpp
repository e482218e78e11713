#pragma once

#include <cstdint>
#include <vector>

#include "analysis/summary.hpp"

namespace a2ascope {

/// The numbers that the report gives to a kind's pattern and site; 0 for none.
struct KindLabel {
    std::uint32_t pattern = 0;
    std::uint32_t site = 0;
};

/// By `KindId`. A kind that the summary does not count has no site.
std::vector<KindLabel> label_kinds(const Summary& summary);

}  // namespace a2ascope
