#pragma once

#include <cstdint>

namespace a2ascope {

/// Who served a call of a run with `--algorithm`. Profiles store these numbers; `bruck` + R - 2 stands for radix R.
enum class ServedBy : std::uint32_t { not_asked, library, spread_out, pairwise, sparse, shared, bruck };

}  // namespace a2ascope
