#include <memory>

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
};

void run(const RunArguments& arguments, std::vector<std::string> command) {
    if (command.empty()) throw Error("run needs an application, as in: mpirun -np 4 a2ascope run ./app");
    LaunchOptions options{std::move(command), arguments.output, arguments.mpi};
    options.precision_ppm = arguments.precision.empty() ? default_precision_ppm : parse_precision(arguments.precision);
    if (!arguments.only.empty()) options.operations = parse_operations(CLI::detail::join(arguments.only));
    options.all_ranks = arguments.all_ranks;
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
        ->type_name("P");
    command->add_option("--mpi", arguments->mpi, "openmpi or mpich (default: the application's, else the launcher's)")
        ->type_name("NAME");
    command->add_flag("--all-ranks", arguments->all_ranks,
                      "Promise that every rank runs under a2ascope; for a folder that the hosts do not share");
    command->footer(
        "The application and its arguments follow the options.\n\n"
        "Example:\n  mpirun -np 4 a2ascope run -o si.a2a gpaw python si.py");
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
