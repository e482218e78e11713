#include "guide/lesson_view.hpp"

#include "guide/sentences.hpp"
#include "model/hash.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t example_block_bytes = 1024;

/// Uneven blocks have from 0 to 4 halves of an even one, the same for every algorithm.
std::uint64_t example_bytes(const Lesson& lesson, std::uint32_t origin, std::uint32_t destination) {
    if (lesson.sizes == Sizes::known_to_all) return example_block_bytes;
    return mix_well(origin, destination + 1) % 5 * example_block_bytes / 2;
}

std::uint64_t largest_example_bytes(const Lesson& lesson) {
    return lesson.sizes == Sizes::known_to_all ? example_block_bytes : 2 * example_block_bytes;
}

/// By sender.
std::vector<std::uint64_t> message_bytes(const Lesson& lesson, ScheduleStep step) {
    const Schedule& schedule = lesson.schedule;
    std::vector<std::uint64_t> bytes(schedule.ranks());
    for (std::uint32_t rank = 0; rank < schedule.ranks(); ++rank) {
        schedule.for_each_move(step, rank, [&](const Move& move) {
            const std::uint32_t origin = schedule.origin(step, rank, move.slot);
            bytes[rank] += example_bytes(lesson, origin, schedule.send_index(origin, move.slot));
        });
    }
    return bytes;
}

template <class ValueAt>
void write_square(JsonWriter& json, std::uint32_t ranks, ValueAt&& value_at) {
    json.array([&] {
        for (std::uint32_t row = 0; row < ranks; ++row) {
            json.array([&] {
                for (std::uint32_t column = 0; column < ranks; ++column) json.value(value_at(row, column));
            });
        }
    });
}

void write_places(JsonWriter& json, const Schedule& schedule) {
    json.array([&] {
        std::uint32_t weight = 1;
        for (std::uint32_t position = 0; position < schedule.digits(); ++position, weight *= schedule.radix()) {
            json.object([&] {
                json.member("weight", weight);
                json.key("digits").array([&] {
                    for (std::uint32_t slot = 0; slot < schedule.ranks(); ++slot)
                        json.value(slot / weight % schedule.radix());
                });
            });
        }
    });
}

/// What the messages of a lesson add up to.
struct LessonTotals {
    std::vector<std::uint64_t> bytes_by_rank;
    std::uint64_t messages = 0;
    std::uint64_t largest_message_bytes = 0;
};

void write_animated_step(JsonWriter& json, const Lesson& lesson, ScheduleStep step, LessonTotals& totals) {
    const Schedule& schedule = lesson.schedule;
    json.member("sentence", step_sentence(lesson, step));
    json.member("round", step.round);
    json.member("digit", step.digit);
    json.member("sends_sizes", lesson.sends_sizes(step));
    std::vector<Move> moves;
    schedule.for_each_move(step, 0, [&](const Move& move) { moves.push_back(move); });
    json.key("moves").array([&] {
        for (const Move& move : moves) {
            json.array([&] {
                json.value(move.slot);
                json.value(move.to.buffer == Buffer::receive);
            });
        }
    });
    const std::vector<std::uint64_t> bytes = message_bytes(lesson, step);
    json.key("peers").array([&] {
        for (std::uint32_t rank = 0; rank < schedule.ranks(); ++rank) json.value(schedule.send_peer(step, rank));
    });
    json.key("bytes").values(bytes);
    for (std::uint32_t rank = 0; rank < schedule.ranks(); ++rank) {
        totals.bytes_by_rank[rank] += bytes[rank] + (lesson.sends_sizes(step) ? moves.size() * size_field_bytes : 0);
        totals.messages += bytes[rank] > 0 || !schedule.skips_empty() ? 1 : 0;
        totals.largest_message_bytes = std::max(totals.largest_message_bytes, bytes[rank]);
    }
}

}  // namespace

void write_lesson_counts(JsonWriter& json, const Lesson& lesson) {
    json.member("steps", lesson.schedule.steps());
    json.member("blocks_per_rank", lesson.schedule.blocks_per_rank());
    json.member("rounds", lesson.schedule.rounds());
    json.member("extra_blocks", lesson.extra_blocks());
    json.member("in_place", lesson.works_in_place());
}

void write_lesson_view(JsonWriter& json, const Lesson& lesson) {
    const Schedule& schedule = lesson.schedule;
    const std::uint32_t ranks = schedule.ranks();
    json.member("title", algorithm_title(schedule.algorithm()));
    json.member("summary", algorithm_summary(schedule));
    json.member("own_block", own_block_sentence);
    json.member("opening", first_rotation_sentence);
    json.member("closing", last_rotation_sentence);
    json.member("ranks", ranks);
    json.member("radix", schedule.radix());
    json.member("forwards", schedule.temporary_slots() > 0);
    json.member("skips_empty", schedule.skips_empty());
    json.member("uneven", lesson.sizes == Sizes::sent_ahead);
    write_lesson_counts(json, lesson);
    write_places(json.key("places"), schedule);
    write_square(json.key("send_index"), ranks, [&](auto rank, auto slot) { return schedule.send_index(rank, slot); });
    write_square(json.key("receive_index"), ranks,
                 [&](auto rank, auto slot) { return schedule.receive_index(rank, slot); });
    write_square(json.key("block_bytes"), ranks, [&](auto from, auto to) { return example_bytes(lesson, from, to); });

    LessonTotals totals{std::vector<std::uint64_t>(ranks)};
    json.key("schedule").array([&] {
        for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
            json.object([&] { write_animated_step(json, lesson, schedule.step(index), totals); });
        }
    });
    json.member("messages", totals.messages);
    json.member("largest_block_bytes", largest_example_bytes(lesson));
    json.member("largest_message_bytes", totals.largest_message_bytes);
    json.member("most_sent_bytes", *std::max_element(totals.bytes_by_rank.begin(), totals.bytes_by_rank.end()));
    json.member("extra_bytes", lesson.extra_blocks() * largest_example_bytes(lesson));
}

}  // namespace a2ascope
