#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/profile.hpp"

namespace a2ascope {

/// Index in `Profile::kinds`.
using KindId = std::uint32_t;

/// Which figures were measured for at least one of some calls. The others are 0, and must not be shown as that.
struct Known {
    bool bytes = false;
    bool durations = false;
    bool waits = false;

    static Known of(const CallKind& kind) { return {!kind.lacks_counts(), !kind.lacks_durations, !kind.lacks_waits}; }
    Known& operator|=(const Known& other) {
        return *this = {bytes || other.bytes, durations || other.durations, waits || other.waits};
    }
};

/// What some calls cost and moved, in all.
struct Usage : CallTotals {
    std::uint64_t bytes = 0;
    Known known = {};

    Usage& operator+=(const Usage& other) {
        CallTotals::operator+=(other);
        bytes += other.bytes;
        known |= other.known;
        return *this;
    }
};

/// The part of the duration after the last rank arrived.
constexpr std::uint64_t transfer_ns(const CallTotals& totals) {
    return totals.duration_ns > totals.wait_ns ? totals.duration_ns - totals.wait_ns : 0;
}

/// 0 when `whole` is.
constexpr double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The calls that an analysis counts: the finished ones of some operations. The profile must outlive it.
class Selection {
public:
    explicit Selection(const Profile& profile, OperationSet operations = OperationSet{}.set());

    const Profile& profile() const { return *profile_; }
    const OperationSet& operations() const { return operations_; }
    std::span<const KindId> kinds() const { return kinds_; }

    /// The sum of the pattern in the all-to-all family, and of the send buffers outside it. 0 if not selected.
    std::uint64_t bytes_per_call(KindId kind) const { return bytes_per_call_[kind]; }
    Usage usage(KindId kind) const {
        const CallTotals& totals = profile_->kind_totals[kind];
        return {totals, totals.calls * bytes_per_call(kind), Known::of(profile_->kinds[kind])};
    }

private:
    const Profile* profile_;
    OperationSet operations_;
    std::vector<KindId> kinds_;
    std::vector<std::uint64_t> bytes_per_call_;
};

}  // namespace a2ascope
