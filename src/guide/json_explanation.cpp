#include <array>

#include "guide/explanation.hpp"
#include "guide/lesson_view.hpp"
#include "guide/sentences.hpp"

namespace a2ascope {
namespace {

std::string choice_name(const exchange::Choice& choice) {
    return choice ? choice->name() : "library";
}

void write_location(JsonWriter& json, Location location) {
    constexpr std::array<std::string_view, 3> buffer_names{"send", "temporary", "receive"};
    json.array([&] {
        json.value(buffer_names[static_cast<std::size_t>(location.buffer)]);
        json.value(location.index);
    });
}

void write_explained_step(JsonWriter& json, const Lesson& lesson, ScheduleStep step, std::uint32_t rank) {
    const Schedule& schedule = lesson.schedule;
    json.member("step", step.index + 1);
    json.member("round", step.round + 1);
    json.member("send_to", schedule.send_peer(step, rank));
    json.member("receive_from", schedule.receive_peer(step, rank));
    json.member("sends_sizes", lesson.sends_sizes(step));
    json.member("sentence", step_sentence(lesson, step));
    json.key("blocks").array([&] {
        schedule.for_each_move(step, rank, [&](const Move& move) {
            json.object([&] {
                json.member("slot", move.slot);
                write_location(json.key("from"), move.from);
                write_location(json.key("to"), move.to);
            });
        });
    });
}

void write_explained_lesson(JsonWriter& json, const Lesson& lesson, const Question& question) {
    const Schedule& schedule = lesson.schedule;
    const std::uint32_t rank = question.followed_rank.value_or(0);
    write_lesson_counts(json, lesson);
    json.member("rank", rank);
    json.key("schedule").array([&] {
        for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
            json.object([&] { write_explained_step(json, lesson, schedule.step(index), rank); });
        }
    });
    if (!question.followed_block) return;
    json.key("hops").array([&] {
        const auto [origin, destination] = *question.followed_block;
        schedule.for_each_hop(origin, destination, [&](ScheduleStep step, std::uint32_t sender) {
            json.object([&] {
                json.member("step", step.index + 1);
                json.member("from", sender);
                json.member("to", schedule.send_peer(step, sender));
            });
        });
    });
}

}  // namespace

void write_json_explanation(std::ostream& out, const Explanation& explanation) {
    const Question& question = explanation.question;
    JsonWriter json(out);
    json.object([&] {
        json.member("algorithm", question.algorithm.name());
        json.member("shown", choice_name(explanation.shown));
        json.member("ranks", question.layout.ranks);
        json.member("nodes", question.layout.nodes());
        if (!explanation.bands.empty()) {
            json.key("choices").objects(explanation.bands, [&](const exchange::Band& band) {
                json.member_if(band.last_bytes != UINT64_MAX, "up_to_block_bytes", band.last_bytes);
                json.member("algorithm", choice_name(band.choice));
            });
        }
        if (explanation.shown) json.member("summary", explanation.summary());
        if (!explanation.shown) {
            json.key("steps").null();
            json.key("blocks_per_rank").null();
        } else if (explanation.lesson) {
            write_explained_lesson(json, *explanation.lesson, question);
        } else {
            json.member("steps", explanation.steps());
            json.member("blocks_per_rank", explanation.blocks_per_rank());
            json.key("phases").values(explanation.shared_phases());
        }
        json.member("block_bytes", question.block_bytes);
        json.key("predictions").objects(explanation.entrants, [&](const Entrant& entrant) {
            write_entrant(json, entrant);
        });
    });
}

}  // namespace a2ascope
