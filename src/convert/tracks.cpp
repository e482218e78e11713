#include "convert/tracks.hpp"

#include <algorithm>
#include <queue>

namespace a2ascope {
namespace {

bool surely_overlap(const Stay& one, const Stay& other) {
    const std::uint64_t error_ns = one.error_ns + other.error_ns;
    return one.start_ns + error_ns < other.end_ns && other.start_ns + error_ns < one.end_ns;
}

/// Each gives way in proportion to its error.
void move_apart(Stay& first, Stay& second) {
    if (first.end_ns <= second.start_ns) return;
    const auto overlap_ns = static_cast<double>(first.end_ns - second.start_ns);
    const double first_share = ratio(first.error_ns, first.error_ns + second.error_ns);
    first.end_ns = std::max(first.ready_ns, first.end_ns - static_cast<std::uint64_t>(overlap_ns * first_share));

    // One that left before the last rank came has no well-known moment to hold on to, only its length.
    const bool left_early = second.ready_ns == second.end_ns;
    const std::uint64_t shift_ns = left_early ? first.end_ns - second.start_ns : 0;
    second.start_ns = first.end_ns;
    const std::uint64_t ready_ns = std::max(second.ready_ns + shift_ns, second.start_ns);
    second.end_ns += ready_ns - second.ready_ns;
    second.ready_ns = ready_ns;
}

}  // namespace

std::vector<Track> blocking_tracks(std::span<Stay> stays) {
    std::vector<Track> tracks;
    std::vector<Stay> lasting_longest;  // For each track, as it was before anything moved.
    for (Stay& stay : stays) {
        if (!stay.recorded || !stay.blocking) continue;
        std::size_t track = 0;
        while (track < tracks.size() && surely_overlap(lasting_longest[track], stay)) ++track;
        if (track == tracks.size()) {
            tracks.emplace_back();
            lasting_longest.push_back(stay);
        } else {
            Stay& longest = lasting_longest[track];
            if (stay.end_ns + longest.error_ns >= longest.end_ns + stay.error_ns) longest = stay;
            move_apart(*tracks[track].back(), stay);
        }
        tracks[track].push_back(&stay);
    }
    return tracks;
}

std::vector<Track> nonblocking_tracks(std::span<Stay> stays) {
    using Busy = std::pair<std::uint64_t, std::size_t>;  // Until when, and which track.
    std::priority_queue<Busy, std::vector<Busy>, std::greater<>> busy;
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> idle;
    std::vector<Track> tracks;
    for (Stay& stay : stays) {
        if (!stay.recorded || stay.blocking) continue;
        for (; !busy.empty() && busy.top().first <= stay.start_ns; busy.pop()) idle.push(busy.top().second);
        if (idle.empty()) {
            idle.push(tracks.size());
            tracks.emplace_back();
        }
        tracks[idle.top()].push_back(&stay);
        busy.emplace(stay.end_ns, idle.top());
        idle.pop();
    }
    return tracks;
}

}  // namespace a2ascope
