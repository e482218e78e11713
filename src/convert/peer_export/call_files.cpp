#include "convert/peer_export/call_files.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analysis/text.hpp"
#include "convert/peer_export/peer_text.hpp"

namespace a2ascope::peer_export {
namespace {

constexpr unsigned second_decimals = 6;
constexpr std::size_t max_application_frames = 14;

using TimeField = std::uint64_t Sample::*;

/// The peer's are numbers. Other batch systems' go on after theirs, as in "1234.server".
std::string job_number(const std::string& job_id) {
    const std::string digits = job_id.substr(0, job_id.find_first_not_of("0123456789"));
    return digits.empty() ? "0" : digits;
}

std::size_t ranks_with(std::span<const Sample> samples, TimeField time) {
    return static_cast<std::size_t>(
        std::ranges::count_if(samples, [time](const Sample& sample) { return sample.*time != no_time; }));
}

void write_times(Output& out, const CallTable& table, const LedCommunicator& communicator, TimeField time) {
    out.text(version_header);
    for (const LedCall& led : communicator.calls) {
        const std::span<const Sample> samples = table.samples(*led.call);
        if (ranks_with(samples, time) != samples.size()) continue;
        out.print("# Call ", led.number, "\n");
        for (const std::uint32_t position : communicator.positions) {
            out.fixed_point((samples[position].*time + 500) / 1000, second_decimals);
            out.text("\n");
        }
        out.text("\n");
    }
}

void write_locations(Output& out, const Profile& profile, const LedCommunicator& communicator, std::size_t id) {
    const std::vector<Rank>& ranks = communicator.group->ranks;
    std::vector<std::uint32_t> pids;
    pids.reserve(ranks.size());
    for (const Rank rank : ranks) pids.push_back(profile.ranks[rank].pid);
    out.print(version_header, "Communicator ID: ", id, "\nCalls: ");
    write_list(out, numbers_of(communicator.calls));
    out.text("\nCOMM_WORLD ranks: ");
    write_list(out, ranks);
    out.text("\nPIDs: ");
    write_list(out, pids);
    out.text("\nHostnames:\n");
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        out.print("\tRank ", rank, ": ", printable(profile.ranks[ranks[rank]].host), "\n");
    }
}

/// In glibc's layout. A recorded offset counts from the start of its module, as `addr2line` wants it.
std::string trace_text(const Stack& stack) {
    std::string text;
    std::size_t frames = 0;
    for (std::size_t depth = 0; depth < stack.size() && frames < max_application_frames; ++depth) {
        const Frame& frame = stack[depth];
        const bool is_inlined = depth + 1 < stack.size() && stack[depth + 1].offset == frame.offset &&
                                stack[depth + 1].module == frame.module && stack[depth + 1].function != frame.function;
        if (is_inlined) continue;
        text += fmt::format("{}({}+{:#x}) [{:#x}]\n", printable(frame.module), printable(frame.function), frame.offset,
                            frame.offset_is_in_function ? 0 : frame.offset);
        ++frames;
    }
    return text;
}

struct Trace {
    std::string frames;
    std::map<std::uint32_t, std::vector<std::uint64_t>> calls_by_communicator;
};

/// In order of first call.
std::vector<Trace> find_traces(const CallTable& table, const Lead& lead) {
    const Profile& profile = table.profile();
    std::vector<Trace> traces;
    std::unordered_map<std::uint64_t, std::size_t> trace_of_stack;
    for (const LedCall& led : lead.calls) {
        const std::uint64_t stack_number =
            row_value(profile.row(table.kind(*led.call).stacks), lead.communicators[led.communicator].positions[0]);
        if (stack_number == 0 || stack_number > profile.stacks.size()) continue;
        const Stack& stack = profile.stacks[stack_number - 1];
        if (stack.empty()) continue;
        const auto [entry, is_new] = trace_of_stack.try_emplace(stack_number, traces.size());
        if (is_new) traces.push_back({trace_text(stack), {}});
        traces[entry->second].calls_by_communicator[led.communicator].push_back(led.number);
    }
    return traces;
}

void write_trace(Output& out, const Series& series, const Lead& lead, const Trace& trace) {
    const Profile& profile = series.summary.profile;
    out.print(version_header, "stack trace for ", profile.run.command.empty() ? "" : printable(profile.run.command[0]),
              " pid=", profile.ranks[lead.rank].pid, "\n\n# Trace\n\n");
    // Readers skip the two frames that the peer's own library adds.
    out.text(fmt::format("lib{0}_backtrace.so(_mpi_{0}+0x0) [0x0]\nlib{0}_backtrace.so(MPI_{1}+0x0) [0x0]\n",
                         series.name(), series.title()));
    out.print(trace.frames, "\n");
    std::size_t context = 0;
    for (const auto& [communicator, calls] : trace.calls_by_communicator) {
        out.print("# Context ", context++, "\n\nCommunicator: ", communicator,
                  "\nCommunicator rank: 0\nCOMM_WORLD rank: ", lead.rank, "\nCalls: ");
        write_list(out, calls);
        out.text("\n\n");
    }
}

}  // namespace

