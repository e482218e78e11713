#include "tune/tune.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/mpi_job.hpp"
#include "cli/open_profile.hpp"
#include "cli/parsed_option.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "launch/mpi_family.hpp"
#include "measure/amounts.hpp"
#include "tune/explain.hpp"

namespace a2ascope {
namespace {

struct TuneArguments {
    tune::TuneOptions options;
    std::string folder;
    std::optional<std::string> explained_path;
    JobOptions job;
    bool json = false;
};

void explain_rules_file(const std::string& path, bool json) {
    const tune::Explanation explanation = tune::explain_rules(tune::load_rules_file(path));
    if (json) {
        tune::write_json_explanation(std::cout, explanation);
    } else {
        std::cout << tune::text_explanation(explanation, style_of_standard_output());
    }
}

tune::TuneResult tune_with_progress(World& world, const TuneArguments& arguments) {
    void* open = ::dlsym(RTLD_DEFAULT, tune::open_controls_symbol);
    if (open == nullptr) throw Error("a2ascope's libraries are older than the program");
    const std::unique_ptr<tune::Controls> controls(reinterpret_cast<tune::OpenControls*>(open)());
    tune::TuneOptions options = arguments.options;
    options.folder = arguments.folder;
    options.open_profile = [](const std::string& path) { return open_profile(path); };
    ProgressLine progress("Tuning", arguments.job.shows_progress());
    options.on_progress = progress.listener();
    return tune::run_tune(world, *controls, options);
}

int tune_as_rank(World& world, const TuneArguments& arguments) {
    const tune::TuneResult result = tune_with_progress(world, arguments);
    if (world.rank() == 0) {
        TextStyle style = style_of_standard_output();
        style.emphasis = style.emphasis && reaches_terminal(STDOUT_FILENO);
        std::cout << (arguments.json ? tune::json_of_tuning(result)
                                     : tune::text_of_tuning(result, arguments.folder, style));
    }
    return result.signal == 0 ? 0 : 128 + result.signal;
}

}  // namespace

void add_tune_command(CLI::App& app) {
    const auto arguments = std::make_shared<TuneArguments>();
    tune::TuneOptions& options = arguments->options;
    CLI::App& command = add_job_command(app, "tune", "Find the fastest all-to-all algorithms");
    CLI::Option* profile =
        command.add_option("--for", options.profile_path, "Tune for a profile's calls")->type_name("PROFILE");
    const auto parse_seconds = [](const std::string& text) { return parse_duration(text).count(); };
    std::vector<CLI::Option*> of_tuning{
        command.add_option("-o,--output", arguments->folder, "The folder for the settings and the page")
            ->type_name("DIR"),
        profile,
        add_parsed_option(command, "--budget", options.budget_s, parse_seconds, "Take at most S seconds (default: 60)")
            ->type_name("S"),
        command
            .add_option("--ranks", options.rank_counts,
                        "Sizes of communicator, between commas (default: the job's, its half, quarter and eighth)")
            ->type_name("N")
            ->delimiter(',')
            ->check(CLI::Range(2U, max_ranks).description(""))
            ->excludes(profile)};
    for (CLI::Option* option : arguments->job.add_to(command)) of_tuning.push_back(option);
    CLI::Option* explain = command.add_option("--explain", arguments->explained_path,
                                              "Say what an Open MPI rules file does; needs no launcher");
    explain->type_name("FILE");
    for (CLI::Option* option : of_tuning) explain->excludes(option);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.footer(
        "Examples:\n"
        "  mpirun -np 64 a2ascope tune -o tuned && . tuned/env.sh\n"
        "  mpirun -np 160 a2ascope tune --for wrf.a2a --budget 5min -o tuned\n"
        "  a2ascope tune --explain site.rules");
    command.callback([arguments] {
        if (arguments->explained_path) return explain_rules_file(*arguments->explained_path, arguments->json);
        if (arguments->folder.empty()) throw CLI::RequiredError("--output or --explain");
        arguments->options.set_aside = tune::prepare_environment(is_first_rank());
        run_as_rank(arguments->job.mpi, [&](World& world) { return tune_as_rank(world, *arguments); });
    });
}

}  // namespace a2ascope
