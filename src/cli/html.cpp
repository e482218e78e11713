#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "cli/commands.hpp"
#include "cli/page_source.hpp"
#include "cli/progress.hpp"
#include "cli/survey_option.hpp"
#include "convert/output.hpp"
#include "view/offline.hpp"

namespace a2ascope {
namespace {

// Browsers cannot hold a string of much more than this.
constexpr std::uint64_t largest_page_bytes = 500'000'000;

struct HtmlArguments {
    ProfileOptions profile;
    std::optional<Machine> surveyed;
    std::string output;
    std::uint64_t max_bytes = 8'000'000;
};

OfflinePage page_of_profile(const HtmlArguments& arguments) {
    PageSource source(arguments.profile, arguments.surveyed);
    refuse_to_replace(arguments.output, arguments.profile.path);
    ProgressLine progress("Making the page");
    return offline_page(source.views, arguments.max_bytes, progress.listener());
}

void write_html(const HtmlArguments& arguments, bool has_profile) {
    if (arguments.max_bytes > largest_page_bytes)
        throw Error("--max-size is at most 500MB; 'a2ascope view' has no limit");
    if (!has_profile && std::filesystem::path(arguments.output).extension() == ".a2a") {
        throw Error(fmt::format("will not write a page over {0}; for its page, run: a2ascope html {0} -o FILE",
                                arguments.output));
    }
    const OfflinePage page = has_profile ? page_of_profile(arguments)
                                         : offline_guide(arguments.surveyed.value_or(Machine{}), arguments.max_bytes);
    Output out(arguments.output, arguments.profile.path);
    out.text(page.html);
    out.commit();
    if (page.left_out.empty()) return;
    fmt::print(stderr, "a2ascope: note: to keep the page small, this is left out ('a2ascope view' shows all):\n");
    for (const std::string& sentence : page.left_out) fmt::print(stderr, "  {}\n", sentence);
}

}  // namespace

void add_html_command(CLI::App& app) {
    const auto arguments = std::make_shared<HtmlArguments>();
    CLI::App& command = *app.add_subcommand("html", "Write the page of 'view' as one file that needs no server");
    const CLI::Option& profile = add_optional_profile(command, arguments->profile);
    command.add_option("-o,--output", arguments->output, "The file to write; - is standard output")
        ->type_name("FILE")
        ->required();
    command.add_option("--max-size", arguments->max_bytes, "Leave out detail to stay within this (default: 8MB)")
        ->transform(CLI::AsSizeValue(true).description(""))
        ->type_name("SIZE");
    add_survey_option(command, arguments->surveyed);
    command.footer("Example:\n  a2ascope html app.a2a -o app.html");
    command.callback([arguments, &profile] { write_html(*arguments, !profile.empty()); });
}

}  // namespace a2ascope
