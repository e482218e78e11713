#pragma once

#include <string>

#include "guide/lesson.hpp"

namespace a2ascope {

// The words that `explain` and the page share.

/// "Spread-out", "Bruck", "Radix 8".
std::string algorithm_title(Algorithm algorithm);
/// The idea, in two or three sentences.
std::string algorithm_summary(const Schedule& schedule);

// What happens within each rank: the rotations belong to the algorithms that forward blocks.
inline constexpr std::string_view own_block_sentence =
    "Each rank copies the block that is meant for itself. That needs no message.";
inline constexpr std::string_view first_rotation_sentence =
    "Rank r rotates its blocks r places to the left. Slot d then holds a block that must go d ranks ahead, on every "
    "rank alike.";
inline constexpr std::string_view last_rotation_sentence =
    "Every block is on its rank, and slot d holds the one from d ranks behind. Reversing and rotating the slots puts "
    "them in order of origin.";

std::string step_sentence(const Lesson& lesson, ScheduleStep step);

/// The slot's digits, the highest first: "0101", or "1.12.0" above radix 10.
std::string slot_digits(const Schedule& schedule, std::uint32_t slot);

}  // namespace a2ascope
