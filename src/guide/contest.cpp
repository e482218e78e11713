#include "guide/contest.hpp"

#include <cmath>

namespace a2ascope {

Contest::Contest(NodeLayout layout, std::span<const std::uint32_t> radices, bool has_empty_blocks,
                 const std::function<Workload(Algorithm)>& workload_of) {
    const auto enter = [&](Algorithm algorithm) { workloads_.emplace_back(algorithm, workload_of(algorithm)); };
    enter({Algorithm::Family::spread_out});
    enter({Algorithm::Family::pairwise});
    enter(Algorithm::bruck());
    for (const std::uint32_t radix : radices) {
        // Beyond half the ranks, a radix is spread-out with a few blocks sent twice.
        if (radix > 2 && 2 * radix <= layout.ranks + 1) enter(Algorithm::with_radix(radix));
    }
    if (has_empty_blocks) enter({Algorithm::Family::sparse});
    if (layout.on_fullest_node() > 1) enter({Algorithm::Family::shared});
}

Contest Contest::of_uniform_blocks(NodeLayout layout, Sizes sizes) {
    return {layout, radices_to_try(layout.ranks), false,
            [&](Algorithm algorithm) { return uniform_workload(algorithm, layout, sizes); }};
}

std::vector<Entrant> Contest::predict(const Machine& machine, double scale) const {
    std::vector<Entrant> entrants;
    for (const auto& [algorithm, workload] : workloads_) {
        const Entrant entrant{algorithm, workload.predict(machine, scale)};
        if (algorithm.radix <= 2 || entrants.back().algorithm.radix <= 2) {
            entrants.push_back(entrant);
        } else if (entrant.time.total_ns() < entrants.back().time.total_ns()) {
            entrants.back() = entrant;
        }
    }
    return entrants;
}

const Entrant& winner_of(std::span<const Entrant> entrants) {
    return *std::min_element(entrants.begin(), entrants.end(), [](const Entrant& first, const Entrant& second) {
        return first.time.total_ns() < second.time.total_ns();
    });
}

void write_entrant(JsonWriter& json, const Entrant& entrant) {
    json.member("algorithm", entrant.algorithm.name());
    json.member("time_ns", rounded_ns(entrant.time.total_ns()));
    json.member("latency_ns", rounded_ns(entrant.time.latency_ns));
    json.member("overhead_ns", rounded_ns(entrant.time.overhead_ns));
    json.member("transfer_ns", rounded_ns(entrant.time.transfer_ns));
    json.member("copy_ns", rounded_ns(entrant.time.copy_ns));
}

double rounded_ns(double time_ns) {
    double unit = 1;
    while (time_ns >= 1000 * unit) unit *= 10;
    return std::round(time_ns / unit) * unit;
}

}  // namespace a2ascope
