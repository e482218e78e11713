#include <memory>

#include "check/suppressions.hpp"
#include "cli/algorithm_options.hpp"
#include "cli/commands.hpp"
#include "launch/launch.hpp"
#include "model/error.hpp"
#include "store/time_grid.hpp"

namespace a2ascope {
namespace {

struct RunArguments {
    std::string output;
    std::string mpi;
    std::string precision;
    std::vector<std::string> only;
    bool all_ranks = false;
    bool check = false;
    double hang_timeout_s = 30;
    std::vector<std::string> suppress;
    AlgorithmOptions algorithm;
    bool no_record = false;
};

void run(const RunArguments& arguments, std::vector<std::string> command) {
    if (command.empty()) throw Error("run needs an application, as in: mpirun -np 4 a2ascope run ./app");
    LaunchOptions options{std::move(command), arguments.output, arguments.mpi};
    options.precision_ppm = arguments.precision.empty() ? default_precision_ppm : parse_precision(arguments.precision);
    if (!arguments.only.empty()) options.operations = parse_operations(CLI::detail::join(arguments.only));
    options.all_ranks = arguments.all_ranks;
    if (arguments.check) {
        const bool is_in_range = arguments.hang_timeout_s >= 0.001 && arguments.hang_timeout_s <= 1e9;
        if (!is_in_range) throw Error("--hang-timeout takes seconds, from 0.001 to 1000000000");
        options.hang_timeout_ns = static_cast<std::uint64_t>(arguments.hang_timeout_s * 1e9);
        options.suppressions = CLI::detail::join(arguments.suppress);
        check::Suppressions::parse(options.suppressions);  // Refuses a bad list before the application starts.
    }
    if (const auto policy = arguments.algorithm.policy()) options.policy = policy->text();
    options.record = !arguments.no_record;
    launch(options);
}

}  // namespace

void add_run_command(CLI::App& app, const std::vector<std::string>& application) {
    auto* command =
        app.add_subcommand("run", "Run an MPI application, once per rank under its launcher, and record it");
    auto arguments = std::make_shared<RunArguments>();
    command->add_option("-o,--output", arguments->output, "The profile to write (default: APP.a2a); never overwritten")
        ->type_name("PATH");
    command->add_option("--only", arguments->only, "Record only these, as in MPI_Alltoallv,MPI_Bcast or all-to-all")
        ->type_name("OPS")
        ->allow_extra_args(false);
    command
        ->add_option("--precision", arguments->precision, "Of each call's times: exact, or 0.01% to 10% (default: 1%)")
        ->type_name("PERCENT");
    command->add_option("--mpi", arguments->mpi, "openmpi or mpich (default: the application's, else the launcher's)")
        ->type_name("NAME");
    command->add_flag("--all-ranks", arguments->all_ranks,
                      "Promise that every rank runs under a2ascope; for a folder that the hosts do not share");
    auto* check = command->add_flag("--check", arguments->check, "Find wrong use of collectives, and deadlocks");
    command
        ->add_option("--hang-timeout", arguments->hang_timeout_s,
                     "Look for a deadlock after a wait of S seconds (default: 30)")
        ->type_name("S")
        ->needs(check);
    command
        ->add_option("--suppress", arguments->suppress,
                     "Ignore findings: KIND, FILE:LINE or KIND@FILE:LINE, between commas")
        ->type_name("WHAT")
        ->allow_extra_args(false)
        ->needs(check);
    arguments->algorithm.add_to(*command);
    command->add_flag("--no-record", arguments->no_record, "Write no profile; for --algorithm or --check alone");
    // For the help and for completion. It takes no word, since `split_off_application` has removed them.
    command->add_option("APP", "The application; all that follows it is its own")
        ->option_text("APP [ARGS...]")
        ->expected(0);
    command->footer(
        "Examples:\n"
        "  mpirun -np 4 a2ascope run -o si.a2a gpaw python si.py\n"
        "  srun a2ascope run --check --no-record ./app input.txt");
    command->callback([arguments, &application] { run(*arguments, application); });
}

std::vector<std::string> split_off_application(const CLI::App& app, std::vector<std::string>& words) {
    if (words.empty() || words.front() != "run") return {};
    auto word = words.begin() + 1;
    for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
        const CLI::Option* option = app.get_subcommand("run")->get_option_no_throw(*word);
        if (option != nullptr && option->get_items_expected_min() > 0 && word + 1 != words.end()) ++word;
    }
    std::vector<std::string> application(word != words.end() && *word == "--" ? word + 1 : word, words.end());
    words.erase(word, words.end());
    return application;
}

}  // namespace a2ascope
