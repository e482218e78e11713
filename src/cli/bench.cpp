#include "measure/bench.hpp"

#include <unistd.h>

#include <iostream>
#include <memory>

#include "cli/algorithm_options.hpp"
#include "cli/commands.hpp"
#include "cli/mpi_job.hpp"
#include "cli/open_profile.hpp"
#include "cli/parsed_option.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "launch/mpi_family.hpp"
#include "measure/amounts.hpp"

namespace a2ascope {
namespace {

struct BenchArguments {
    BenchOptions options;
    AlgorithmOptions algorithm;
    JobOptions job;
    bool json = false;
};

BenchResult bench_with_progress(World& world, const BenchArguments& arguments) {
    BenchOptions options = arguments.options;
    options.open_profile = [](const std::string& path) { return open_profile(path); };
    options.read_policy = [&] { return arguments.algorithm.policy(); };
    ProgressLine progress("Measuring", arguments.job.shows_progress());
    options.engine.on_progress = [&](double share) { progress.show(share); };
    return run_bench(world, options);
}

int bench(World& world, const BenchArguments& arguments) {
    const BenchResult result = bench_with_progress(world, arguments);
    if (world.rank() == 0 && arguments.json) {
        write_json_bench(std::cout, result);
    } else if (world.rank() == 0) {
        TextStyle style = style_of_standard_output();
        style.emphasis = style.emphasis && reaches_terminal(STDOUT_FILENO);
        std::cout << text_bench(result, style);
    }
    return result.signal == 0 ? 0 : 128 + result.signal;
}

CLI::Option* add_count_option(CLI::App& command, const std::string& name, auto& value, std::uint64_t least,
                              std::uint64_t most, const std::string& help) {
    const auto parse = [least, most](const std::string& text) { return parse_count(text, least, most); };
    return add_parsed_option(command, name, value, parse, help)->type_name("N");
}

void add_pattern_options(CLI::App& command, BenchOptions& options) {
    const std::vector<CLI::Option*> added{
        command
            .add_option("--pattern", options.patterns,
                        pattern_names() + ",\nor a Matrix Market file of bytes; several are compared")
            ->type_name("NAME"),
        add_parsed_option(command, "--bytes", options.pattern.block_bytes, parse_bytes,
                          "Of each block, as in 4096, 64K or 1.5MiB (default: 1MiB)")
            ->type_name("B"),
        add_count_option(command, "--peers", options.pattern.peers, 1, max_ranks,
                         "Receivers of each rank in random-sparse (default: ranks / 4, from 1 to 8)"),
        add_count_option(command, "--seed", options.pattern.seed, 0, UINT64_MAX, "Of random-sparse (default: 1)")};
    for (CLI::Option* option : added) option->group("Patterns");
}

void add_replay_options(CLI::App& command, BenchOptions& options) {
    CLI::Option* replay = command.add_option("--replay", options.replay_path, "Call a profile's patterns as it did");
    replay->type_name("PROFILE")->group("Replay")->excludes("--pattern")->excludes("--bytes");
    const std::vector<CLI::Option*> added{
        add_parsed_option(command, "--scale-calls", options.replay.call_factor, parse_factor,
                          "Multiply every weight, as in 0.1, 10% or 1/10")
            ->type_name("F"),
        add_count_option(command, "--top", options.replay.max_patterns, 1, 10'000,
                         "Replay the N patterns that move the most bytes (default: 1000)"),
        add_parsed_option(command, "--op", options.replay.operations, parse_operations,
                          "Keep only this operation's calls; several go between commas")
            ->type_name("MPI_NAME"),
        command.add_flag_callback(
            "--no-point-to-point", [&options] { options.replay.point_to_point = false; },
            "Leave out the profile's point-to-point messages")};
    for (CLI::Option* option : added) option->group("Replay")->needs(replay);
}

}  // namespace

void add_bench_command(CLI::App& app) {
    const auto arguments = std::make_shared<BenchArguments>();
    BenchOptions& options = arguments->options;
    CLI::App& command = add_job_command(app, "bench", "Time all-to-all patterns");
    add_pattern_options(command, options);
    add_replay_options(command, options);
    add_count_option(command, "--nodes", options.nodes, 1, max_ranks,
                     "Make patterns for K groups of consecutive ranks (default: for the hosts)")
        ->type_name("K");
    add_count_option(command, "--iterations", options.iterations, 1, 100'000'000,
                     "Timed calls of each pattern (default: 1000), or passes of a replay (1)");
    add_count_option(command, "--warm-up", options.engine.warm_up_calls, 0, 10'000,
                     "Calls of each pattern before those, neither timed nor recorded (default: 2)");
    add_parsed_option(command, "--scale-bytes", options.byte_factor, parse_factor,
                      "Multiply every block, as in 0.001, 0.1% or 1/1000")
        ->type_name("F");
    add_parsed_option(command, "--budget", options.engine.budget, parse_duration,
                      "Stop after S seconds and print what there is")
        ->type_name("S");
    arguments->algorithm.add_to(command);
    command.add_flag("--json", arguments->json, "Print JSON");
    arguments->job.add_to(command);
    command.footer(
        "Examples:\n"
        "  mpirun -np 16 a2ascope bench --pattern unbalanced,balanced --nodes 4 --bytes 64K\n"
        "  mpirun -np 160 a2ascope bench --replay wrf.a2a --scale-bytes 1% --budget 60");
    command.callback([arguments] {
        if (arguments->options.patterns.empty() && !arguments->options.replay_path) {
            throw CLI::RequiredError("--pattern or --replay");
        }
        run_as_rank(arguments->job.mpi, [&](World& world) { return bench(world, *arguments); });
    });
}

}  // namespace a2ascope
