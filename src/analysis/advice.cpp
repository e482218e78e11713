#include "analysis/advice.hpp"

#include <algorithm>

#include "analysis/ordering.hpp"
#include "analysis/shape.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t noise_per_rank_ns = 10'000'000;
constexpr double notable_site_share = 0.02;
constexpr double notable_run_share = 0.05;
constexpr double notable_call_share = 0.25;  // For waiting, where the length of the run is unknown.
constexpr double outstanding_factor = 1.5;   // Times the mean, for a rank or a host to be singled out.
constexpr double most_of_waiting = 0.5;
constexpr std::uint64_t habitual_times_last = 3;
constexpr std::uint64_t notable_link_bytes = 16 << 20;
constexpr std::uint64_t tiny_message_bytes = 64;
constexpr std::uint64_t many_calls = 1000;
constexpr std::uint64_t ranks_for_neighbors = 8;
constexpr std::size_t max_site_advice = 3;

bool is_notable(const RunTime& time, std::uint64_t summed_ns, double share) {
    return time.per_rank_ns(summed_ns) >= noise_per_rank_ns && time.share(summed_ns) >= share;
}

void find_culprits(const std::vector<RankTotals>& ranks, const RunTime& time, Imbalance& imbalance) {
    const std::uint64_t all_caused_ns = all_wait_caused_ns(ranks);
    for (Rank rank = 0; rank < ranks.size(); ++rank) {
        const double share = ratio(ranks[rank].wait_caused_ns, all_caused_ns);
        // Among thousands of ranks, being last once by chance is already far above the mean.
        const bool by_chance = ranks[rank].times_last < habitual_times_last && share < most_of_waiting;
        if (by_chance || share * static_cast<double>(time.recorded_ranks) < outstanding_factor) continue;
        imbalance.culprits.push_back(rank);
        imbalance.culprits_share += share;
        imbalance.culprits_times_last += ranks[rank].times_last;
    }
    if (imbalance.culprits_share < most_of_waiting) imbalance.culprits.clear();
}

std::optional<Imbalance> find_imbalance(const Summary& summary) {
    if (summary.clock.unaligned()) return std::nullopt;
    Imbalance imbalance;
    OperationSet blocking;
    for (const CallSite& site : summary.sites) {
        if (site.operation.form != Form::blocking) continue;
        blocking.set(site.operation.index());
        imbalance.wait_ns += site.usage.wait_ns;
        if (imbalance.worst_site == nullptr || site.usage.wait_ns > imbalance.worst_site->usage.wait_ns) {
            imbalance.worst_site = &site;
        }
    }
    const std::vector<RankTotals> ranks = totals_by_rank(summary.profile, blocking);
    std::uint64_t doubtful_ns = 0;  // The most waiting that the clocks' error could have made up.
    for (const RankTotals& rank : ranks) doubtful_ns += rank.calls * summary.clock.error_ns;
    const std::uint64_t certain_ns = summary.clock.by_barrier
                                         ? all_wait_caused_ns(ranks)  // Which leaves out the barrier's own cost.
                                         : imbalance.wait_ns - std::min(imbalance.wait_ns, doubtful_ns);
    const double notable_share = summary.time.has_elapsed ? notable_run_share : notable_call_share;
    if (!is_notable(summary.time, certain_ns, notable_share)) return std::nullopt;
    find_culprits(ranks, summary.time, imbalance);
    return imbalance;
}

std::optional<BusyHost> find_busy_host(const Summary& summary) {
    const std::vector<HostTraffic>& hosts = summary.traffic.by_host;
    if (hosts.empty() || summary.traffic.unplaced_bytes > 0) return std::nullopt;
    BusyHost busy;
    std::uint64_t all_link_bytes = 0;
    for (std::uint32_t host = 0; host < hosts.size(); ++host) {
        all_link_bytes += hosts[host].link_bytes();
        if (hosts[host].link_bytes() > hosts[busy.host].link_bytes()) busy.host = host;
    }
    busy.link_bytes = hosts[busy.host].link_bytes();
    busy.mean_link_bytes = all_link_bytes / hosts.size();
    for (const auto& [operation, usage] : summary.operations) {
        if (operation.is_all_to_all() && operation.form == Form::blocking) busy.transfer_ns += transfer_ns(usage);
    }
    const bool notable = busy.link_bytes >= notable_link_bytes &&
                         ratio(busy.link_bytes, busy.mean_link_bytes) >= outstanding_factor &&
                         is_notable(summary.time, busy.transfer_ns, notable_run_share);
    return notable ? std::optional(busy) : std::nullopt;
}

