#pragma once

#include <span>
#include <vector>

#include "convert/rank_timelines.hpp"

namespace a2ascope {

/// Recorded stays of one rank that follow each other in time, none starting before the one before it has ended.
using Track = std::vector<Stay*>;

/// The blocking ones of a rank's stays, which come in its own order. Those that overlap by more than rounding explains
/// were made by different threads and go on further tracks; the others are moved apart.
std::vector<Track> blocking_tracks(std::span<Stay> stays);

/// The others, unchanged, on as few tracks as there can be.
std::vector<Track> nonblocking_tracks(std::span<Stay> stays);

}  // namespace a2ascope
