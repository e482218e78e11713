#pragma once

#include <functional>
#include <span>
#include <vector>

#include "present/json_writer.hpp"
#include "schedule/cost_model.hpp"

namespace a2ascope {

struct Entrant {
    Algorithm algorithm;
    Prediction time;
};

/// The algorithms that are worth telling apart for one call, ready to be priced.
class Contest {
public:
    /// `radices` are those to try beside Bruck's and spread-out's. `sparse` takes part if `has_empty_blocks`, and
    /// `shared` if ranks share a node.
    Contest(NodeLayout layout, std::span<const std::uint32_t> radices, bool has_empty_blocks,
            const std::function<Workload(Algorithm)>& workload_of);
    /// For blocks of one byte each.
    static Contest of_uniform_blocks(NodeLayout layout, Sizes sizes);

    /// Spread-out, pairwise, Bruck, and then those of the best other radix, sparse and shared that take part.
    std::vector<Entrant> predict(const Machine& machine, double scale) const;

private:
    std::vector<std::pair<Algorithm, Workload>> workloads_;
};

/// The first of the fastest.
const Entrant& winner_of(std::span<const Entrant> entrants);

/// The members `algorithm`, `time_ns` and its parts.
void write_entrant(JsonWriter& json, const Entrant& entrant);

/// To three digits: the model is no better, and they are shorter.
double rounded_ns(double time_ns);

}  // namespace a2ascope
