#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "check/ledger.hpp"
#include "check/mailbox.hpp"
#include "mpi/common/node_memory.hpp"

namespace a2ascope::check {

/// Carries the checker's messages: packets within a node through shared memory, and all else through MPI on the team's
/// communicator. Sending never waits.
class Post {
public:
    /// What this rank has sent.
    struct Traffic {
        std::uint64_t memory_packets = 0;
        std::uint64_t mpi_messages = 0;
        std::uint64_t bytes = 0;
    };

    /// Collective.
    explicit Post(const Team& team);

    const NodeMemory& memory() const { return memory_; }
    Ledger::NodeTable& ledger_table() const { return *reinterpret_cast<Ledger::NodeTable*>(memory_.data()); }
    const Traffic& traffic() const { return traffic_; }

    /// Needed before packets go to or come from `rank`.
    void connect(Rank rank);
    void send(Rank to, const Packet& packet);
    void send(Rank to, std::string letter);

    /// Calls `take(from, packet)` for each that has come through shared memory.
    template <class Take>
    void receive_packets(Take&& take) {
        Packet packet;
        for (auto& [rank, mailboxes] : neighbors_) {
            while (mailboxes.take(packet)) take(rank, packet);
        }
    }
    /// The next message that has come through MPI, which this also lets make progress. Valid until the next call.
    bool receive_message(Rank& from, std::string_view& bytes);
    /// Whether that is a packet, which no letter begins like.
    static bool as_packet(std::string_view bytes, Packet& packet);

    /// Collective. Leaves no message on its way.
    void close();

private:
    struct Outgoing {
        std::string bytes;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    const Team& team_;
    NodeMemory memory_;
    std::vector<std::pair<Rank, MailboxPair>> neighbors_;
    std::vector<std::uint32_t> neighbor_of_slot_;
    std::list<Outgoing> outgoing_;
    std::string incoming_;
    Traffic traffic_;
    std::uint64_t received_messages_ = 0;
};

}  // namespace a2ascope::check
