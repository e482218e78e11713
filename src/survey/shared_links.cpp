#include "survey/shared_links.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/amounts.hpp"
#include "analysis/selection.hpp"
#include "survey/words.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t least_pairing_samples = 4;
constexpr double shared_factor = 4.0 / 3;
constexpr std::size_t most_retested_pairings = 2;

struct TimedPairing {
    std::string kind;
    std::uint32_t number;
    Pairing flows;
    Reading reading = {};

    std::uint64_t median_ns() const { return spread_of(reading.times_ns).median; }
    std::uint64_t median_ns(std::size_t flow) const { return spread_of(reading.flow_times_ns[flow]).median; }
    bool is_slower_than(const TimedPairing& other) const {
        return ratio(std::ranges::min(reading.times_ns), other.median_ns()) > shared_factor;
    }
};

/// The quiet pair is the first.
std::vector<TimedPairing> choose_pairings(std::uint32_t count, const NodeHealth& health) {
    std::vector<TimedPairing> chosen{{"quiet", 0, {health.typical}}};
    const auto add = [&](const char* kind, std::uint32_t number, Pairing flows) {
        std::erase_if(flows, [&](Flow flow) { return !health.is_sound(flow); });
        const bool is_new = std::ranges::find(chosen, flows, &TimedPairing::flows) == chosen.end();
        if (flows.size() >= 2 && is_new) chosen.push_back({kind, number, std::move(flows)});
    };
    for (std::uint32_t shift = 1; shift < count / 2; shift *= 2) add("shift", shift, shifted_pairing(count, shift));
    add("shift", count / 2, shifted_pairing(count, count / 2));
    for (std::uint32_t seed = 1; seed <= std::min(count / 2, 10U); ++seed)
        add("random", seed, random_pairing(count, seed));
    return chosen;
}

SurveyPairing result_of(const TimedPairing& pairing, std::uint64_t bytes, const Survey& survey) {
    std::vector<std::uint64_t> rates;
    std::size_t slowest = 0;
    for (std::size_t flow = 0; flow < pairing.flows.size(); ++flow) {
        for (const std::uint64_t time_ns : pairing.reading.flow_times_ns[flow])
            rates.push_back(bytes_per_second(bytes, time_ns));
        if (pairing.median_ns(flow) > pairing.median_ns(slowest)) slowest = flow;
    }
    return {.kind = pairing.kind,
            .number = pairing.number,
            .pairs = pairing.flows.size(),
            .message_bytes = bytes,
            .bytes_per_s = spread_of(std::move(rates)),
            .slowest_from = survey.nodes[pairing.flows[slowest].from].name,
            .slowest_to = survey.nodes[pairing.flows[slowest].to].name,
            .slowest_bytes_per_s = bytes_per_second(bytes, pairing.median_ns(slowest))};
}

SurveyFinding shared_link_finding(const TimedPairing& pairing, std::uint64_t quiet_ns, std::uint64_t bytes,
                                  const Survey& survey) {
    std::vector<std::pair<std::uint64_t, Flow>> slowed;
    slowed.reserve(pairing.flows.size());
    for (std::size_t flow = 0; flow < pairing.flows.size(); ++flow)
        slowed.emplace_back(pairing.median_ns(flow), pairing.flows[flow]);
    std::ranges::sort(slowed, std::greater{});
    // It takes two to share, though one may get much the better of it.
    while (slowed.size() > 2 && ratio(slowed.back().first, quiet_ns) <= shared_factor) slowed.pop_back();

    SurveyFinding finding{"shared-link", "bandwidth", {}, {}, {}};
    std::vector<std::string> names;
    for (const auto& [time_ns, flow] : slowed) {
        finding.from.push_back(survey.nodes[flow.from].name);
        finding.to.push_back(survey.nodes[flow.to].name);
        names.push_back(finding.from.back() + " to " + finding.to.back());
    }
    finding.message =
        fmt::format("{} of {} in the pairing \"{} {}\" share a link: {}. The slowest gets {}, and a quiet pair {}.",
                    format_count(slowed.size()), format_count(pairing.flows.size(), "pair"), pairing.kind,
                    pairing.number, format_names(names), format_rate(bytes_per_second(bytes, slowed.front().first)),
                    format_rate(bytes_per_second(bytes, quiet_ns)));
    return finding;
}

