#include "measure/step_candidate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analysis/text.hpp"
#include "analysis/world_matrix.hpp"
#include "measure/payload.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

void lay_out(Blocks& blocks, Row row, std::size_t member_count, std::uint64_t unit_bytes) {
    blocks.counts.assign(member_count, 0);
    blocks.offsets.resize(member_count);
    for_each_cell(row, [&](std::uint32_t peer, std::uint64_t bytes) {
        blocks.counts[peer] = static_cast<int>(bytes / unit_bytes);
    });
    std::exclusive_scan(blocks.counts.begin(), blocks.counts.end(), blocks.offsets.begin(), 0);
}

/// Calls `visit(position, block)` for each block that is not empty.
template <class Visit>
void for_each_block_of(Row row, char* data, Visit&& visit) {
    for_each_cell(row, [&](std::uint32_t peer, std::uint64_t bytes) {
        visit(peer, std::span(data, bytes));
        data += bytes;
    });
}

}  // namespace

Workspace::Workspace(std::span<const RankPart> parts) {
    for (const RankPart& part : parts) {
        sent_bytes_ = std::max(sent_bytes_, row_sum(part.sent));
        received_bytes_ = std::max(received_bytes_, row_sum(part.received));
    }
}

void Workspace::allocate() {
    // One byte more, since MPI takes two null pointers for one buffer that is passed twice.
    send_buffer_.resize(sent_bytes_ + 1);
    receive_buffer_.resize(received_bytes_ + 1);
    sent.data = send_buffer_.data();
    received.data = receive_buffer_.data();
}

StepCandidate::StepCandidate(World& world, const RankPart& part, Workspace& workspace)
    : rank_(world.rank()), part_(part), workspace_(workspace) {
    list_members();
    if (!workspace.members.empty()) transfer_ = world.make_transfer(part.method, workspace.members, part.unit_bytes);
}

void StepCandidate::list_members() {
    workspace_.members.clear();
    for_each_cell(part_.members, [&](Rank rank, std::uint64_t) { workspace_.members.push_back(rank); });
}

void StepCandidate::prepare() {
    ++workspace_.call;
    list_members();
    lay_out(workspace_.sent, part_.sent, workspace_.members.size(), part_.unit_bytes);
    lay_out(workspace_.received, part_.received, workspace_.members.size(), part_.unit_bytes);
    for_each_block_of(part_.sent, workspace_.sent.data, [&](std::uint32_t peer, std::span<char> block) {
        fill_block(block, {workspace_.call, rank_, workspace_.members[peer]});
    });
}

void StepCandidate::run() {
    if (transfer_) transfer_->run(workspace_.sent, workspace_.received);
}

void StepCandidate::check() {
    for_each_block_of(part_.received, workspace_.received.data, [&](std::uint32_t peer, std::span<char> block) {
        const Rank sender = workspace_.members[peer];
        if (const auto wrong = first_wrong_byte(block, {workspace_.call, sender, rank_})) {
            throw Error(
                fmt::format("wrong data in {}: rank {} did not get what rank {} sent, from byte {} of {}, in "
                            "call {} of the run. Suspect the MPI library, a preloaded one, or the hardware",
                            printable(part_.name), rank_, sender, format_count(*wrong), format_count(block.size()),
                            format_count(workspace_.call)));
        }
    });
}

}  // namespace a2ascope
