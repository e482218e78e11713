#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/parsed_option.hpp"
#include "cli/profile_options.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "convert/output.hpp"
#include "launch/program_file.hpp"
#include "measure/amounts.hpp"
#include "model/environment_variable.hpp"
#include "placement/show/show.hpp"
#include "survey/surveyed_machine.hpp"

namespace a2ascope {
namespace {

struct PlaceArguments {
    ProfileOptions profile;
    PlanOptions plan;
    std::optional<std::string> host_file;
    std::optional<std::string> output;
    std::string launcher;
    std::size_t top = 16;
    bool recorded_hosts = false;
    bool no_point_to_point = false;
    bool json = false;

    bool writes_to_standard_output() const {
        if (output == "-" || output == "/dev/stdout" || output == "/dev/fd/1" || output == "/proc/self/fd/1")
            return true;
        std::error_code missing;
        return output && std::filesystem::is_regular_file(*output, missing) &&
               std::filesystem::equivalent(*output, "/dev/stdout", missing);
    }
};

/// Before the search, which can take a minute.
void check_placement_output(const PlaceArguments& arguments) {
    if (!arguments.output) return;
    if (arguments.writes_to_standard_output()) {
        if (arguments.json) throw Error("--json and the placement file cannot both go to standard output");
        return;
    }
    refuse_to_replace(*arguments.output, arguments.profile.path);
    std::error_code missing;
    if (arguments.host_file && std::filesystem::equivalent(*arguments.output, *arguments.host_file, missing)) {
        throw Error("will not write " + *arguments.output + " over the host file");
    }
    const std::filesystem::path folder = std::filesystem::absolute(*arguments.output).parent_path();
    if (::access(folder.c_str(), X_OK) != 0) throw_file_error("write", *arguments.output);
}

std::optional<Allocation> chosen_allocation(const PlaceArguments& arguments) {
    if (arguments.host_file) return read_host_file(*arguments.host_file);
    return arguments.recorded_hosts ? std::nullopt : slurm_allocation(environment_variable);
}

PlacementPlan search_for_plan(const PlaceArguments& arguments, const Profile& profile) {
    ProgressLine progress("Placing ranks");
    PlanOptions options = arguments.plan;
    options.traffic = {arguments.profile.operations(), !arguments.no_point_to_point};
    options.search.on_progress = progress.listener();
    return plan_placement(profile, chosen_allocation(arguments), options);
}

Launch write_launch_file(const PlaceArguments& arguments, const PlacementPlan& plan, const RunInfo& run) {
    std::error_code missing;
    const std::filesystem::path mpirun = std::filesystem::canonical(find_program("mpirun").value_or(""), missing);
    const Launcher launcher = choose_launcher(arguments.launcher, run.mpi_library, environment_variable, mpirun);
    const std::string& path = arguments.output.value();
    // Such a name would mean another file to the launcher.
    const bool is_descriptor = arguments.writes_to_standard_output() || path == "/dev/stderr" ||
                               path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
    Launch launch = prepare_launch(plan, run, launcher, is_descriptor ? "FILE" : path);
    Output out(path, arguments.profile.path);
    out.text(launch.contents);
    out.commit();
    return launch;
}

void place_profile(const PlaceArguments& arguments) {
    check_placement_output(arguments);
    const ProfileFile file = open_profile(arguments.profile.path);
    const PlacementPlan plan = search_for_plan(arguments, file.profile());
    std::optional<Launch> launch;
    if (arguments.output) launch = write_launch_file(arguments, plan, file.profile().run);
    if (arguments.json) {
        write_json_plan(std::cout, plan, launch);
    } else if (arguments.writes_to_standard_output()) {
        std::cerr << text_plan(plan, launch, arguments.top);
    } else {
        std::cout << text_plan(plan, launch, arguments.top, style_of_standard_output());
    }
}

/// An option whose word, in any case, picks one of `choices`.
template <class Target, class Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Target& target,
                        const std::map<std::string, Choice>& choices, const std::string& help) {
    const auto set = [&target, choices](const std::string& word) { target = choices.at(word); };
    return command.add_option_function<std::string>(name, set, help)
        ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void add_host_options(CLI::App& command, PlaceArguments& arguments) {
    BindingChoice& binding = arguments.plan.binding;
    CLI::Option* host_file =
        command
            .add_option("--hostfile", arguments.host_file,
                        "The hosts to use, as 'name slots=N' or 'name:N' (default: this Slurm job's, or the recorded)")
            ->type_name("FILE");
    command.add_flag("--recorded-hosts", arguments.recorded_hosts, "Use the recorded hosts, even in a Slurm job")
        ->excludes(host_file);
    command.add_option("--cores-per-rank", binding.cores_per_rank, "Give each rank N cores (default: as recorded)")
        ->type_name("N")
        ->check(counting_number())
        ->check(CLI::Range(1, 65536).description(""));
    command.add_option("--sockets", binding.sockets, "Each node has N sockets (default: as recorded)")
        ->type_name("N")
        ->check(counting_number())
        ->check(CLI::Range(1, 256).description(""));
    const std::map<std::string, BindTo> levels{
        {"core", BindTo::core}, {"socket", BindTo::socket}, {"none", BindTo::none}};
    add_choice(command, "--bind", binding.level, levels, "What to bind each rank to (default: as recorded)")
        ->type_name("WHAT");
}

void add_search_options(CLI::App& command, PlaceArguments& arguments) {
    const std::map<std::string, Objective> objectives{{"bottleneck", Objective::bottleneck},
                                                      {"balance", Objective::balance},
                                                      {"side-by-side", Objective::side_by_side}};
    add_choice(command, "--objective", arguments.plan.search.objective, objectives,
               "bottleneck: the fewest bytes through each call's busiest node (default); balance: even totals first; "
               "side-by-side: as if calls on small communicators all ran at once")
        ->type_name("GOAL");
    add_parsed_option(command, "--budget", arguments.plan.search.budget, parse_duration,
                      "Search for S seconds, in place of a fixed number of steps")
        ->type_name("S");
    command.add_flag("--no-point-to-point", arguments.no_point_to_point, "Leave point-to-point traffic out");
}

}  // namespace

void add_place_command(CLI::App& app) {
    const auto arguments = std::make_shared<PlaceArguments>();
    CLI::App& command = *app.add_subcommand("place", "Find a rank placement in which no node is the bottleneck");
    arguments->profile.add_to(command);
    command.add_option("-o,--output", arguments->output, "The launcher's file to write; - is standard output")
        ->type_name("FILE");
    command
        .add_option("--launcher", arguments->launcher,
                    "Whose file to write (default: that of the profile's MPI library)")
        ->transform(CLI::IsMember(launcher_words(), CLI::ignore_case))
        ->type_name("NAME");
    add_host_options(command, *arguments);
    add_search_options(command, *arguments);
    const auto use_survey = [arguments](const std::string& path) {
        arguments->plan.link_bytes_per_s = surveyed_machine(path).link_bytes_per_s;
    };
    command.add_option_function<std::string>("--survey", use_survey, "Predict times from this survey's bandwidth")
        ->type_name("DIR");
    command.add_flag("--json", arguments->json, "Print JSON, with every host and each rank's place");
    command.add_option("--top", arguments->top, "List the N busiest hosts (default: 16)")
        ->type_name("N")
        ->check(counting_number());
    command.footer(
        "Examples:\n"
        "  a2ascope place app.a2a -o ranks.txt\n"
        "  a2ascope place app.a2a --hostfile hosts --launcher slurm -o ranks.txt");
    command.callback([arguments] { place_profile(*arguments); });
}

}  // namespace a2ascope
