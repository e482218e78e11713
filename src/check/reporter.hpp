#pragma once

#include <functional>
#include <span>
#include <string>
#include <unordered_map>

#include "check/ledger.hpp"
#include "check/suppressions.hpp"
#include "check/surroundings.hpp"

namespace a2ascope::check {

/// Prints each finding once for the whole job, and saves how often this rank had it.
///
/// Finding source lines is slow, so one rank does it for each distinct set of stacks. Stacks that lead to the same
/// lines are then one finding.
class Reporter {
public:
    struct Outlets {
        std::function<std::string(std::string_view)> resolve_stacks;
        std::function<void(const std::string&)> print;
        std::function<void(const FindingShare&)> save;
    };
    enum class Verdict { goes_on, another_rank_stops, stops };

    Reporter(Ledger ledger, Suppressions suppressions, Outlets outlets)
        : ledger_(ledger), suppressions_(std::move(suppressions)), outlets_(std::move(outlets)) {}

    /// When it returns, some rank has printed and saved all of them that are not suppressed.
    Verdict report(std::span<const Problem> problems);
    /// Waits for any rank that is still finding the lines of the job's first problem that stops it.
    void await_stop() { ledger_.await_stop(); }
    /// Saves the final counts.
    void finish();
    bool has_errors() const { return has_errors_; }
    /// On any rank. For any thread.
    bool job_has_errors() const { return ledger_.has_failure(); }

private:
    /// Returns the key of its share, or `suppressed`.
    std::uint64_t tell(Problem resolved, bool& has_printed);
    std::vector<Problem> resolve(std::vector<Problem> problems) const;
    void count(std::uint64_t key, CheckFinding finding);

    Ledger ledger_;
    Suppressions suppressions_;
    Outlets outlets_;
    std::unordered_map<std::uint64_t, std::uint64_t> share_keys_;  // By the hash of a problem's stacks.
    std::unordered_map<std::uint64_t, CheckFinding> shares_;
    bool has_errors_ = false;
};

/// As a compiler would print it, with a line for each side.
std::string format_finding(const CheckFinding& finding);

}  // namespace a2ascope::check
