#include "exchange/routes.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <numeric>

namespace a2ascope::exchange {
namespace {

using Blocks = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
/// The messages from each rank to each, in their order.
using Messages = std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Blocks>>;

void add_messages(const std::vector<Parcel>& parcels, Messages& messages) {
    for (const Parcel& parcel : parcels) {
        Blocks& blocks = messages[{parcel.sender, parcel.receiver}].emplace_back();
        for (const std::uint32_t destination : parcel.destinations) {
            for (const std::uint32_t origin : parcel.origins) blocks.emplace_back(origin, destination);
        }
    }
}

RC_GTEST_PROP(Routes, CarryEachBlockBetweenNodesOnce, ()) {
    const std::uint32_t nodes = *rc::gen::inRange(1U, 6U);
    std::vector<std::uint32_t> node_of(nodes);
    std::iota(node_of.begin(), node_of.end(), 0);
    for (int more = *rc::gen::inRange(0, 60); more > 0; --more) node_of.push_back(*rc::gen::inRange(0U, nodes));

    Messages sent;
    Messages received;
    for (std::uint32_t node = 0; node < nodes; ++node) {
        const Routes routes(node_of, node);
        add_messages(routes.outgoing(), sent);
        add_messages(routes.incoming(), received);
    }
    RC_ASSERT(sent == received);

    Blocks carried;
    for (const auto& [carriers, messages] : sent) {
        for (const Blocks& blocks : messages) {
            RC_ASSERT(node_of[carriers.first] == node_of[blocks.at(0).first]);
            RC_ASSERT(node_of[carriers.second] == node_of[blocks.at(0).second]);
            carried.insert(carried.end(), blocks.begin(), blocks.end());
        }
    }
    std::sort(carried.begin(), carried.end());
    Blocks crossing;
    for (std::uint32_t origin = 0; origin < node_of.size(); ++origin) {
        for (std::uint32_t destination = 0; destination < node_of.size(); ++destination) {
            if (node_of[origin] != node_of[destination]) crossing.emplace_back(origin, destination);
        }
    }
    RC_ASSERT(carried == crossing);
}

}  // namespace
}  // namespace a2ascope::exchange
