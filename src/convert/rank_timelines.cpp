#include "convert/rank_timelines.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace a2ascope {
namespace {

/// How far the whole call may be from where the table has it.
std::uint64_t arrival_error_ns(const CallTable& table, const CallTable::Entry& call) {
    if (table.profile().run.precision_ppm == 0) return 0;
    const std::span<const Sample> samples = table.samples(call);
    const auto last = std::ranges::min_element(samples, {}, &Sample::early_ns);
    const bool took_time = last != samples.end() && last->duration_ns != no_time;
    return call.order - call.last_arrival_ns + (took_time ? last->duration_ns / arrival_steps_per_transfer : 0);
}

class Timeline {
public:
    Timeline(std::size_t calls, std::uint32_t precision_ppm) : precision_(ratio(precision_ppm, 1'000'000)) {
        stays_.reserve(calls);
    }

    void add(const CallTable& table, std::uint32_t index, Sample sample, std::uint64_t arrival_error) {
        const CallTable::Entry& call = table.calls()[index];
        const Form form = table.kind(call).operation.form;
        Stay stay{.call = index,
                  .blocking = form == Form::blocking,
                  .recorded = sample.early_ns != no_time,
                  .returned = sample.duration_ns != no_time};
        if (!stay.recorded) sample = {0, 0};
        const std::uint64_t duration_ns = stay.returned ? sample.duration_ns : 0;
        // Rounding can put an arrival near the start of the job before it.
        stay.start_ns = call.order - std::min(sample.early_ns, call.order);
        stay.ready_ns = stay.start_ns + std::min(call.order - stay.start_ns, duration_ns);
        stay.end_ns = stay.start_ns + duration_ns;
        const double relative_error =
            precision_ / (1 - precision_) * static_cast<double>(sample.early_ns + duration_ns);
        stay.error_ns = 1 + arrival_error + static_cast<std::uint64_t>(std::ceil(relative_error));
        stays_.push_back(stay);
    }

    std::span<Stay> in_order(const CallTable& table) {
        keep_order_on_communicators(table);
        if (!std::ranges::is_sorted(stays_, {}, &Stay::order)) std::ranges::stable_sort(stays_, {}, &Stay::order);
        return stays_;
    }

private:
    /// A rank that ran far ahead of the last is placed only roughly, but its calls on one communicator have an order.
    void keep_order_on_communicators(const CallTable& table) {
        std::unordered_map<std::uint64_t, std::uint64_t> reached_by_communicator;
        for (Stay& stay : stays_) {
            const Call& call = table.calls()[stay.call];
            if (!stay.recorded || table.kind(call).operation.form == Form::persistent) continue;
            std::uint64_t& reached = reached_by_communicator[call.communicator];
            const std::uint64_t behind_ns = reached - std::min(reached, stay.order());
            for (std::uint64_t* time : {&stay.start_ns, &stay.ready_ns, &stay.end_ns, &stay.error_ns})
                *time += behind_ns;
            reached = stay.order();
        }
    }

    double precision_;
    std::vector<Stay> stays_;
};

}  // namespace

void for_each_timeline(const CallTable& table, std::span<const Rank> ranks,
                       const std::function<void(Rank, std::span<Stay>)>& visit, std::size_t max_stays) {
    const auto call_count = narrow<std::uint32_t>(table.calls().size());
    std::vector<std::uint64_t> arrival_errors;
    arrival_errors.reserve(call_count);
    for (const CallTable::Entry& call : table.calls()) arrival_errors.push_back(arrival_error_ns(table, call));
    const std::vector<std::size_t> call_counts = table.calls_by_rank();
    std::vector<std::uint32_t> timeline_of_rank(call_counts.size(), no_id);

    while (!ranks.empty()) {
        std::vector<Timeline> timelines;
        std::size_t stays = 0;
        for (const Rank rank : ranks) {
            stays += call_counts[rank];
            if (stays > max_stays && !timelines.empty()) break;
            timeline_of_rank[rank] = static_cast<std::uint32_t>(timelines.size());
            timelines.emplace_back(call_counts[rank], table.profile().run.precision_ppm);
        }
        const std::span<const Rank> batch = ranks.first(timelines.size());
        ranks = ranks.subspan(batch.size());

        for (std::uint32_t index = 0; index < call_count; ++index) {
            const std::span<const Rank> members = table.ranks(table.calls()[index]);
            const std::span<const Sample> samples = table.samples(table.calls()[index]);
            auto position =
                static_cast<std::size_t>(std::ranges::lower_bound(members, batch.front()) - members.begin());
            for (; position < members.size() && members[position] <= batch.back(); ++position) {
                const std::uint32_t timeline = timeline_of_rank[members[position]];
                if (timeline != no_id) timelines[timeline].add(table, index, samples[position], arrival_errors[index]);
            }
        }
        for (const Rank rank : batch) visit(rank, timelines[timeline_of_rank[rank]].in_order(table));
    }
}

}  // namespace a2ascope
