#pragma once

#include "convert/peer_export/count_blocks.hpp"
#include "convert/peer_export/series.hpp"

namespace a2ascope::peer_export {

/// `stats-`, `patterns-`, `patterns-summary-` and the size bins.
void write_statistics_files(const Series& series, const Lead& lead, const CountBlocks& counts);

}  // namespace a2ascope::peer_export
