#pragma once

#include <vector>

#include "placement/search/traffic.hpp"

// A profile has only the root and the buffer sizes of a collective outside the all-to-all family. These functions stand
// in for its messages, with the algorithms that libraries use for large ones: see docs/placement-method.md.

namespace a2ascope::search {

Team team_of(const Group& group);

/// For each group, the pattern of a neighbourhood all-to-all on it, which shows its topology, or `no_id`.
std::vector<MatrixId> neighbours_by_group(const Profile& profile);

/// One call, less `Exchange::team` and `bytes`. Its weight is 0 if it sends nothing.
Exchange model_call(const Profile& profile, const CallKind& kind, const Team& team, MatrixId neighbours);

void visit_modelled(const Profile& profile, const Exchange& exchange, const Team& team, const VisitSenders& visit);

}  // namespace a2ascope::search