std::uint64_t write_time_files(const Series& series, const Lead& lead) {
    constexpr std::array<std::pair<std::string_view, TimeField>, 2> files{
        {{"execution", &Sample::duration_ns}, {"late_arrival", &Sample::early_ns}}};
    const std::string job = job_number(series.summary.profile.run.job_id);
    std::uint64_t left_out = 0;
    for (std::size_t id = 0; id < lead.communicators.size(); ++id) {
        const LedCommunicator& communicator = lead.communicators[id];
        std::array<bool, files.size()> has_calls{};
        for (const LedCall& led : communicator.calls) {
            const std::span<const Sample> samples = series.table.samples(*led.call);
            bool is_partial = false;
            for (std::size_t file = 0; file < files.size(); ++file) {
                const std::size_t timed = ranks_with(samples, files[file].second);
                has_calls[file] = has_calls[file] || timed == samples.size();
                is_partial = is_partial || (timed != 0 && timed != samples.size());
            }
            left_out += is_partial ? 1 : 0;
        }
        for (std::size_t file = 0; file < files.size(); ++file) {
            if (!has_calls[file]) continue;
            series.folder.add(
                fmt::format("{}_{}_times.rank{}_comm{}_job{}.md", series.name(), files[file].first, lead.rank, id, job),
                [&](Output& out) { write_times(out, series.table, communicator, files[file].second); });
        }
    }
    return left_out;
}

void write_location_files(const Series& series, const Lead& lead) {
    series.folder.add(fmt::format("{}_comm_data_rank{}.md", series.name(), lead.rank), [&](Output& out) {
        out.text(version_header);
        for (std::size_t id = 0; id < lead.communicators.size(); ++id) {
            out.print("ID: ", id, "; world rank: ", lead.rank, "\n");
        }
    });
    const Profile& profile = series.summary.profile;
    for (std::size_t id = 0; id < lead.communicators.size(); ++id) {
        const LedCommunicator& communicator = lead.communicators[id];
        const bool is_world =
            communicator.positions.size() == profile.run.rank_count && std::ranges::is_sorted(communicator.positions);
        if (is_world && series.summary.host_map.hosts.empty()) continue;  // It would say nothing.
        series.folder.add(fmt::format("{}_locations_comm{}_rank{}.md", series.name(), id, lead.rank),
                          [&](Output& out) { write_locations(out, profile, communicator, id); });
    }
}

void write_backtrace_files(const Series& series, const Lead& lead) {
    std::size_t number = 0;
    for (const Trace& trace : find_traces(series.table, lead)) {
        series.folder.add(fmt::format("{}_backtrace_rank{}_trace{}.md", series.name(), lead.rank, number++),
                          [&](Output& out) { write_trace(out, series, lead, trace); });
    }
}

}  // namespace a2ascope::peer_export
