#include "mpi/check/post.hpp"

#include "mpi/common/library.hpp"
#include "store/file.hpp"

namespace a2ascope::check {
namespace {

constexpr int post_tag = 1;
constexpr char packet_mark = 'P';

// The ledger's table, then a mailbox for each pair of ranks. Only those of the overlay's edges are ever touched.
std::size_t shared_bytes(std::uint32_t ranks) {
    return sizeof(Ledger::NodeTable) + sizeof(Mailbox) * ranks * ranks;
}

}  // namespace

Post::Post(const Team& team)
    : team_(team), memory_(team, shared_bytes), neighbor_of_slot_(memory_.slot_count(), no_id) {}

void Post::connect(Rank rank) {
    const std::size_t slot = memory_.slot_of(rank);
    if (slot == no_id || neighbor_of_slot_[slot] != no_id) return;
    auto* mailboxes = reinterpret_cast<Mailbox*>(memory_.data() + sizeof(Ledger::NodeTable));
    const std::size_t own = memory_.slot_of(team_.rank());
    neighbor_of_slot_[slot] = static_cast<std::uint32_t>(neighbors_.size());
    neighbors_.emplace_back(
        rank, MailboxPair(mailboxes[own * memory_.slot_count() + slot], mailboxes[slot * memory_.slot_count() + own]));
}

void Post::send(Rank to, const Packet& packet) {
    const std::uint32_t slot = memory_.slot_of(to);
    if (slot == no_id || !neighbors_[neighbor_of_slot_[slot]].second.put(packet)) {
        return send(to, std::string(1, packet_mark).append(bytes_of(packet)));
    }
    ++traffic_.memory_packets;
    traffic_.bytes += sizeof packet;
}

void Post::send(Rank to, std::string letter) {
    for (int done = 0; !outgoing_.empty(); outgoing_.pop_front()) {
        LIBRARY(PMPI_Test)(&outgoing_.front().request, &done, MPI_STATUS_IGNORE);
        if (done == 0) break;
    }
    auto& [bytes, request] = outgoing_.emplace_back(Outgoing{std::move(letter)});
    LIBRARY(PMPI_Isend)
    (bytes.data(), narrow<int>(bytes.size()), MPI_BYTE, static_cast<int>(to), post_tag, team_.comm(), &request);
    ++traffic_.mpi_messages;
    traffic_.bytes += bytes.size();
}

bool Post::receive_message(Rank& from, std::string_view& bytes) {
    int has_come = 0;
    MPI_Status status;
    LIBRARY(PMPI_Iprobe)(MPI_ANY_SOURCE, post_tag, team_.comm(), &has_come, &status);
    if (has_come == 0) return false;
    int size = 0;
    PMPI_Get_count(&status, MPI_BYTE, &size);
    incoming_.resize(static_cast<std::size_t>(size));
    LIBRARY(PMPI_Recv)(incoming_.data(), size, MPI_BYTE, status.MPI_SOURCE, post_tag, team_.comm(), MPI_STATUS_IGNORE);
    ++received_messages_;
    from = static_cast<Rank>(status.MPI_SOURCE);
    bytes = incoming_;
    return true;
}

bool Post::as_packet(std::string_view bytes, Packet& packet) {
    return bytes.front() == packet_mark && bytes.copy(writable_bytes_of(packet).data(), sizeof packet, 1) > 0;
}

void Post::close() {
    Rank from = 0;
    std::string_view ignored;
    while (team_.sum(traffic_.mpi_messages - received_messages_) != 0) {
        while (receive_message(from, ignored)) {
        }
    }
    for (Outgoing& message : outgoing_) Team::wait(message.request);
    outgoing_.clear();
}

}  // namespace a2ascope::check
