#include "view/call_index.hpp"

#include <algorithm>
#include <tuple>

#include "convert/call_order.hpp"
#include "store/call_codec.hpp"

namespace a2ascope {
namespace {

void find_longest_times(const RunInfo& run, std::span<const Sample> samples, CallIndex::Entry& call) {
    // With 1 added, `no_time` wraps to 0 and loses to every time.
    std::uint64_t early_ns = 0;
    std::uint64_t duration_ns = 0;
    std::uint64_t wait_ns = 0;
    for (const Sample& sample : samples) {
        early_ns = std::max(early_ns, sample.early_ns + 1);
        duration_ns = std::max(duration_ns, sample.duration_ns + 1);
        wait_ns = std::max(wait_ns, measured_wait_ns(run, sample) + 1);
    }
    call.early_ns = early_ns - 1;
    call.duration_ns = duration_ns - 1;
    call.wait_ns = wait_ns - 1;
}

}  // namespace

CallIndex::CallIndex(const Selection& selection, StoredBlocks blocks) : blocks_(std::move(blocks)) {
    const Profile& profile = selection.profile();
    std::vector<bool> is_selected(profile.kinds.size());
    std::uint64_t expected_calls = 0;
    for (const KindId kind : selection.kinds()) {
        is_selected[kind] = true;
        expected_calls += profile.kind_totals[kind].calls;
    }
    calls_.reserve(std::min<std::uint64_t>(expected_calls, blocks_.count * max_block_calls));

    CallOrder order(profile);
    CallBlock block;
    std::size_t stored = 0;
    for (std::size_t number = 0; number < blocks_.count; ++number) {
        blocks_.read(number, block);
        first_of_block_.push_back(narrow<std::uint32_t>(stored));
        for (std::size_t index = 0; index < block.calls.size(); ++index, ++stored) {
            const Call& call = block.calls[index];
            if (!is_selected[call.kind]) continue;
            calls_.push_back({order.next(call), narrow<std::uint32_t>(stored), call.kind});
            find_longest_times(profile.run, block.samples_of(index), calls_.back());
        }
    }
    const auto before = [](const Entry& a, const Entry& b) {
        return std::tie(a.order, a.stored) < std::tie(b.order, b.stored);
    };
    if (!std::ranges::is_sorted(calls_, before)) std::sort(calls_.begin(), calls_.end(), before);
}

std::span<const Sample> CallIndex::samples(const Entry& call) {
    const auto number =
        static_cast<std::size_t>(std::ranges::upper_bound(first_of_block_, call.stored) - first_of_block_.begin()) - 1;
    const auto decode = [&] {
        CallBlock block;
        blocks_.read(number, block);
        decoded_samples_ += block.samples.size();
        return block;
    };
    return decoded_.get(number, decode, [](const CallBlock& block) { return block.samples.size(); })
        .samples_of(call.stored - first_of_block_[number]);
}

}  // namespace a2ascope
