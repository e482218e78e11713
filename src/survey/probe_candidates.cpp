#include "survey/probe_candidates.hpp"

#include <numeric>

#include "model/error.hpp"

namespace a2ascope {
namespace {

class IdleProbe : public Candidate {
public:
    void prepare() override {}
    void run() override {}
    void check() override {}
};

class MessageProbe final : public IdleProbe {
public:
    MessageProbe(ProbeKit& kit, Party& party, const Probe& probe, Flow flow)
        : kit_(kit),
          party_(party),
          probe_(probe),
          is_sender_(flow.from == kit.world.rank()),
          peer_(narrow<int>(is_sender_ ? flow.to : flow.from)) {}

    void line_up() override { round_trip(0); }
    void run() override {
        const auto bytes = static_cast<int>(probe_.bytes);
        probe_.kind == ProbeKind::ping_pong ? round_trip(bytes) : stream(bytes);
    }

private:
    void round_trip(int bytes) {
        if (is_sender_) party_.send(peer_, kit_.sent.data, bytes);
        party_.receive(peer_, kit_.received.data, bytes);
        if (!is_sender_) party_.send(peer_, kit_.sent.data, bytes);
    }

    void stream(int bytes) {
        for (std::uint64_t message = 0; message < probe_.window; ++message) {
            const std::uint64_t offset = message * probe_.bytes;
            is_sender_ ? party_.start_send(peer_, kit_.sent.data + offset, bytes)
                       : party_.start_receive(peer_, kit_.received.data + offset, bytes);
        }
        party_.wait();
        is_sender_ ? party_.receive(peer_, kit_.received.data, 0) : party_.send(peer_, kit_.sent.data, 0);
    }

    ProbeKit& kit_;
    Party& party_;
    Probe probe_;
    bool is_sender_;
    int peer_;
};

class CollectiveProbe final : public IdleProbe {
public:
    CollectiveProbe(ProbeKit& kit, Party& party, const Probe& probe)
        : kit_(kit), party_(party), probe_(probe), bytes_(narrow<int>(probe.bytes)) {}

    void prepare() override {
        if (probe_.kind != ProbeKind::alltoallv) return;
        for (Blocks* blocks : {&kit_.sent, &kit_.received}) {
            blocks->counts.assign(probe_.ranks, bytes_);
            blocks->offsets.resize(probe_.ranks);
            std::exclusive_scan(blocks->counts.begin(), blocks->counts.end(), blocks->offsets.begin(), 0);
        }
    }

    void run() override {
        switch (probe_.kind) {
            case ProbeKind::alltoall:
                return party_.alltoall(kit_.sent.data, kit_.received.data, bytes_);
            case ProbeKind::alltoallv:
                return party_.alltoallv(kit_.sent, kit_.received);
            case ProbeKind::allreduce:
                return party_.allreduce(kit_.sent.data, kit_.received.data, bytes_);
            default:
                return party_.barrier();
        }
    }

private:
    ProbeKit& kit_;
    Party& party_;
    Probe probe_;
    int bytes_;
};

Party& party_of_first(ProbeKit& kit, std::uint64_t ranks) {
    std::unique_ptr<Party>& party = kit.parties[ranks];
    if (!party) {
        std::vector<Rank> members(ranks);
        std::iota(members.begin(), members.end(), Rank{0});
        party = kit.world.make_party(members);
    }
    return *party;
}

}  // namespace

std::unique_ptr<Candidate> make_candidate(ProbeKit& kit, const ProbeSet& set, const Probe& probe) {
    const Rank rank = kit.world.rank();
    if (rank < probe.ranks) return std::make_unique<CollectiveProbe>(kit, party_of_first(kit, probe.ranks), probe);
    if (probe.ranks == 0) {
        Party& everyone = party_of_first(kit, kit.world.size());
        for (const Flow flow : set.pairings[probe.pairing]) {
            if (flow.from == rank || flow.to == rank) return std::make_unique<MessageProbe>(kit, everyone, probe, flow);
        }
    }
    return std::make_unique<IdleProbe>();
}

}  // namespace a2ascope
