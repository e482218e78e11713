#include "guide/offer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "guide/cost_views.hpp"
#include "guide/lesson_view.hpp"

namespace a2ascope {

Offer Offer::served() {
    Values all(max_animated_ranks - 1);
    std::iota(all.begin(), all.end(), 2);
    Values charted = all;
    for (const std::uint32_t ranks : modelled_ranks()) {
        if (ranks > charted.back()) charted.push_back(ranks);
    }
    return {.animated_ranks = all,
            .animated_radices = all,
            .charted_ranks = charted,
            .latencies_ns = {100, 200, 500, 1000, 1500, 2000, 3000, 5000, 10'000, 20'000, 50'000, 100'000},
            .overheads_ns = {20, 50, 100, 200, 500, 1000, 2000, 5000},
            .bandwidths_mb = {125, 500, 1250, 3125, 5000, 7000, 12'500, 25'000, 50'000, 100'000},
            .ranks_per_node = {1, 2, 4, 8, 16, 32, 64, 128, 256}};
}

Offer Offer::offline() {
    return {.animated_ranks = {2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 27, 32, 64},
            .animated_radices = {2, 3, 4, 8},
            .charted_ranks = {8, 16, 27, 32, 64, 256, 1024, 4096, 16384},
            .latencies_ns = {500, 1500, 20'000},
            .overheads_ns = {200},
            .bandwidths_mb = {1250, 12'500},
            .ranks_per_node = {1, 32}};
}

void Offer::start_from(const Machine& machine) {
    const auto include = [](Values& values, double value) {
        const auto whole = static_cast<std::uint32_t>(std::clamp(std::round(value), 1.0, 999e6));
        const auto place = std::ranges::lower_bound(values, whole);
        if (place == values.end() || *place != whole) values.insert(place, whole);
    };
    usual = machine;
    include(latencies_ns, machine.latency_ns);
    include(bandwidths_mb, machine.link_bytes_per_s / 1e6);
}

void Offer::write(JsonWriter& json) const {
    const auto setting = [&](std::string_view name, const Values& values, double usual_value) {
        json.key(name).object([&] {
            json.member("usual", usual_value);
            json.key("values").values(values);
        });
    };
    json.key("animated_ranks").values(animated_ranks);
    json.key("animated_radices").values(animated_radices);
    json.key("charted_ranks").values(charted_ranks);
    json.key("modelled_ranks").values(modelled_ranks());
    json.key("settings").object([&] {
        setting("latency_ns", latencies_ns, usual.latency_ns);
        setting("overhead_ns", overheads_ns, usual.overhead_ns);
        setting("bandwidth_mb", bandwidths_mb, usual.link_bytes_per_s / 1e6);
        setting("per_node", ranks_per_node, 1);
    });
    json.member("node_latency_ns", usual.node_latency_ns);
    json.member("copy_bytes_per_s", usual.copy_bytes_per_s);
    json.member("patterns", patterns);
    json.member("forecasts", forecasts);
}

}  // namespace a2ascope
