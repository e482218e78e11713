#pragma once

#include "convert/peer_export/count_blocks.hpp"
#include "convert/peer_export/series.hpp"

namespace a2ascope::peer_export {

/// `send-counters`, `recv-counters` and `profile_`.
void write_count_files(const Series& series, const Lead& lead, const CountBlocks& counts, std::uint64_t first_call);

}  // namespace a2ascope::peer_export
