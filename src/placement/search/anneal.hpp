#pragma once

#include <cmath>

#include "placement/search/effort.hpp"
#include "placement/search/goal.hpp"
#include "placement/search/random.hpp"

namespace a2ascope::search {

/// What one run of annealing descends, and how freely.
struct Course {
    // The weights of the goal's first and second measures and of the bytes between nodes.
    double first = 1;
    double second = 0;
    double off_node = 0;
    /// The first temperature, as a share of what a move uphill usually costs. At 0 it only descends.
    double heat = 0;
    // No move takes the two measures above these.
    double first_limit = INFINITY;
    double second_limit = INFINITY;
};

/// Anneals from the state's assignment until `end` of the effort is spent. Returns the best by `goal` that it passed.
Found anneal(State& state, const Goal& goal, const Course& course, Effort& effort, double end, Random& random);

}  // namespace a2ascope::search
