#pragma once

#include <functional>
#include <memory>

#include "merge/item.hpp"
#include "mpi/common/team.hpp"

namespace a2ascope {

/// Collective. Runs the merge tree over the ranks: each joins its children's items to those of `own_items`, which may
/// return null, and rank 0 passes them all to `consume`. Whatever fails, every rank returns, and rank 0 throws.
void merge_over_ranks(const Team& team, const std::function<std::unique_ptr<ItemSource>()>& own_items,
                      const std::function<void(ItemSource&)>& consume);

}  // namespace a2ascope
