#pragma once

#include <cstdint>

#include "view/filter.hpp"

namespace a2ascope {

/// How many ranks of the pattern a `counts` view has: fewer if their rows are long.
std::uint32_t count_rows_per_page(std::span<const Row> rows);

/// The view `kind`: what equal calls share, which is all but their times.
void write_kind_view(JsonWriter& json, const Summary& summary, const FilterIndex& filters, const Query& query);

/// The view `counts`: the count arguments of one page of the ranks of an all-to-all call.
void write_counts_view(JsonWriter& json, const Profile& profile, const Query& query);

}  // namespace a2ascope
