#include <fmt/format.h>

#include <cmath>

#include "analysis/amounts.hpp"
#include "guide/explanation.hpp"
#include "guide/sentences.hpp"

namespace a2ascope {
namespace {

constexpr std::uint32_t max_listed_blocks = 8;

/// "0>1 0>3 and 2 more".
std::string sent_blocks(const Schedule& schedule, ScheduleStep step, std::uint32_t sender) {
    std::string text;
    std::uint32_t count = 0;
    schedule.for_each_move(step, sender, [&](const Move& move) {
        if (++count > max_listed_blocks) return;
        const std::uint32_t origin = schedule.origin(step, sender, move.slot);
        text += fmt::format(" {}>{}", origin, schedule.send_index(origin, move.slot));
    });
    return count > max_listed_blocks ? fmt::format("{} and {} more", text, format_count(count - max_listed_blocks))
                                     : text;
}

std::string predicted_time(double time_ns) {
    return format_time(static_cast<std::uint64_t>(std::min(std::round(time_ns), 1e19)));
}

class TextExplanation {
public:
    TextExplanation(const Explanation& explanation, TextStyle style)
        : explanation_(explanation), question_(explanation.question), page_(style) {}

    std::string write() {
        if (!explanation_.bands.empty()) choices();
        if (explanation_.shown) algorithm(*explanation_.shown);
        prediction();
        return page_.text();
    }

private:
    void field(std::string_view title, std::string_view value) { page_.paragraph(value, fmt::format("{:14}", title)); }

    void choices() {
        page_.heading(fmt::format("What auto chooses for {} on {} and {}",
                                  question_.sizes == Sizes::sent_ahead ? "MPI_Alltoallv" : "MPI_Alltoall",
                                  format_count(question_.layout.ranks, "rank"),
                                  format_count(question_.layout.nodes(), "node")));
        std::vector<TableRow> rows;
        for (const auto& [last_bytes, choice] : explanation_.bands) {
            const char* const rest = rows.empty() ? "any" : "larger";
            rows.push_back({{last_bytes == UINT64_MAX ? rest : fmt::format("up to {}", format_bytes(last_bytes)),
                             choice ? choice->name() : "the MPI library's own"}});
        }
        page_.table({{"Largest block", Column::Kind::label}, {"Algorithm", Column::Kind::label}}, rows);
        page_.blank_line();
        page_.paragraph("This is the built-in rule, for nodes with a core for each rank.");
    }

    void algorithm(Algorithm shown) {
        page_.heading(fmt::format("{} on {}", algorithm_title(shown), format_count(question_.layout.ranks, "rank")));
        page_.paragraph(explanation_.summary());
        page_.blank_line();
        if (!explanation_.lesson) return phases();
        counts(*explanation_.lesson);
        if (question_.followed_block) journey(explanation_.lesson->schedule, *question_.followed_block);
        if (question_.followed_rank || !question_.followed_block) steps(*explanation_.lesson);
    }

    void counts(const Lesson& lesson) {
        field("Steps", fmt::format("{}, in {}", format_count(explanation_.steps()),
                                   format_count(lesson.schedule.rounds(), "round")));
        field("A rank sends", fmt::format("{}{} in {}", lesson.schedule.skips_empty() ? "up to " : "",
                                          format_count(explanation_.blocks_per_rank(), "block"),
                                          format_count(explanation_.steps(), "message")));
        field("Least memory", lesson.extra_blocks() == 0 ? "none" : format_count(lesson.extra_blocks(), "block"));
        field("In place",
              lesson.works_in_place() ? "yes, with room for one message" : "only with a copy of the buffer");
    }

    void phases() {
        field("Nodes", fmt::format("{}, with up to {} each", format_count(question_.layout.nodes()),
                                   format_count(question_.layout.on_fullest_node(), "rank")));
        field("A rank sends", fmt::format("{} to other nodes", format_count(explanation_.blocks_per_rank(), "block")));
        page_.heading("Phases");
        int number = 0;
        for (const std::string& phase : explanation_.shared_phases())
            page_.paragraph(phase, fmt::format("{}. ", ++number));
    }

