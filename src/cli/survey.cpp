#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "analysis/text.hpp"
#include "cli/commands.hpp"
#include "cli/mpi_job.hpp"
#include "cli/parsed_option.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "launch/mpi_family.hpp"
#include "measure/amounts.hpp"
#include "survey/run_survey.hpp"
#include "survey/survey_files.hpp"
#include "survey/words.hpp"
#include "view/static_page.hpp"

namespace a2ascope {
namespace {

struct SurveyArguments {
    SurveyOptions options;
    std::vector<std::string> compared;
    JobOptions job;
};

void print_survey_place(const std::string& folder) {
    const std::filesystem::path page = std::filesystem::path(folder) / survey_page_name;
    fmt::print("\nWrote {}\n",
               printable(can_write_pages() ? page.string() : folder + ", with no page, since this build has none"));
}

SurveyOutcome survey_with_progress(World& world, const SurveyArguments& arguments) {
    SurveyOptions options = arguments.options;
    ProgressLine progress("Surveying", arguments.job.shows_progress());
    options.on_progress = [&](double share) { progress.show(share); };
    return run_survey(world, options);
}

int survey_machine(World& world, const SurveyArguments& arguments) {
    const SurveyOutcome outcome = survey_with_progress(world, arguments);
    if (world.rank() == 0) {
        TextStyle style = style_of_standard_output();
        style.emphasis = style.emphasis && reaches_terminal(STDOUT_FILENO);
        fmt::print("{}", text_survey(outcome.survey, style));
        print_survey_place(arguments.options.folder);
    }
    return outcome.signal == 0 ? 0 : 128 + outcome.signal;
}

}  // namespace

void add_survey_command(CLI::App& app) {
    const auto arguments = std::make_shared<SurveyArguments>();
    SurveyOptions& options = arguments->options;
    CLI::App& command = add_job_command(app, "survey", "Measure latency, bandwidth and variability");
    command.add_option("-o,--output", options.folder, "The folder for the page, JSON and CSV")
        ->type_name("DIR")
        ->required();
    std::vector<CLI::Option*> measuring{
        add_parsed_option(command, "--budget", options.budget, parse_duration,
                          "Take no more than S seconds (default: 60)")
            ->type_name("S"),
        command.add_option("--name", options.name, "What the page calls this survey (default: the folder's name)")
            ->type_name("TEXT")};
    std::ranges::copy(arguments->job.add_to(command), std::back_inserter(measuring));
    CLI::Option* compare =
        command.add_option("--compare", arguments->compared, "Lay earlier surveys over each other; needs no launcher");
    for (CLI::Option* option : measuring) compare->type_name("DIR")->excludes(option);
    command.footer(
        "Examples:\n"
        "  mpirun -np 512 a2ascope survey -o before\n"
        "  a2ascope survey --compare before after -o upgrade");
    command.callback([arguments] {
        if (arguments->compared.empty()) {
            run_as_rank(arguments->job.mpi, [&](World& world) { return survey_machine(world, *arguments); });
        } else if (is_first_rank()) {
            write_comparison(arguments->compared, arguments->options.folder);
        }
    });
}

}  // namespace a2ascope
