#pragma once

#include "guide/lesson.hpp"
#include "present/json_writer.hpp"

namespace a2ascope {

inline constexpr std::uint32_t max_animated_ranks = 64;

/// The view `lesson`: all that the page needs to animate it. With `Sizes::sent_ahead` its blocks are uneven.
void write_lesson_view(JsonWriter& json, const Lesson& lesson);

/// The members that count a lesson's work in blocks and messages.
void write_lesson_counts(JsonWriter& json, const Lesson& lesson);

}  // namespace a2ascope
