#include "survey/pairings.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace a2ascope {

std::vector<Pairing> round_robin(std::uint32_t count) {
    if (count < 2) return {};
    // An odd number stand in a circle and face each other across it. The one left over meets the last, if there is one.
    const std::uint32_t circle = count % 2 == 1 ? count : count - 1;
    std::vector<Pairing> rounds(circle);
    for (std::uint32_t round = 0; round < circle; ++round) {
        if (circle < count) rounds[round].push_back({round, circle});
        for (std::uint32_t step = 1; step <= circle / 2; ++step) {
            rounds[round].push_back({(round + step) % circle, (round + circle - step) % circle});
        }
    }
    return rounds;
}

Pairing shifted_pairing(std::uint32_t count, std::uint32_t shift) {
    Pairing pairing;
    for (std::uint32_t from = 0; from + shift < count; ++from) {
        if (from / shift % 2 == 0) pairing.push_back({from, from + shift});
    }
    return pairing;
}

Pairing random_pairing(std::uint32_t count, std::uint32_t seed) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::shuffle(order.begin(), order.end(), std::mt19937(seed));
    Pairing pairing;
    for (std::size_t place = 0; place + 1 < count; place += 2) pairing.push_back({order[place], order[place + 1]});
    std::sort(pairing.begin(), pairing.end());
    return pairing;
}

Pairing reversed(Pairing pairing) {
    for (Flow& flow : pairing) std::swap(flow.from, flow.to);
    return pairing;
}

}  // namespace a2ascope
