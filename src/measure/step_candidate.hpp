#pragma once

#include <memory>
#include <span>
#include <vector>

#include "measure/engine.hpp"
#include "measure/rank_part.hpp"

namespace a2ascope {

/// What a rank's steps share, so that its memory follows the largest of them and not their number.
class Workspace {
public:
    explicit Workspace(std::span<const RankPart> parts);

    std::uint64_t buffer_bytes() const { return sent_bytes_ + received_bytes_; }
    /// Touches every page, so that no call pays for that.
    void allocate();

    std::uint64_t call = 0;
    std::vector<Rank> members;
    Blocks sent;
    Blocks received;

private:
    std::uint64_t sent_bytes_ = 0;
    std::uint64_t received_bytes_ = 0;
    std::vector<char> send_buffer_;
    std::vector<char> receive_buffer_;
};

/// Sends new data in every call, and checks every byte that arrives.
class StepCandidate final : public Candidate {
public:
    /// Every rank makes its candidates in the same order. `part` and `workspace` must outlive it.
    StepCandidate(World& world, const RankPart& part, Workspace& workspace);

    void prepare() override;
    void run() override;
    void check() override;
    std::set<ServedBy> servers() const { return transfer_ ? transfer_->servers() : std::set<ServedBy>{}; }

private:
    void list_members();

    Rank rank_;
    const RankPart& part_;
    Workspace& workspace_;
    std::unique_ptr<Transfer> transfer_;  // Null on an idle rank.
};

}  // namespace a2ascope
