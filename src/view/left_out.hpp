#pragma once

#include <cstdint>
#include <string>

#include "analysis/summary.hpp"

namespace a2ascope {

/// An offline page has so many of the longest calls before it has any by time.
inline constexpr std::uint32_t longest_calls_first = 100;

// Each is a sentence on what an offline page lacks of a topic, of which it kept so many items.
std::string cut_patterns(const Summary& summary, std::uint64_t pages);
std::string cut_guide(const Summary& summary, std::uint64_t kept);
std::string cut_filters(const Summary& summary, std::uint64_t kept);
std::string cut_counts(const Summary& summary, std::uint64_t kept);
std::string cut_lists(const Summary& summary, std::uint64_t pages);
std::string cut_zoom(const Summary& summary, std::uint64_t kept);
std::string cut_calls(const Summary& summary, std::uint64_t calls);

}  // namespace a2ascope
