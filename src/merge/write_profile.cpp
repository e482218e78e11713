#include <map>
#include <optional>

#include "merge/call_joiner.hpp"
#include "merge/merge.hpp"
#include "store/codec.hpp"
#include "store/profile_writer.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

/// What the rank items say. The point-to-point rows wait in scratch, as together they may be P × P.
struct Ranks {
    struct StoredRows {
        std::uint64_t offset = 0;
        std::size_t bytes = 0;
    };

    std::optional<RunInfo> run;
    std::vector<RankInfo> infos;
    std::vector<StoredRows> point_to_point;

    void add(const Item& item, Scratch& scratch) {
        ByteReader in(item.bytes);
        RunInfo its_run = decode_run_info(in);
        if (!run) run = its_run;
        if (its_run.rank_count != run->rank_count || item.key.index >= run->rank_count) {
            throw Error("the journals are of different jobs");
        }
        run->started_unix_ns = std::min(run->started_unix_ns, its_run.started_unix_ns);
        infos.resize(run->rank_count);
        point_to_point.resize(run->rank_count);
        infos[item.key.index] = decode_rank_info(in);
        point_to_point[item.key.index] = {scratch.append(in.rest()), in.rest().size()};
    }

    void write_point_to_point(ProfileWriter& writer, const Scratch& scratch) const {
        std::vector<PointToPoint> senders(infos.size());
        std::string rows;
        for (std::size_t rank = 0; rank < senders.size(); ++rank) {
            rows.resize(point_to_point[rank].bytes);
            scratch.read(point_to_point[rank].offset, rows);
            ByteReader in(rows);
            if (!in.done()) senders[rank] = {writer.add_row(in.text()), writer.add_row(in.text())};
        }
        writer.add_point_to_point(senders);
    }
};

/// Joins the ranks' shares, and moves `item` past them.
std::vector<CheckFinding> take_findings(ItemSource& items, const Item*& item, std::uint32_t rank_count) {
    std::map<std::uint64_t, std::size_t> indices;
    std::vector<CheckFinding> findings;
    for (; item != nullptr && item->key.stream == finding_items; item = items.next()) {
        for (ByteReader in(item->bytes); !in.done();) {
            const FindingShare share = decode_finding_share(in);
            for (const FindingSide& side : share.finding.sides) {
                if (side.ranks.back() >= rank_count) throw Error("a finding names a rank that the job lacks");
            }
            const auto [entry, is_new] = indices.try_emplace(share.key, findings.size());
            if (is_new) findings.emplace_back().count = 0;
            add_occurrences(findings[entry->second], share.finding);
        }
    }
    // The journal of the rank that printed it is lost.
    std::erase_if(findings, [](const CheckFinding& finding) { return finding.message.empty(); });
    return findings;
}

}  // namespace

void write_profile(ItemSource& items, const File& output, const StackResolver& resolve_stacks, Scratch& scratch) {
    const Item* item = items.next();
    Ranks ranks;
    for (; item != nullptr && item->key.stream == rank_items; item = items.next()) ranks.add(*item, scratch);
    if (!ranks.run) throw Error("no rank recorded anything");

    CallJoiner::Job job{ranks.run->rank_count, ranks.run->started_unix_ns, {}};
    std::string stacks;
    {
        StackEncoder encoder;
        for (; item != nullptr && item->key.stream == stack_items; item = items.next()) {
            job.stack_hashes.push_back(item->key.index);
            encoder.add(decode_stack(item->bytes));
        }
        stacks = encoder.finish();
    }

    ProfileWriter writer(output, *ranks.run, ranks.infos, resolve_stacks(stacks));
    ranks.write_point_to_point(writer, scratch);
    if (item != nullptr && item->key.stream == finding_items)
        writer.add_findings(take_findings(items, item, job.rank_count));
    CallJoiner joiner(std::move(job), writer, scratch);
    for (; item != nullptr; item = items.next()) joiner.add(*item);
    writer.finish(joiner.finish());
}

}  // namespace a2ascope
