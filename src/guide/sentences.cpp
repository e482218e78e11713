#include "guide/sentences.hpp"

#include <fmt/core.h>

#include <cctype>

#include "analysis/amounts.hpp"

namespace a2ascope {
namespace {

std::string direct_step_sentence(const Schedule& schedule, ScheduleStep step) {
    const std::uint32_t distance = step.distance();
    std::string sentence =
        schedule.swaps()
            ? fmt::format("Each rank swaps one block with its partner, whose number is its own XOR {}.", distance)
            : fmt::format(
                  "Each rank sends one block straight to its destination {0} ahead, and gets one from {0} behind.",
                  format_count(distance, "rank"));
    if (schedule.skips_empty()) sentence += " An empty block is no message.";
    if (step.index == 0) return sentence;
    return sentence + (step.round > 0 ? " It first waits for the step before." : " It waits for no earlier step.");
}

std::string arrivals_sentence(std::uint32_t blocks, std::uint32_t delivered) {
    if (blocks == 1) return "This is its last hop.";
    if (blocks == delivered) return "This is their last hop.";
    return fmt::format("For {} of them this is the last hop.", format_count(delivered));
}

}  // namespace

std::string algorithm_title(Algorithm algorithm) {
    std::string title = algorithm.name();
    title[0] = static_cast<char>(std::toupper(title[0]));
    std::replace(title.begin(), title.end(), ':', ' ');
    return title;
}

std::string algorithm_summary(const Schedule& schedule) {
    switch (schedule.algorithm().family) {
        case Algorithm::Family::spread_out:
            return "Every block goes straight to its destination, and all messages are started at once. Each rank "
                   "begins with the rank after it, so that they do not all crowd on rank 0 first.";
        case Algorithm::Family::sparse:
            return "Spread-out without the empty messages. Both sides know from their counts that a block is empty, so "
                   "a rank pays only for the peers that it really has.";
        case Algorithm::Family::pairwise:
            return fmt::format(
                "Every block goes straight to its destination, one message at a time, so that no rank or link is "
                "flooded. {}",
                schedule.swaps() ? "On a power of two, XOR gives every rank one partner in each step."
                                 : "XOR pairs ranks off only on a power of two, so here they send round a ring.");
        default:
            break;
    }
    if (schedule.temporary_slots() == 0) {
        return fmt::format(
            "In base {} no distance between {} has two digits other than 0, so every block goes straight to its "
            "destination. More ranks or a smaller radix would make blocks share messages.",
            schedule.radix(), format_count(schedule.ranks(), "rank"));
    }
    return fmt::format(
        "A block's distance to its destination is written in base {}, and it makes one hop for each digit other than "
        "0. Blocks with the same hop share a message: fewer messages, but blocks are sent more than once.",
        schedule.radix());
}

std::string step_sentence(const Lesson& lesson, ScheduleStep step) {
    const Schedule& schedule = lesson.schedule;
    if (schedule.temporary_slots() == 0) return direct_step_sentence(schedule, step);
    const std::uint32_t blocks = schedule.blocks(step);
    std::string sentence =
        fmt::format("Each rank takes the {} whose slot has digit {} in the {}s place, and sends {} {} ahead{}. {}",
                    blocks == 1 ? "block" : format_count(blocks, "block"), step.digit, step.weight,
                    blocks == 1 ? "it" : "them", format_count(step.distance(), "rank"),
                    blocks == 1 ? "" : " in one message", arrivals_sentence(blocks, schedule.delivered(step)));
    if (lesson.sends_sizes(step))
        sentence += " Their sizes go ahead of them: a rank cannot know those of blocks passing through.";
    return sentence;
}

std::string slot_digits(const Schedule& schedule, std::uint32_t slot) {
    std::string text;
    for (std::uint32_t position = 0; position < schedule.digits(); ++position, slot /= schedule.radix()) {
        text = fmt::format("{}{}{}", slot % schedule.radix(), position > 0 && schedule.radix() > 10 ? "." : "", text);
    }
    return text;
}

}  // namespace a2ascope
