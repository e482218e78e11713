#include "check/call.hpp"

namespace a2ascope::check {

Weights::Weights(std::uint64_t seed, std::uint32_t rank_count) : from_(rank_count + 1), to_(rank_count + 1) {
    for (std::uint64_t position = 0; position < rank_count; ++position) {
        from_[position + 1] = from_[position] + (mix_well(seed, 2 * position) | 1);
        to_[position + 1] = to_[position] + (mix_well(seed, 2 * position + 1) | 1);
    }
}

Record Weights::record_of(const Call& call, std::uint32_t position) const {
    Record record = call.record(position);
    for (const Flow& flow : call.flows()) {
        const std::uint64_t* own = (flow.sends ? from_ : to_).data() + position;
        const std::uint64_t* peers = (flow.sends ? to_ : from_).data();
        const Amounts& amounts = flow.amounts;
        const auto worth = [&](std::uint32_t block) {
            return static_cast<std::uint64_t>(amounts.counts[block]) * amounts.type_of(block).weight;
        };
        std::uint64_t sum = 0;
        if (flow.links != nullptr) {
            for (std::uint32_t block = 0; block < flow.peers; ++block) {
                const auto [peer, label] = flow.links[block];
                if (peer == no_id) continue;
                const std::uint64_t factor = (peers[peer + 1] - peers[peer]) * (mix_well(label, to_[1]) | 1);
                sum += factor * worth(block);
                const auto link = static_cast<std::uint32_t>(factor * (own[1] - own[0]) >> 32);
                record.claims += flow.sends ? link : 0 - link;
            }
        } else if (amounts.is_uniform()) {
            sum = (peers[flow.first + flow.peers] - peers[flow.first]) * worth(0);
        } else {
            peers += flow.first;
            for (std::uint32_t block = 0; block < flow.peers; ++block)
                sum += (peers[block + 1] - peers[block]) * worth(block);
        }
        sum *= own[1] - own[0];
        record.balance += flow.sends ? sum : 0 - sum;
    }
    return record;
}

}  // namespace a2ascope::check
