#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mpi/exchange/channel.hpp"

namespace a2ascope::exchange {

/// Messages that hold the application's block alone never meet those that start with a `Vote`.
enum class Cargo : std::uint8_t { plain, voted };

/// The ranks of one of the application's communicators, and the way to them. Ranks are that communicator's.
class Peers {
public:
    /// Collective, unless the communicator is of a kind that cannot be served.
    Peers(Channel& channel, MPI_Comm comm);
    Peers(const Peers&) = delete;
    Peers& operator=(const Peers&) = delete;
    ~Peers() { channel_.release_tags(own_tags_); }

    /// The same on all ranks. If not, nothing else here may be used.
    bool reachable() const { return reachable_; }
    const Channel& channel() const { return channel_; }
    std::uint32_t rank() const { return rank_; }
    std::uint32_t size() const { return size_; }
    std::uint32_t node_count() const { return node_count_; }
    /// Nodes are numbered from 0, by their lowest rank.
    std::uint32_t node_of(std::uint32_t rank) const { return nodes_[rank]; }
    std::span<const std::uint32_t> nodes() const { return nodes_; }
    /// Random and odd, and the same at both ends of a way between two ranks.
    std::uint64_t weight_to(std::uint32_t rank) const { return peers_[rank].weight_to; }
    std::uint64_t weight_from(std::uint32_t rank) const { return peers_[rank].weight_from; }

    /// These two post a message, which `finish` waits for.
    void send(std::uint32_t to, Cargo cargo, const void* data, MPI_Count count, MPI_Datatype type = MPI_BYTE);
    void receive(std::uint32_t from, Cargo cargo, void* data, MPI_Count count, MPI_Datatype type = MPI_BYTE);
    void finish();
    /// Through the library, which knows every datatype and kind of memory.
    [[gnu::noinline]] void copy(const void* from, MPI_Count from_count, MPI_Datatype from_type, void* to,
                                MPI_Count to_count, MPI_Datatype to_type) const;

    /// These three are collective.
    [[gnu::noinline]] void reduce(std::span<std::uint64_t> values, MPI_Op operation) const;
    std::uint64_t largest(std::uint64_t value) const;
    bool all(bool holds) const { return largest(holds ? 0 : 1) == 0; }

private:
    struct Peer {
        int address;  ///< Its rank in the channel.
        int tags;
        std::uint64_t weight_to = 0;
        std::uint64_t weight_from = 0;
    };

    bool find_addresses();
    void introduce();

    Channel& channel_;
    MPI_Comm comm_;
    int own_tags_ = Channel::no_tags;
    bool reachable_ = false;
    std::uint32_t rank_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t node_count_ = 0;
    std::vector<Peer> peers_;
    std::vector<std::uint32_t> nodes_;
    std::vector<MPI_Request> requests_;
    int posting_error_ = MPI_SUCCESS;
};

}  // namespace a2ascope::exchange
