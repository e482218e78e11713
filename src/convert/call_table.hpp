#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/block_source.hpp"
#include "analysis/kind_labels.hpp"
#include "convert/call_order.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// Single calls, in order of time. Their samples wait in a temporary file once there are many.
class CallTable {
public:
    struct Entry : Call {
        std::uint64_t order = 0;  ///< From `CallOrder`.
        std::uint64_t first_sample = 0;
    };

    /// Keeps the summary's calls that are of `operations` and, if there is one, of `pattern`.
    CallTable(const Summary& summary, const BlockSource& blocks, const Pattern* pattern = nullptr,
              const OperationSet& operations = OperationSet{}.set());
    CallTable(const CallTable&) = delete;
    CallTable& operator=(const CallTable&) = delete;
    ~CallTable();

    const Profile& profile() const { return profile_; }
    std::span<const Entry> calls() const { return calls_; }
    const CallKind& kind(const Call& call) const { return profile_.kinds[call.kind]; }
    KindLabel label(const Call& call) const { return labels_[call.kind]; }
    /// The world rank at each position.
    std::span<const Rank> ranks(const Call& call) const { return ranks_of_group_[kind(call).group]; }
    /// By position.
    std::span<const Sample> samples(const Entry& call) const;
    /// `no_time` if it was not measured.
    std::uint64_t wait_ns(const Sample& sample) const { return measured_wait_ns(profile_.run, sample); }
    /// In how many calls each world rank takes part.
    std::vector<std::size_t> calls_by_rank() const;

private:
    void keep_only(const Pattern* pattern, const OperationSet& operations);
    void add(const Call& call, std::span<const Sample> samples);
    void spill();

    const Profile& profile_;
    CallOrder order_{profile_};
    std::vector<KindLabel> labels_;
    std::vector<std::vector<Rank>> ranks_of_group_;
    std::vector<Entry> calls_;
    std::vector<Sample> in_memory_;
    std::optional<File> spool_;
    std::uint64_t spooled_ = 0;
    void* mapping_ = nullptr;
    mutable std::size_t read_since_release_ = 0;
};

}  // namespace a2ascope
