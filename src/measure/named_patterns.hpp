#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/hosts.hpp"
#include "measure/workload.hpp"

namespace a2ascope {

struct PatternOptions {
    std::uint64_t block_bytes = 1 << 20;
    std::optional<std::uint64_t> peers = {};  ///< Of each rank in `random-sparse`.
    std::uint64_t seed = 1;
};

/// The proper name of the built-in pattern that `text` means, if any. Case and `_` for `-` do not matter.
std::optional<std::string> pattern_name(std::string_view text);

/// All of those, between commas.
std::string pattern_names();

/// Throws `Error` if the pattern does not fit the nodes.
Exchange named_pattern(std::string_view name, const HostMap& nodes, const PatternOptions& options);

}  // namespace a2ascope
