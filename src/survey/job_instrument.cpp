#include "survey/job_instrument.hpp"

#include <algorithm>

#include "measure/machine.hpp"
#include "measure/together.hpp"
#include "model/bytes.hpp"

namespace a2ascope {
namespace {

// Long beside a reading of the clock and the unevenness of a barrier, and short enough to show a slow call.
constexpr std::chrono::microseconds batch_time{50};
// A 99th percentile needs a hundred samples.
constexpr Precision survey_precision{.share = 0.02, .least_calls = 100};

std::string encode_probes(const ProbeSet& set) {
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(set.budget_ns) + 1);
    out.number(set.times_each_flow ? 1 : 0);
    out.number(set.pairings.size());
    for (const Pairing& pairing : set.pairings) {
        out.number(pairing.size());
        for (const Flow flow : pairing) {
            out.number(flow.from);
            out.number(flow.to);
        }
    }
    for (const Probe& probe : set.probes) {
        out.number(static_cast<std::uint64_t>(probe.kind));
        for (const auto number : {probe.bytes, probe.window, probe.pairing, probe.ranks, probe.samples})
            out.number(number);
        out.number(probe.is_batched ? 1 : 0);
    }
    return std::string(out.view());
}

ProbeSet decode_probes(std::string_view text) {
    ByteReader in(text);
    ProbeSet set{.budget_ns = static_cast<double>(in.number()), .times_each_flow = in.number() != 0};
    set.pairings.resize(in.count());
    for (Pairing& pairing : set.pairings) {
        pairing.resize(in.count());
        for (Flow& flow : pairing) flow = {in.number_as<Rank>(), in.number_as<Rank>()};
    }
    while (!in.done()) {
        set.probes.push_back({static_cast<ProbeKind>(in.number()), in.number(), in.number(), in.number(), in.number(),
                              in.number(), in.number() != 0});
    }
    return set;
}

/// Each sender's own times, which rank 0 gets in the order of probes and flows.
std::vector<std::string> gather_flow_times(World& world, const ProbeSet& set, const Measurements& measurements) {
    if (!set.times_each_flow) return {};
    ByteWriter out;
    for (std::size_t index = 0; index < set.probes.size(); ++index) {
        const auto is_own = [&](Flow flow) { return flow.from == world.rank(); };
        if (std::ranges::none_of(set.pairings[set.probes[index].pairing], is_own)) continue;
        for (const std::uint64_t time_ns : measurements.own_times_ns[index]) out.number(time_ns);
    }
    return world.gather(out.view());
}

}  // namespace

JobInstrument::JobInstrument(World& world, std::uint64_t buffer_bytes) : kit_{world} {
    require_memory(world, 2 * buffer_bytes, "start fewer ranks on each node");
    together(world, [&] {
        kit_.send_buffer.assign(buffer_bytes, '?');  // As floats, about 0.75.
        kit_.receive_buffer.resize(buffer_bytes);
    });
    kit_.sent.data = kit_.send_buffer.data();
    kit_.received.data = kit_.receive_buffer.data();
}

void JobInstrument::lead(const std::function<void()>& work) {
    std::exception_ptr failure;
    if (kit_.world.rank() == 0) {
        try {
            work();
        } catch (const Error&) {
            failure = std::current_exception();
        }
        kit_.world.broadcast({});
    } else {
        for (std::string text; !(text = kit_.world.broadcast({})).empty();) {
            const ProbeSet set = decode_probes(text);
            gather_flow_times(kit_.world, set, take_part(set));
        }
    }
    on_first_rank(kit_.world, [&] {
        if (failure) std::rethrow_exception(failure);
    });
}

Measurements JobInstrument::take_part(const ProbeSet& set) {
    std::vector<std::unique_ptr<Candidate>> candidates;
    std::vector<Trial> trials;
    for (const Probe& probe : set.probes) {
        candidates.push_back(make_candidate(kit_, set, probe));
        trials.push_back({candidates.back().get(), probe.samples, probe.is_batched});
    }
    Measurements measurements = a2ascope::measure(kit_.world, trials,
                                                  {.budget = std::chrono::duration<double, std::nano>(set.budget_ns),
                                                   .on_progress = [this](double) { on_sample(); },
                                                   .precision = survey_precision,
                                                   .least_batch_time = batch_time,
                                                   .keeps_own_times = set.times_each_flow,
                                                   .checks_results = false});
    signal_ = measurements.signal;
    return measurements;
}

std::vector<Reading> JobInstrument::measure(const ProbeSet& set) {
    const Measurements measurements = take_part(decode_probes(kit_.world.broadcast(encode_probes(set))));
    const std::vector<std::string> texts = gather_flow_times(kit_.world, set, measurements);
    std::vector<ByteReader> senders(texts.begin(), texts.end());

    std::vector<Reading> readings(set.probes.size());
    for (std::size_t index = 0; index < readings.size(); ++index) {
        const Probe& probe = set.probes[index];
        const auto one_way = [&](std::uint64_t time_ns) {
            return std::max<std::uint64_t>(1, probe.kind == ProbeKind::ping_pong ? time_ns / 2 : time_ns);
        };
        Reading& reading = readings[index];
        reading.batch_calls = measurements.batch_calls[index];
        std::ranges::transform(measurements.times_ns[index], std::back_inserter(reading.times_ns), one_way);
        if (!set.times_each_flow) continue;
        std::ranges::transform(measurements.core_delays_ns[index], std::back_inserter(reading.core_delays_ns), one_way);
        for (const Flow flow : set.pairings[probe.pairing]) {
            auto& times_ns = reading.flow_times_ns.emplace_back(reading.times_ns.size());
            for (std::uint64_t& time_ns : times_ns) time_ns = one_way(senders[flow.from].number());
        }
    }
    return readings;
}

double JobInstrument::elapsed_ns() const {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - started_).count();
}

}  // namespace a2ascope
