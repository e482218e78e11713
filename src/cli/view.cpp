#include <fmt/core.h>
#include <sys/utsname.h>

#include <cstdio>
#include <memory>

#include "cli/commands.hpp"
#include "cli/page_source.hpp"
#include "cli/survey_option.hpp"
#include "view/server.hpp"

namespace a2ascope {
namespace {

struct ViewArguments {
    ProfileOptions profile;
    std::optional<Machine> surveyed;
    std::uint16_t port = 0;
};

void announce(const PageAddress& address) {
    utsname system{};
    ::uname(&system);
    fmt::print("{}\n\nIf your browser is on another machine, first run there:\n", address.url);
    fmt::print("  ssh -N -L {0}:127.0.0.1:{0} {1}\n\nCtrl-C stops the server.\n", address.port, system.nodename);
    std::fflush(stdout);
}

}  // namespace

void add_view_command(CLI::App& app) {
    const auto arguments = std::make_shared<ViewArguments>();
    CLI::App& command = *app.add_subcommand("view", "Serve a profile's heat maps, calls and hosts to your browser");
    const CLI::Option& profile = add_optional_profile(command, arguments->profile);
    command.add_option("--port", arguments->port, "The port on loopback (default: a free one)")
        ->type_name("N")
        ->check(CLI::Range(0, 65535).description(""));
    add_survey_option(command, arguments->surveyed);
    command.footer("Example:\n  a2ascope view app.a2a");
    command.callback([arguments, &profile] {
        if (profile.empty()) {
            GuideViews guide(nullptr, arguments->surveyed.value_or(Machine{}));
            return serve_page([&](const Query& query) { return guide.answer(query); }, arguments->port, announce);
        }
        PageSource source(arguments->profile, arguments->surveyed);
        serve_page([&](const Query& query) { return source.views.answer(query); }, arguments->port, announce);
    });
}

}  // namespace a2ascope
