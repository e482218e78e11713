#pragma once

#include <algorithm>
#include <cstdint>

#include "model/call_block.hpp"
#include "model/profile.hpp"

namespace a2ascope {

/// Gives each call its place in time, by which exports and the page number calls. Equal ones stay as they are stored.
class CallOrder {
public:
    explicit CallOrder(const Profile& profile) : profile_(profile) {}

    /// When the last rank arrived, or later if rounding would put it before its predecessor on the communicator.
    /// Without timestamps, its number. Calls must come as they are stored.
    std::uint64_t next(const Call& call) {
        const std::uint64_t own = profile_.run.has_timestamps() ? call.last_arrival_ns : call.number;
        const bool is_persistent = profile_.kinds[call.kind].operation.form == Form::persistent;
        const bool follows =
            !is_persistent && previous_.communicator == call.communicator && previous_.number < call.number;
        const std::uint64_t order = follows ? std::max(own, earliest_next_) : own;
        previous_ = call;
        earliest_next_ = is_persistent ? 0 : order;
        return order;
    }

private:
    const Profile& profile_;
    Call previous_;
    std::uint64_t earliest_next_ = 0;
};

/// `no_time` if it was not measured.
inline std::uint64_t measured_wait_ns(const RunInfo& run, const Sample& sample) {
    if (run.has_separate_waits()) return sample.early_ns;
    return sample.early_ns == no_time || sample.duration_ns == no_time ? no_time : sample.wait_ns();
}

}  // namespace a2ascope