    void steps(const Lesson& lesson) {
        const Schedule& schedule = lesson.schedule;
        const std::size_t width = std::to_string(schedule.steps()).size();
        const std::string margin(width + 2, ' ');
        page_.heading(question_.followed_rank ? "Steps, with blocks as origin>destination" : "Steps");
        page_.paragraph(schedule.temporary_slots() > 0 ? first_rotation_sentence : own_block_sentence, margin);
        for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
            const std::uint32_t count = schedule.first_step(round + 1) - schedule.first_step(round);
            if (count > 1 || (round > 0 && schedule.radix() > 2 && schedule.digits() > 1)) {
                page_.blank_line();
                page_.paragraph(fmt::format("Round {}: {}{}", round + 1, format_count(count, "step"),
                                            count > 1 ? " in flight together" : ""));
            }
            schedule.for_each_step(round, [&](ScheduleStep step) {
                page_.paragraph(step_sentence(lesson, step), fmt::format("{:{}}. ", step.index + 1, width));
                if (question_.followed_rank) messages_of(schedule, step, *question_.followed_rank, margin);
            });
        }
        if (schedule.temporary_slots() > 0) page_.paragraph(last_rotation_sentence, margin);
    }

    void messages_of(const Schedule& schedule, ScheduleStep step, std::uint32_t rank, const std::string& margin) {
        const std::uint32_t source = schedule.receive_peer(step, rank);
        page_.paragraph(fmt::format("Rank {} sends to rank {}:{}", rank, schedule.send_peer(step, rank),
                                    sent_blocks(schedule, step, rank)),
                        margin + "  ");
        page_.paragraph(fmt::format("Rank {} gets from rank {}:{}", rank, source, sent_blocks(schedule, step, source)),
                        margin + "  ");
    }

    void journey(const Schedule& schedule, BlockRoute block) {
        page_.heading(fmt::format("The block from rank {} to rank {}", block.origin, block.destination));
        const std::uint32_t slot = schedule.slot_of(block.origin, block.destination);
        if (slot == 0) return page_.paragraph("It stays on its rank, which copies it.");
        if (schedule.temporary_slots() > 0) {
            page_.paragraph(fmt::format("It must go {} ahead, which is {} in base {}.", format_count(slot, "rank"),
                                        slot_digits(schedule, slot), schedule.radix()));
        }
        schedule.for_each_hop(block.origin, block.destination, [&](ScheduleStep step, std::uint32_t sender) {
            page_.paragraph(fmt::format("Step {} takes it from rank {} to rank {}.", step.index + 1, sender,
                                        schedule.send_peer(step, sender)));
        });
    }

    void prediction() {
        const Machine& machine = question_.machine;
        page_.heading(fmt::format("Predicted time for blocks of {}", format_bytes(question_.block_bytes)));
        std::vector<TableRow> rows;
        rows.reserve(explanation_.entrants.size());
        for (const auto& [algorithm, time] : explanation_.entrants) {
            rows.push_back(
                {{algorithm.name() + (algorithm == explanation_.shown ? " *" : ""), predicted_time(time.total_ns()),
                  predicted_time(time.latency_ns), predicted_time(time.overhead_ns), predicted_time(time.transfer_ns),
                  predicted_time(time.copy_ns)}});
        }
        page_.table(
            {{"Algorithm", Column::Kind::label}, {"Time"}, {"Latency"}, {"Overhead"}, {"Transfer"}, {"Copying"}}, rows);
        page_.blank_line();
        page_.paragraph(fmt::format(
            "A model, not a measurement: {} per node, {} of latency, {:.4g} GB/s per link, {} per message and {:.4g} "
            "GB/s for copying. It knows no congestion, which is what pairwise avoids.",
            format_count(question_.layout.on_fullest_node(), "rank"),
            predicted_time(question_.layout.nodes() > 1 ? machine.latency_ns : machine.node_latency_ns),
            machine.link_bytes_per_s / 1e9, predicted_time(machine.overhead_ns), machine.copy_bytes_per_s / 1e9));
    }

    const Explanation& explanation_;
    const Question& question_;
    Page page_;
};

}  // namespace

std::string text_explanation(const Explanation& explanation, TextStyle style) {
    return TextExplanation(explanation, style).write();
}

}  // namespace a2ascope
