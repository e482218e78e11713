#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "exchange/table.hpp"
#include "present/page.hpp"
#include "tune/openmpi_rules.hpp"

namespace a2ascope::tune {

/// A rule that some call can meet.
struct RuleEffect {
    std::uint64_t collective = alltoall_id;
    std::uint64_t ranks = 0;      ///< As written.
    exchange::Range covers;       ///< The communicator sizes that it applies to.
    exchange::Range block_bytes;  ///< At `ranks`.
    std::uint64_t written_bytes = 0;
    std::string algorithm;
};

struct Explanation {
    bool loads = false;
    std::vector<RuleEffect> effects;
    std::vector<std::string> other_operations;
    std::vector<RulesFinding> findings;  ///< By line.
};

/// A file in UTF-16, or with old Mac line ends, is explained as its author saw it; a finding says if Open MPI differs.
Explanation explain_rules(std::string_view bytes);

std::string text_explanation(const Explanation& explanation, TextStyle style);
void write_json_explanation(std::ostream& out, const Explanation& explanation);

}  // namespace a2ascope::tune
