#pragma once

#include <cstdint>
#include <vector>

#include "analysis/call_sites.hpp"
#include "analysis/mismatch.hpp"

namespace a2ascope {

/// A call site that the job was in when it stopped.
struct UnfinishedCall {
    CallSite site;
    std::vector<Rank> inside;
    std::vector<Rank> missing;  ///< Of its communicators, but not recorded as having entered.
};

/// The calls of a site in which a receiver expected other than what was sent.
struct CountMismatch {
    CallSite site;
    MismatchedPair example;
};

/// What is wrong with the run or its record. It covers every operation, so that a selection hides no error.
struct Findings {
    std::vector<const CheckFinding*> checked;  ///< The profile's, by kind and place.
    std::vector<Rank> stopped_ranks;
    std::vector<Rank> absent_ranks;
    std::vector<Rank> gave_up_ranks;
    std::vector<UnfinishedCall> unfinished;
    std::vector<CountMismatch> mismatches;
    std::uint64_t partial_calls = 0;
    std::uint64_t calls_with_outsiders = 0;
};

Findings find_problems(const Selection& selection, const StackIndex& stacks);

}  // namespace a2ascope
