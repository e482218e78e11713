#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "analysis/ordering.hpp"
#include "analysis/summary.hpp"
#include "present/page.hpp"

namespace a2ascope {

struct ReportOptions {
    std::optional<std::size_t> top = {};  ///< Length of the lists; otherwise ten in text, and all in JSON.
    std::optional<SortKey> sort = {};     ///< Otherwise patterns go by number, and all else by time.
    bool stacks = false;                  ///< Whole stacks in text. JSON always has them.
};

/// What a report lists, in its order.
struct Listing {
    Listing(const Summary& summary, std::optional<SortKey> sort, std::size_t limit)
        : operations(largest(summary.operations, sort.value_or(SortKey::time))),
          sites(largest(summary.sites, sort.value_or(SortKey::time), limit)),
          patterns(largest(summary.patterns, sort.value_or(SortKey::calls), limit)) {}

    std::vector<const OperationUsage*> operations;
    std::vector<const CallSite*> sites;
    std::vector<const Pattern*> patterns;
};

std::string text_report(const Summary& summary, const ReportOptions& options, TextStyle style = {});

void write_json_report(std::ostream& out, const Summary& summary, const ReportOptions& options);

}  // namespace a2ascope