/// A link is shared if a pairing is slower than the quiet pair, and than another pairing with as many flows.
void find_shared_link(const TimeSlot& slot, const HostMap& hosts, std::vector<TimedPairing> pairings,
                      const Probe& probe, Survey& survey) {
    const TimedPairing quiet = pairings.front();
    pairings.erase(pairings.begin());
    std::ranges::sort(pairings, {}, [](const TimedPairing& pairing) { return pairing.median_ns(); });
    const auto flow_count = [](const TimedPairing& pairing) { return pairing.flows.size(); };
    const std::size_t most_flows = flow_count(std::ranges::max(pairings, {}, flow_count));
    const TimedPairing control = *std::ranges::find_if(
        pairings, [&](const auto& pairing) { return 10 * flow_count(pairing) >= 9 * most_flows; });
    if (control.is_slower_than(quiet)) {
        survey.notes.push_back(
            fmt::format("Even in the best pairing, the slowest pair gets {} where a quiet pair gets {}: the nodes "
                        "share something, such as a link or a processor, however they are paired.",
                        format_rate(bytes_per_second(probe.bytes, control.median_ns())),
                        format_rate(bytes_per_second(probe.bytes, quiet.median_ns()))));
    }

    std::erase_if(pairings, [&](const auto& pairing) {
        return !pairing.is_slower_than(quiet) || !pairing.is_slower_than(control);
    });
    std::ranges::reverse(pairings);
    std::vector<Pairing> suspects;
    for (std::size_t index = 0; index < std::min(pairings.size(), most_retested_pairings); ++index)
        suspects.push_back(pairings[index].flows);
    const std::vector<Retest> verdicts =
        retest(slot, hosts, suspects, {quiet.flows, control.flows}, probe, shared_factor);
    if (const auto slow = std::ranges::find(verdicts, Retest::Kind::slow, &Retest::kind); slow != verdicts.end()) {
        const TimedPairing& worst = pairings[static_cast<std::size_t>(slow - verdicts.begin())];
        survey.findings.push_back(shared_link_finding(worst, quiet.median_ns(), probe.bytes, survey));
    } else if (std::ranges::count(verdicts, Retest::Kind::unproven, &Retest::kind) > 0) {
        survey.notes.emplace_back(
            "Some pairings looked as if they shared a link, but time or idle cores were too short to make sure.");
    } else {
        survey.notes.emplace_back("No pairing showed a shared link.");
    }
}

}  // namespace

void survey_shared_links(const TimeSlot& slot, const HostMap& hosts, const NodeHealth& health, Survey& survey) {
    std::vector<TimedPairing> pairings = choose_pairings(narrow<std::uint32_t>(hosts.hosts.size()), health);
    std::vector<Pairing> flows;
    flows.reserve(pairings.size());
    for (const TimedPairing& pairing : pairings) flows.push_back(pairing.flows);
    if (pairings.size() == 1)
        survey.notes.emplace_back("Shared links were not looked for: that takes four nodes that are not slow.");

    const TimeSlot timing = slot.part(0.5);  // The rest is for testing suspects again.
    const Probe probe{
        .kind = ProbeKind::stream,
        .bytes = affordable_bytes(timing.part(0.4), hosts, flows, timing.left_ns() / (least_pairing_samples + 2)),
        .samples = 50};
    std::vector<Reading> readings = time_pairings(timing, hosts, flows, probe);
    for (std::size_t index = 0; index < pairings.size(); ++index) pairings[index].reading = std::move(readings[index]);
    if (std::erase_if(pairings, [](const auto& pairing) { return pairing.reading.times_ns.empty(); }) > 0) {
        survey.notes.emplace_back("There was no time for all pairings of nodes.");
    }
    for (const TimedPairing& pairing : pairings) survey.pairings.push_back(result_of(pairing, probe.bytes, survey));
    if (pairings.size() > 1) find_shared_link(slot, hosts, std::move(pairings), probe, survey);
}

}  // namespace a2ascope
