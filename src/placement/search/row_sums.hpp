#pragma once

#include <string>
#include <utility>
#include <vector>

#include "analysis/run_adder.hpp"

namespace a2ascope::search {

/// Adds up runs that come for any row at any time, in memory that grows with the sum and not with their number.
class RowSums {
public:
    explicit RowSums(std::vector<std::string> rows)
        : rows_(std::move(rows)), pending_(rows_.size()), adder_(narrow<std::uint32_t>(rows_.size())) {}

    void add(std::uint32_t row, Run run) {
        pending_[row].push_back(run);
        if (pending_[row].size() > 128 + rows_[row].size()) flush(row);
    }

    std::vector<std::string> finish() && {
        for (std::uint32_t row = 0; row < rows_.size(); ++row) {
            if (!pending_[row].empty()) flush(row);
        }
        return std::move(rows_);
    }

private:
    void flush(std::uint32_t row) {
        for_each_run(rows_[row], [&](Run run) { adder_.add(run); });
        for (const Run& run : pending_[row]) adder_.add(run);
        pending_[row].clear();
        rows_[row] = adder_.take();
    }

    std::vector<std::string> rows_;
    std::vector<std::vector<Run>> pending_;
    RunAdder adder_;
};

}  // namespace a2ascope::search