/// A remedy changes the source line, so it must suit every one of the `matrices` that the site sends.
std::optional<Remedy> remedy_for_all(const Profile& profile, std::span<const MatrixId> matrices, SiteAdvice& advice) {
    const Operation operation = advice.site->operation;
    const bool has_counts = operation.collective == Collective::alltoallv;
    bool scatter = has_counts;
    bool gather = has_counts;
    bool constant = has_counts;
    bool sparse = has_counts || operation.collective == Collective::alltoallw;
    bool tiny = advice.totals.calls >= many_calls;
    for (const MatrixId id : matrices) {
        const MatrixStatistics matrix = matrix_statistics(profile, id);
        scatter = scatter && matrix.shape() == Shape::one_to_many;
        gather = gather && matrix.shape() == Shape::many_to_one;
        constant = constant && matrix.shape() == Shape::uniform && matrix.is_constant();
        sparse = sparse && matrix.ranks >= ranks_for_neighbors && matrix.is_sparse();
        tiny = tiny && matrix.all.max_bytes <= tiny_message_bytes;
        if (!scatter && !gather && !constant && !sparse && !tiny) return std::nullopt;
        advice.largest_message_bytes = std::max(advice.largest_message_bytes, matrix.all.max_bytes);
        advice.largest_density = std::max(advice.largest_density, ratio(matrix.remote.count, matrix.remote_pairs()));
    }
    if (scatter) return Remedy::use_scatterv;
    if (gather) return Remedy::use_gatherv;
    if (sparse) return Remedy::use_neighbors;
    return tiny ? Remedy::batch : Remedy::use_alltoall;
}

std::optional<SiteAdvice> advise_site(const Summary& summary, const CallSite& site) {
    if (!site.operation.is_all_to_all() || site.operation.form != Form::blocking) return std::nullopt;
    const Profile& profile = summary.profile;
    CallTotals empty;
    CallTotals sending;
    std::vector<MatrixId> matrices;
    for (const KindId id : site.kinds) {
        const CallKind& kind = profile.kinds[id];
        // Missing rows would make a call look sparser than it was.
        if (kind.pattern == no_id || kind.partial || profile.groups[kind.group].has_outsiders) continue;
        const bool is_empty = summary.selection.bytes_per_call(id) == 0;
        (is_empty ? empty : sending) += profile.kind_totals[id];
        if (!is_empty) matrices.push_back(kind.pattern);
    }

    // Only transfer counts: time spent waiting for a late rank would move to the next call.
    const auto is_costly = [&](const CallTotals& totals) {
        return is_notable(summary.time, transfer_ns(totals), notable_site_share);
    };
    if (is_costly(empty)) return SiteAdvice{Remedy::skip_empty_calls, &site, empty};
    if (!is_costly(sending)) return std::nullopt;
    sort_unique(matrices);
    SiteAdvice advice{.site = &site, .totals = sending};
    const std::optional<Remedy> remedy = remedy_for_all(profile, matrices, advice);
    if (!remedy) return std::nullopt;
    advice.remedy = *remedy;
    return advice;
}

}  // namespace

Advice advise(const Summary& summary) {
    Advice advice;
    if (is_notable(summary.time, summary.time.blocking.duration_ns, notable_run_share)) {
        advice.crowded_cores = find_crowded_cores(summary.profile, summary.host_map);
    }
    advice.imbalance = find_imbalance(summary);
    // Taking turns on a core is enough to explain waiting that no rank is to blame for.
    if (!advice.crowded_cores.empty() && advice.imbalance && advice.imbalance->culprits.empty())
        advice.imbalance.reset();
    advice.busy_host = find_busy_host(summary);
    for (const CallSite& site : summary.sites) {
        if (const std::optional<SiteAdvice> found = advise_site(summary, site)) advice.sites.push_back(*found);
        if (advice.sites.size() == max_site_advice) break;
    }
    return advice;
}

}  // namespace a2ascope
