#include "made_up_job.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "store/profile_writer.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

/// A factor around 1, with the long tail that measured times have.
double noise(std::uint64_t hash) {
    static const std::vector<double> factors = [] {
        std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): every run must get the same job.
        std::lognormal_distribution<double> factor(0, 0.15);
        std::vector<double> all(4096);
        for (double& one : all) one = factor(random);
        return all;
    }();
    return factors[hash % factors.size()];
}

/// The 26 neighbours in a periodic cube of ranks, or as many as there are.
std::vector<std::uint32_t> neighbours(std::uint32_t position, std::uint32_t size) {
    const std::int64_t side = std::lround(std::cbrt(size));
    std::vector<std::uint32_t> found;
    for (std::int64_t corner = 0; corner < 27; ++corner) {
        const std::int64_t step = (corner % 3 - 1) + (corner / 3 % 3 - 1) * side + (corner / 9 - 1) * side * side;
        if (step != 0) found.push_back(static_cast<std::uint32_t>((position + step % size + size) % size));
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::uint32_t add_kind(ProfileWriter& writer, const MadeUpJob& job, std::uint64_t pattern,
                       const std::vector<Rank>& members) {
    const auto size = narrow<std::uint32_t>(members.size());
    RowBuilder row;
    const auto constant_row = [&](std::uint64_t value) {
        row.clear();
        row.append(value, size);
        return writer.add_row(row.finish());
    };
    CallKind kind{.operation = {Collective::alltoallv}, .group = writer.add_group({members})};
    std::vector<RowId> rows(size);
    for (std::uint32_t sender = 0; sender < size; ++sender) {
        rows[sender] = writer.add_row(job.row_of(pattern, sender, size, true, row));
    }
    kind.pattern = writer.add_matrix(kind.group, rows);
    kind.send_type_sizes = kind.receive_type_sizes = constant_row(sizeof(double));
    kind.stacks = constant_row(1 + pattern % MadeUpJob::call_sites);
    return writer.add_kind(kind);
}

void add_calls(ProfileWriter& writer, const MadeUpJob& job, std::uint32_t communicator) {
    const std::vector<Rank> members = job.members(communicator);
    std::vector<std::uint32_t> kinds(job.patterns, no_id);
    std::vector<MadeUpJob::Times> times(members.size());
    std::vector<Sample> samples(members.size());
    for (std::uint64_t index = communicator; index < job.calls; index += job.communicators) {
        std::uint32_t& kind = kinds[index % job.patterns];
        if (kind == no_id) kind = add_kind(writer, job, index % job.patterns, members);
        std::ranges::transform(members, times.begin(), [&](Rank rank) { return job.times(index, rank); });
        const std::uint64_t last_ns = std::ranges::max(times, {}, &MadeUpJob::Times::start_ns).start_ns;
        std::ranges::transform(times, samples.begin(), [&](MadeUpJob::Times own) {
            return Sample{last_ns - own.start_ns, own.end_ns - own.start_ns};
        });
        writer.add_call({kind, communicator, index / job.communicators, last_ns}, {Collective::alltoallv}, members,
                        samples);
    }
}

}  // namespace

RunInfo MadeUpJob::run_info() const {
    RunInfo run;
    run.rank_count = ranks;
    run.command = {"./app"};
    run.precision_ppm = default_precision_ppm;
    return run;
}

RankInfo MadeUpJob::rank_info(Rank rank) const {
    return {.state = RankState::finished,
            .host = fmt::format("node{:04}", rank / ranks_per_host),
            .cores = std::to_string(rank % ranks_per_host),
            .elapsed_ns = calls * call_period_ns,
            .alignment = Alignment::offset_and_drift};
}

std::vector<Rank> MadeUpJob::members(std::uint32_t communicator) const {
    constexpr std::uint32_t parts = 64;
    std::vector<Rank> all(communicators == 1 ? ranks : std::max(1U, ranks / parts));
    const std::uint64_t first = spread(communicator) % ranks;
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index] = static_cast<Rank>((first + index * (1 + communicator % parts)) % ranks);
    }
    std::ranges::sort(all);
    return all;
}

Row MadeUpJob::row_of(std::uint64_t pattern, std::uint32_t position, std::uint32_t size, bool is_sent,
                      RowBuilder& row) const {
    const auto bytes_with = [&](std::uint64_t peer) {
        const std::uint64_t pair = is_sent ? std::uint64_t{position} * size + peer : peer * size + position;
        return sizeof(double) * (1 + mix_well(pattern, pair) % 1000);
    };
    row.clear();
    if (shape == Shape::uniform) {
        row.append(sizeof(double) * (pattern + 1), size);
    } else if (shape == Shape::dense) {
        for (std::uint32_t peer = 0; peer < size; ++peer) row.append(bytes_with(peer));
    } else {
        for (const std::uint32_t peer : neighbours(position, size)) row.set(peer, bytes_with(peer));
    }
    return row.finish();
}

// Each rank works for a millisecond or so, always at its own pace, and all leave at about the same time.
MadeUpJob::Times MadeUpJob::times(std::uint64_t call, Rank rank) const {
    const std::uint64_t hash = mix_well(call + (seed << 40), rank);
    const double work_ns = 1e6 * noise(spread(rank)) * noise(hash);
    const double exit_ns = 3.5e6 + 3e5 * noise(spread(call + seed)) * noise(hash >> 32);
    return {call * call_period_ns + static_cast<std::uint64_t>(work_ns),
            call * call_period_ns + static_cast<std::uint64_t>(std::max(work_ns, exit_ns))};
}

Stack MadeUpJob::stack(std::uint32_t site) {
    return {{"/opt/app", "", site, fmt::format("exchange_{}", site), "app.c", 10 * (site + 1)}};
}

void write_made_up_profile(const MadeUpJob& job, const std::filesystem::path& path) {
    std::vector<RankInfo> infos(job.ranks);
    for (Rank rank = 0; rank < job.ranks; ++rank) infos[rank] = job.rank_info(rank);
    StackEncoder stacks;
    for (std::uint32_t site = 0; site < MadeUpJob::call_sites; ++site) stacks.add(MadeUpJob::stack(site));

    const File file(path, O_WRONLY | O_CREAT | O_TRUNC);
    ProfileWriter writer(file, job.run_info(), infos, stacks.finish());
    for (std::uint32_t communicator = 0; communicator < job.communicators; ++communicator) {
        add_calls(writer, job, communicator);
    }
    writer.finish(0);
}

}  // namespace a2ascope
