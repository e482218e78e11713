#include "present/advice_text.hpp"

#include <fmt/core.h>

#include "analysis/advice.hpp"
#include "present/frames.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

std::string share_of_run(const Summary& summary, std::uint64_t summed_ns) {
    if (!summary.time.has_elapsed) return format_time(summary.time.per_rank_ns(summed_ns)) + " per rank";
    return format_share(summary.time.share(summed_ns)) + " of the run";
}

std::string transfer_cost(const Summary& summary, std::uint64_t summed_ns) {
    std::string cost = share_of_run(summary, summed_ns);
    if (!summary.profile.run.has_separate_waits()) return cost;
    return (summary.time.known.waits ? "about " : "at most ") + cost;
}

std::string site_reference(const Summary& summary, const CallSite& site) {
    return fmt::format("site {}, {}", site.number, describe_site(site, summary.stacks));
}

AdviceText describe(const std::vector<CrowdedCores>& hosts, const Summary& summary) {
    const CrowdedCores& first = hosts.front();
    std::string evidence = fmt::format("On {}, {} ({}) share {}", summary.host_map.hosts[first.host].name,
                                       format_count(first.ranks.size(), "rank"), format_rank_list(first.ranks),
                                       format_count(first.cores, "core"));
    if (hosts.size() > 1) evidence += ", and ranks are as crowded on " + format_count(hosts.size() - 1, "other host");
    return {"shared-cores",
            "Give each rank a core of its own. Ranks that take turns on a core wait for each other in every "
            "collective, which inflates all the times here.",
            evidence + "."};
}

AdviceText describe(const Imbalance& imbalance, const Summary& summary) {
    const std::string waiting = fmt::format("Waiting takes {}, most at {}.", share_of_run(summary, imbalance.wait_ns),
                                            site_reference(summary, *imbalance.worst_site));
    if (imbalance.culprits.empty()) {
        return {"load-imbalance",
                "Even out the work between collectives, or overlap them with it: ranks wait for the last to arrive, "
                "and no few ranks are to blame. A faster collective would not help.",
                waiting};
    }
    const std::string culprits = format_ranks(imbalance.culprits);
    return {"late-ranks",
            fmt::format("Look at the work that {} {} between collectives: the others wait for it. A faster collective "
                        "would not help.",
                        culprits, imbalance.culprits.size() == 1 ? "does" : "do"),
            fmt::format("{} Arriving last {}, {} caused {} of all waiting.", waiting,
                        format_count(imbalance.culprits_times_last, "time"), culprits,
                        format_share(imbalance.culprits_share))};
}

AdviceText describe(const BusyHost& busy, const Summary& summary) {
    const std::string& name = summary.host_map.hosts[busy.host].name;
    return {"busy-host",
            fmt::format("Spread the busiest ranks over the hosts, as 'a2ascope place' does: the network link of {} is "
                        "likely to set the pace.",
                        name),
            fmt::format("It carries {} one way, {:.1f} times the mean of {}. All-to-all transfer takes {}.",
                        format_bytes(busy.link_bytes), ratio(busy.link_bytes, busy.mean_link_bytes),
                        format_bytes(busy.mean_link_bytes), transfer_cost(summary, busy.transfer_ns))};
}

AdviceText describe(const SiteAdvice& advice, const Summary& summary) {
    const std::string site = site_reference(summary, *advice.site);
    const auto evidence = [&](std::string_view fact) {
        return fmt::format("In {}, {}. Transfer in them takes {}.", format_count(advice.totals.calls, "call"), fact,
                           transfer_cost(summary, transfer_ns(advice.totals)));
    };
    switch (advice.remedy) {
        case Remedy::skip_empty_calls:
            return {"empty-calls",
                    fmt::format("At {}, skip the call when every rank knows that nothing is to move.", site),
                    evidence("no rank sends a byte")};
        case Remedy::use_scatterv:
            return {"one-to-many", fmt::format("At {}, try MPI_Scatterv if all ranks know who the sender is.", site),
                    evidence("only one rank sends to others")};
        case Remedy::use_gatherv:
            return {"many-to-one", fmt::format("At {}, try MPI_Gatherv if all ranks know who the receiver is.", site),
                    evidence("only one rank receives from others")};
        case Remedy::use_neighbors:
            return {"sparse",
                    fmt::format("At {}, try a neighbourhood collective if partners rarely change, or else "
                                "point-to-point messages.",
                                site),
                    evidence(fmt::format("at most {} of the pairs of different ranks exchange data",
                                         format_share(advice.largest_density)))};
        case Remedy::batch:
            return {"tiny-messages",
                    fmt::format("At {}, combine several exchanges into one: its time goes to latency.", site),
                    evidence("no message is larger than " + format_bytes(advice.largest_message_bytes))};
        case Remedy::use_alltoall:
            break;
    }
    return {
        "uniform",
        fmt::format("At {}, try MPI_Alltoall if the blocks lie in rank order: libraries have more algorithms for it.",
                    site),
        evidence("every pair exchanges the same number of bytes")};
}

}  // namespace

std::vector<AdviceText> describe_advice(const Summary& summary) {
    const Advice advice = advise(summary);
    std::vector<AdviceText> texts;
    if (!advice.crowded_cores.empty()) texts.push_back(describe(advice.crowded_cores, summary));
    if (advice.imbalance) texts.push_back(describe(*advice.imbalance, summary));
    if (advice.busy_host) texts.push_back(describe(*advice.busy_host, summary));
    for (const SiteAdvice& site : advice.sites) texts.push_back(describe(site, summary));
    return texts;
}

}  // namespace a2ascope
