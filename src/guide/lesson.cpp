#include "guide/lesson.hpp"

#include <vector>

namespace a2ascope {

std::uint64_t Lesson::extra_blocks() const {
    std::uint64_t most_packed = 0;
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        std::uint64_t packed = 0;
        schedule.for_each_step(
            round, [&](ScheduleStep step) { packed += schedule.blocks(step) > 1 ? schedule.blocks(step) : 0; });
        most_packed = std::max(most_packed, packed);
    }
    return schedule.temporary_slots() + 2 * most_packed;
}

bool Lesson::works_in_place() const {
    if (schedule.rounds() < schedule.steps()) return false;  // Steps in flight together arrive in any order.
    std::vector<bool> has_left(schedule.ranks());
    bool fits = true;
    for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
        schedule.for_each_move(schedule.step(index), 0, [&](const Move& move) {
            if (move.from.buffer == Buffer::send) has_left[move.from.index] = true;
        });
        schedule.for_each_move(schedule.step(index), 0, [&](const Move& move) {
            if (move.to.buffer == Buffer::receive && !has_left[move.to.index]) fits = false;
        });
    }
    return fits;
}

}  // namespace a2ascope
