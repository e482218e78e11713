#include "mpi/exchange/peers.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "model/hash.hpp"
#include "mpi/exchange/failure.hpp"

namespace a2ascope::exchange {
namespace {

// Without the large-count functions, no call has a count that needs them.
#if MPI_VERSION >= 4
using MessageCount = MPI_Count;
#define WITH_COUNT(function) function##_c
#else
using MessageCount = int;
#define WITH_COUNT(function) function
#endif

}  // namespace

Peers::Peers(Channel& channel, MPI_Comm comm) : channel_(channel), comm_(comm) {
    int is_inter = 0;
    int rank = 0;
    int size = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    rank_ = static_cast<std::uint32_t>(rank);
    size_ = static_cast<std::uint32_t>(size);
    if (is_inter == 0 && find_addresses()) introduce();
}

/// If one member is an outsider to this rank, every member has an outsider, so all give up without a word.
bool Peers::find_addresses() {
    std::vector<int> ranks(size_);
    std::iota(ranks.begin(), ranks.end(), 0);
    std::vector<int> addresses = ranks;
    MPI_Group group = MPI_GROUP_NULL;
    PMPI_Comm_group(comm_, &group);
    if (group != channel_.group()) {
        PMPI_Group_translate_ranks(group, static_cast<int>(size_), ranks.data(), channel_.group(), addresses.data());
    }
    PMPI_Group_free(&group);
    for (const int address : addresses) peers_.push_back({address, Channel::no_tags});
    return std::find(addresses.begin(), addresses.end(), MPI_UNDEFINED) == addresses.end();
}

void Peers::introduce() {
    requests_.reserve(2 * std::size_t{size_});
    std::vector<std::uint64_t> cards(size_);
    own_tags_ = channel_.take_tags();
    cards[rank_] = static_cast<std::uint64_t>(channel_.node()) << 32 | static_cast<std::uint64_t>(own_tags_);
    reduce(cards, MPI_BOR);

    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    for (std::uint32_t rank = 0; rank < size_; ++rank) {
        peers_[rank].tags = static_cast<int>(cards[rank] & UINT32_MAX);
        peers_[rank].weight_to = mix_well(rank_, rank) | 1;
        peers_[rank].weight_from = mix_well(rank, rank_) | 1;
        nodes_.push_back(numbers.try_emplace(cards[rank] >> 32, node_count_).first->second);
        node_count_ = static_cast<std::uint32_t>(numbers.size());
    }
    reachable_ = std::none_of(peers_.begin(), peers_.end(), [](Peer peer) { return peer.tags == Channel::no_tags; });
}

void Peers::send(std::uint32_t to, Cargo cargo, const void* data, MPI_Count count, MPI_Datatype type) {
    const int error = WITH_COUNT(PMPI_Isend)(data, static_cast<MessageCount>(count), type, peers_[to].address,
                                             peers_[to].tags + static_cast<int>(cargo), channel_.comm(),
                                             &requests_.emplace_back(MPI_REQUEST_NULL));
    if (error != MPI_SUCCESS) posting_error_ = error;
}

void Peers::receive(std::uint32_t from, Cargo cargo, void* data, MPI_Count count, MPI_Datatype type) {
    const int error = WITH_COUNT(PMPI_Irecv)(data, static_cast<MessageCount>(count), type, peers_[from].address,
                                             own_tags_ + static_cast<int>(cargo), channel_.comm(),
                                             &requests_.emplace_back(MPI_REQUEST_NULL));
    if (error != MPI_SUCCESS) posting_error_ = error;
}

void Peers::finish() {
    const int error = channel_.wait(requests_);
    requests_.clear();
    require(std::exchange(posting_error_, MPI_SUCCESS));
    require(error);
}

void Peers::copy(const void* from, MPI_Count from_count, MPI_Datatype from_type, void* to, MPI_Count to_count,
                 MPI_Datatype to_type) const {
    const int self = peers_[rank_].address;
    require(WITH_COUNT(PMPI_Sendrecv)(from, static_cast<MessageCount>(from_count), from_type, self, own_tags_, to,
                                      static_cast<MessageCount>(to_count), to_type, self, own_tags_, channel_.comm(),
                                      MPI_STATUS_IGNORE));
}

void Peers::reduce(std::span<std::uint64_t> values, MPI_Op operation) const {
    // On the application's communicator, where it stands in the place of the collective that every rank has called.
    const auto count = static_cast<int>(values.size());
    if (!channel_.crowded()) {
        return require(PMPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_UINT64_T, operation, comm_));
    }
    MPI_Request request = MPI_REQUEST_NULL;
    require(PMPI_Iallreduce(MPI_IN_PLACE, values.data(), count, MPI_UINT64_T, operation, comm_, &request));
    require(channel_.wait({&request, 1}));
}

std::uint64_t Peers::largest(std::uint64_t value) const {
    reduce({&value, 1}, MPI_MAX);
    return value;
}

#undef WITH_COUNT

}  // namespace a2ascope::exchange
