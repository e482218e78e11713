#include "convert/import/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>

namespace a2ascope::importing {
namespace {

using Skimmed = std::vector<std::pair<Collective, CountBlock>>;

/// The blocks of each receive file that is sound, with fingerprints and without rows.
std::map<std::filesystem::path, Skimmed> skim_receive_files(const std::vector<RawFile>& files) {
    std::map<std::filesystem::path, Skimmed> by_file;
    for (const RawFile& file : files) {
        if (file.content != Content::receive_counts) continue;
        Skimmed blocks;
        const auto take = [&](Collective collective, const CountBlock& block) {
            blocks.emplace_back(collective, block);
        };
        try {
            TextFile in(file.path);
            in.require_line();
            if (CountReader(nullptr).read_compact(in, Side::receive, take)) by_file[file.path] = std::move(blocks);
        } catch (const CutOff&) {  // Reading the file in full deals with this and the next.
        } catch (const Error&) {
        }
    }
    return by_file;
}

class FolderReader {
public:
    explicit FolderReader(Folder& folder) : folder_(folder), counts_(&folder.tables) {
        const auto names = [&](Collective collective) {
            return std::ranges::count(folder.files, collective, &RawFile::collective) > 0;
        };
        only_alltoall_ = names(Collective::alltoall) && !names(Collective::alltoallv);
    }

    void read_all() {
        for (auto file = folder_.files.begin(); file != folder_.files.end(); ++file) {
            read(*file);
            if (file + 1 == folder_.files.end() || file[1].content != file->content) sort_indexes();
        }
    }

private:
    Lead& lead_of(const RawFile& file, Collective otherwise = Collective::alltoallv) {
        return folder_.leads[{file.collective.value_or(otherwise), file.lead}];
    }

    void sort_indexes() {
        for (auto& [key, lead] : folder_.leads) {
            for (CallIndex<CountBlock>* counts : {&lead.sent, &lead.received}) counts->sort();
            for (CallIndex<TimeBlock>* times : {&lead.durations, &lead.waits}) times->sort();
            lead.locations.sort();
            lead.traces.sort();
        }
    }

    void read(const RawFile& file) {
        TextFile in(file.path);
        if (!in.next_line()) return folder_.empty_files.push_back(file.path.filename());
        try {
            read_content(file, in);
        } catch (const CutOff&) {
            folder_.cut_files.push_back(in.place().name());
        }
    }

    void read_content(const RawFile& file, TextFile& in) {
        switch (file.content) {
            case Content::summary:
                return read_world_size(in);
            case Content::communicators:
                return read_communicators(in, lead_of(file));
            case Content::send_counts:
                return read_compact_counts(file, in, Side::send);
            case Content::receive_counts:
                if (!add_if_as_sent(file)) read_compact_counts(file, in, Side::receive);
                return;
            case Content::call_counts:
                return read_call_counts(file, in);
            case Content::location:
                return read_location(file, in);
            case Content::backtrace:
                return read_trace(in, lead_of(file));
            case Content::durations:
                return read_times(file, in, &Lead::durations);
            case Content::waits:
                return read_times(file, in, &Lead::waits);
        }
    }

    void read_world_size(TextFile& in) {
        in.expect("# Summary");
        in.require_line();
        const std::uint32_t size = read_rank_count(in, "COMM_WORLD size");
        if (folder_.world_size.value_or(size) != size) {
            in.fail(fmt::format("the job has {} ranks, but {} in another such file; they are of different runs", size,
                                *folder_.world_size));
        }
        folder_.world_size = size;
    }

    static void read_communicators(TextFile& in, Lead& lead) {
        std::set<std::uint64_t> communicators;
        in.skip_version();
        do {
            in.expect("ID:");
            communicators.insert(in.number("a communicator", UINT32_MAX));
            in.expect("; world rank:");
        } while (in.next_line());
        lead.communicators = std::move(communicators);
    }

    CallIndex<CountBlock>& counts_index(const RawFile& file, Collective collective, const CountBlock& block) {
        Lead& lead = lead_of(file, collective);
        return block.side == Side::send ? lead.sent : lead.received;
    }

    void read_compact_counts(const RawFile& file, TextFile& in, Side side) {
        const auto take = [&](Collective collective, const CountBlock& block) {
            counts_index(file, collective, block).add(block.calls, block);
        };
        if (!counts_.read_compact(in, side, take)) folder_.foreign_files.push_back(file.path.filename());
    }

