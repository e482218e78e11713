#include "measure/bench.hpp"

#include <fmt/core.h>

#include <deque>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "analysis/text.hpp"
#include "convert/matrix_market_reader.hpp"
#include "measure/machine.hpp"
#include "measure/step_candidate.hpp"
#include "measure/together.hpp"
#include "present/quantities.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t default_iterations = 1000;

bool is_there(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
    std::vector<std::string> items;
    for (const std::string& list : lists) {
        std::istringstream in(list);
        for (std::string item; std::getline(in >> std::ws, item, is_there(list) ? '\0' : ',');) {
            if (!item.empty()) items.push_back(item);
        }
    }
    if (items.empty()) throw Error("--pattern is empty; choose from " + pattern_names());
    return items;
}

Step pattern_step(const std::string& text, const HostMap& nodes, const BenchOptions& options) {
    const std::optional<std::string> name = pattern_name(text);
    if (!name && !is_there(text)) {
        throw Error(
            fmt::format("'{}' is neither a file nor one of the patterns: {}", printable(text), pattern_names()));
    }
    const auto rank_count = static_cast<std::uint32_t>(nodes.host_of_rank.size());
    Exchange exchange = name
                            ? named_pattern(*name, nodes, options.pattern)
                            : exchange_of_world(read_matrix_market(text, rank_count, options.pattern.block_bytes).rows);
    scale_blocks(exchange, options.byte_factor);
    return {name.value_or(text),
            {std::make_shared<Exchange>(std::move(exchange))},
            options.iterations.value_or(default_iterations)};
}

Replay replay_of(const std::string& path, std::uint32_t rank_count, const BenchOptions& options) {
    const ProfileFile file = options.open_profile(path);
    const std::uint32_t recorded = file.profile().run.rank_count;
    if (recorded != rank_count) {
        throw Error(
            fmt::format("{} was recorded on {}, and this job has {}; start it as in: mpirun -np {} a2ascope "
                        "bench --replay ...",
                        printable(path), format_count(recorded, "rank"), rank_count, recorded));
    }
    Replay replay = plan_replay(file.profile(), options.replay, options.byte_factor);
    for (Step& step : replay.steps)
        step.calls = scaled(step.calls, static_cast<double>(options.iterations.value_or(1)));
    return replay;
}

/// Also fills in what the result says of the job.
std::vector<Step> plan_steps(const HostMap& hosts, const BenchOptions& options, BenchResult& result) {
    const HostMap groups = options.nodes ? consecutive_nodes(result.rank_count, *options.nodes) : hosts;
    result.host_count = hosts.hosts.size();
    result.nodes = result.host_count > 1 || groups.hosts.size() == 1 ? hosts : groups;
    if (options.replay_path) {
        Replay replay = replay_of(*options.replay_path, result.rank_count, options);
        result.coverage = replay.coverage;
        return std::move(replay.steps);
    }
    std::vector<Step> steps;
    for (const std::string& text : split_at_commas(options.patterns))
        steps.push_back(pattern_step(text, groups, options));
    return steps;
}

/// Gives each rank its parts of rank 0's steps.
std::vector<RankPart> hand_out(World& world, const std::vector<Step>& steps) {
    std::uint64_t count = steps.size();
    world.maximise({&count, 1});
    std::vector<RankPart> parts;
    for (std::size_t step = 0; step < count; ++step) {
        std::vector<std::string> encoded;
        on_first_rank(world, [&] { encoded = split_step(steps[step], world.size()); });
        parts.push_back(decode_rank_part(world.scatter(encoded)));
    }
    return parts;
}

/// Rank 0's policy holds for all. Returns the algorithm's name.
std::string adopt_policy(World& world, const BenchOptions& options) {
    std::vector<std::string> texts;
    on_first_rank(world, [&] {
        const auto policy = options.read_policy ? options.read_policy() : std::nullopt;
        texts.assign(world.size(), policy ? policy->text() : "");
    });
    const auto policy = exchange::Policy::from_text(world.scatter(texts));
    if (!policy) return {};
    world.serve_with(*policy);
    return policy->algorithm.name();
}

/// On rank 0, which may take no part in the step.
std::vector<std::string> gather_servers(World& world, const StepCandidate& candidate) {
    std::string own;
    for (const ServedBy server : candidate.servers()) own += name_of(server) + ' ';
    for (const std::string& text : world.gather(own)) {
        std::istringstream names(text);
        if (!text.empty()) return {std::istream_iterator<std::string>(names), {}};
    }
    return {};
}

}  // namespace

BenchResult run_bench(World& world, const BenchOptions& options) {
    BenchResult result;
    result.library = world.library();
    result.rank_count = world.size();
    result.byte_factor = options.byte_factor;
    result.call_factor = options.replay.call_factor;
    result.algorithm = adopt_policy(world, options);
    const HostMap hosts = gather_hosts(world);
    std::vector<Step> steps;
    on_first_rank(world, [&] { steps = plan_steps(hosts, options, result); });

    const std::vector<RankPart> parts = hand_out(world, steps);
    Workspace workspace(parts);
    require_memory(world, workspace.buffer_bytes());
    together(world, [&] { workspace.allocate(); });
    // Before measuring, since a launcher that was interrupted leaves only a second for the results.
    for (const Step& step : steps) result.steps.push_back({step.name, step.calls, traffic_of(step, result.nodes), {}});

    std::deque<StepCandidate> candidates;
    std::vector<Trial> trials(parts.size());
    for (std::size_t step = 0; step < parts.size(); ++step) {
        trials[step] = {&candidates.emplace_back(world, parts[step], workspace), parts[step].calls};
    }
    Measurements measurements = measure(world, trials, options.engine);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        result.steps[step].times = distribution_of(std::move(measurements.times_ns[step]));
    }
    for (std::size_t step = 0; step < parts.size() && !result.algorithm.empty(); ++step) {
        std::vector<std::string> servers = gather_servers(world, candidates[step]);
        if (world.rank() == 0) result.steps[step].served_by = std::move(servers);
    }
    result.budget_was_spent = measurements.budget_was_spent;
    result.signal = measurements.signal;
    return result;
}

}  // namespace a2ascope
