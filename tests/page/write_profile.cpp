// Usage: write_profile OUT < DESCRIPTION. Writes the profile of a job that never ran, for the page's tests and
// benchmark. web/tests/profiles.js explains the description.

#include <fcntl.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "store/profile_writer.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

using nlohmann::json;

RowId constant_row(ProfileWriter& writer, std::uint64_t value, std::size_t size) {
    RowBuilder builder;
    builder.append(value, narrow<std::uint32_t>(size));
    return writer.add_row(builder.finish());
}

std::vector<RowId> rows_of_cells(ProfileWriter& writer, const json& triples, std::size_t size) {
    std::vector<std::vector<Cell>> cells(size);
    for (const json& triple : triples) cells.at(triple[0]).push_back({triple[1], triple[2]});
    std::vector<RowId> rows;
    rows.reserve(size);
    RowBuilder builder;
    for (std::vector<Cell>& row : cells) rows.push_back(writer.add_row(row_of_cells(row, builder)));
    return rows;
}

void add_calls(ProfileWriter& writer, const json& calls, std::uint32_t index, std::uint32_t world_size) {
    std::vector<Rank> ranks(world_size);
    std::iota(ranks.begin(), ranks.end(), 0);
    ranks = calls.value("ranks", ranks);
    CallKind kind{.operation = parse_operation(calls.value("op", "Alltoallv")), .group = writer.add_group({ranks})};
    kind.stacks = constant_row(writer, index + 1, ranks.size());
    const RowId uniform = constant_row(writer, calls.value("uniform", 0U), ranks.size());
    if (kind.operation.is_all_to_all()) {
        kind.pattern =
            writer.add_matrix(kind.group, calls.contains("cells") ? rows_of_cells(writer, calls["cells"], ranks.size())
                                                                  : std::vector(ranks.size(), uniform));
        kind.send_type_sizes = kind.receive_type_sizes = constant_row(writer, calls.value("type", 1U), ranks.size());
    } else {
        kind.sent = kind.received = uniform;
    }

    Call call{.kind = writer.add_kind(kind), .communicator = index, .last_arrival_ns = calls.value("start", 1000000UL)};
    const std::uint64_t wait_ns = calls.value("wait", 0UL);
    const std::uint64_t transfer_ns = calls.value("transfer", 10000UL);
    const std::uint64_t period_ns = calls.value("period", 1000000UL);
    const std::size_t late = calls.value("late", 0UL);
    std::uniform_int_distribution<std::uint64_t> jitter_ns(0, calls.value("jitter", 0UL));
    std::mt19937_64 random(index);
    std::vector<Sample> samples(ranks.size());
    for (const std::uint64_t count = calls.value("count", 1UL); call.number < count; ++call.number) {
        for (std::size_t position = 0; position < ranks.size(); ++position) {
            const std::uint64_t early_ns = position == late ? 0 : wait_ns;
            samples[position] = {early_ns, early_ns + transfer_ns + jitter_ns(random)};
        }
        writer.add_call(call, kind.operation, ranks, samples);
        call.last_arrival_ns += period_ns;
    }
}

void write_profile(const json& job, const File& file) {
    RunInfo run;
    run.rank_count = job.at("ranks");
    run.command = job.value("command", std::vector<std::string>{"./app"});
    const auto hosts = job.value("hosts", std::vector<std::string>{""});
    std::vector<RankInfo> ranks(run.rank_count);
    for (Rank rank = 0; rank < run.rank_count; ++rank) {
        ranks[rank].state = job.value("stopped", false) ? RankState::stopped : RankState::finished;
        ranks[rank].host = hosts[rank * hosts.size() / run.rank_count];
        ranks[rank].elapsed_ns = job.value("elapsed", 1000000000UL);
        ranks[rank].alignment = Alignment::offset_and_drift;
    }
    StackEncoder stacks;
    std::uint32_t line = 0;
    for (const json& calls : job.at("calls")) {
        ++line;
        stacks.add({{"/opt/app", "", line, calls.value("function", "exchange"), "app.c", line}});
    }

    ProfileWriter writer(file, run, ranks, stacks.finish());
    for (std::uint32_t index = 0; index < job["calls"].size(); ++index) {
        add_calls(writer, job["calls"][index], index, run.rank_count);
    }
    std::vector<PointToPoint> senders;
    for (const RowId row : rows_of_cells(writer, job.value("p2p", json::array()), run.rank_count)) {
        senders.push_back({row, row});
    }
    writer.add_point_to_point(senders);
    writer.finish(0);
}

}  // namespace
}  // namespace a2ascope

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw a2ascope::Error("usage: write_profile OUT < DESCRIPTION");
        a2ascope::write_profile(nlohmann::json::parse(std::cin), {argv[1], O_WRONLY | O_CREAT | O_TRUNC});
    } catch (const std::exception& error) {
        std::cerr << "write_profile: " << error.what() << '\n';
        return 1;
    }
}