    /// A receive file mostly says what the send file did, and then its rows are not needed. Otherwise adds nothing.
    bool add_if_as_sent(const RawFile& file) {
        const auto found = skimmed_.get().find(file.path);
        if (found == skimmed_.get().end()) return false;
        for (const auto& [collective, block] : found->second) {
            const CountBlock* sent = lead_of(file, collective).sent.find(block.calls.front().first);
            if (sent == nullptr || sent->calls != block.calls || sent->fingerprint != block.fingerprint) return false;
        }
        for (const auto& [collective, block] : found->second)
            counts_index(file, collective, block).add(block.calls, block);
        return true;
    }

    void read_call_counts(const RawFile& file, TextFile& in) {
        counts_.read_call(in, file.number, [&](const CountBlock& block) {
            const bool is_alltoall = block.has_short_rows || only_alltoall_;
            auto& index = counts_index(file, is_alltoall ? Collective::alltoall : Collective::alltoallv, block);
            const CountBlock* compact = index.find(file.number);
            if (compact == nullptr) return index.add(block.calls, block);
            if (compact->fingerprint != block.fingerprint) {
                block.place.fail(fmt::format("the counts differ from those at {}; they are of different runs",
                                             compact->place.name()));
            }
        });
    }

    void read_location(const RawFile& file, TextFile& in) {
        const bool had_cut_list = std::exchange(folder_.has_cut_rank_list, true);  // Stays so if this throws.
        const Location location = read_members(in, file.lead, folder_.world_size.value_or(max_ranks) - 1);
        folder_.has_cut_rank_list = had_cut_list;
        Lead& lead = lead_of(file);
        lead.locations.add(location.calls, location);
        lead.location_by_communicator.try_emplace(location.communicator, &lead.locations.items().back());
        read_hosts(in, location.ranks, folder_.located_ranks);
    }

    void read_trace(TextFile& in, Lead& lead) {
        Backtrace trace = read_backtrace(in);
        if (folder_.executable.empty()) folder_.executable = trace.executable;
        folder_.stacks.push_back(std::move(trace.stack));
        read_contexts(in, narrow<std::uint32_t>(folder_.stacks.size() - 1),
                      [&](const NumberList& calls, const TraceContext& context) { lead.traces.add(calls, context); });
    }

    /// How many times the last block should have, by the best evidence there is.
    static std::uint64_t expected_size(const Lead& lead, const std::vector<TimeBlock>& blocks) {
        if (const CountBlock* counts = lead.counts_of(blocks.back().call)) return counts->size;
        if (const Location* location = lead.location_of(blocks.back().communicator)) return location->ranks.size();
        return blocks.size() > 1 ? blocks[blocks.size() - 2].size : UINT64_MAX;
    }

    void read_times(const RawFile& file, TextFile& in, CallIndex<TimeBlock> Lead::*kind) {
        Lead& lead = lead_of(file);
        std::vector<TimeBlock> blocks;
        bool is_cut = false;
        try {
            list_time_blocks(in, file.communicator, blocks);
        } catch (const CutOff&) {
            is_cut = true;
        }
        const bool ends_open = !blocks.empty() && (is_cut || !in.ends_with_blank_line() || blocks.back().size == 0);
        if (ends_open && blocks.back().size < expected_size(lead, blocks)) {
            blocks.pop_back();
            is_cut = true;
        }
        for (const TimeBlock& block : blocks) {
            if (block.size == 0 || block.size > max_ranks) {
                block.place.fail(fmt::format("call {} has {} times", block.call, block.size));
            }
            (lead.*kind).add({{block.call, block.call}}, block);
        }
        if (is_cut) throw CutOff();
    }

    Folder& folder_;
    CountReader counts_;
    bool only_alltoall_ = false;
    /// On another core while the send files are read, if a thread can be had.
    std::shared_future<std::map<std::filesystem::path, Skimmed>> skimmed_ =
        std::async(skim_receive_files, std::cref(folder_.files));
};

}  // namespace

const CountBlock* Lead::counts_of(std::uint64_t call) const {
    const CountBlock* block = sent.find(call);
    return block != nullptr ? block : received.find(call);
}

const Location* Lead::location_of(std::uint64_t communicator) const {
    const auto found = location_by_communicator.find(communicator);
    return found == location_by_communicator.end() ? nullptr : found->second;
}

Folder::Folder(const std::filesystem::path& folder_path, std::span<const std::uint64_t> jobs)
    : path(folder_path), files(list_raw_files(folder_path)) {
    if (files.empty()) {
        throw Error(path.string() +
                    " is a folder, not a profile, and has no file of collective_profiler's such as "
                    "send-counters.job0.rank0.txt");
    }
    job_notes = keep_one_job(files, jobs);
    FolderReader(*this).read_all();
}

}  // namespace a2ascope::importing
