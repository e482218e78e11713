#include <fcntl.h>
#include <fmt/core.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/open_profile.hpp"
#include "cli/progress.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

void recover(const std::filesystem::path& path) {
    const JournalFolder folder = JournalFolder::of(path);
    if (!std::filesystem::is_directory(folder.path())) {
        throw Error(fmt::format("nothing to recover: there is no folder {}", folder.path().string()));
    }
    if (is_still_running(folder)) {
        throw Error(fmt::format("the job is still running; 'a2ascope report {}' shows it so far", path.string()));
    }
    const File draft(folder.draft(), O_RDWR | O_CREAT | O_TRUNC);
    const bool read_all = merge_folder(folder, draft);
    with_progress("Writing", [&] { draft.sync(); });
    print_message("wrote " + folder.publish_draft().string());
    if (read_all) return with_progress("Removing journals", [&] { folder.remove(); });
    print_message(folder.path().string() + " stays, as not all of it could be read");
}

}  // namespace

void add_recover_command(CLI::App& app) {
    auto* command = app.add_subcommand("recover", "Turn the journals of a job that did not finish into one file");
    auto path = std::make_shared<std::string>();
    command->add_option("PROFILE", *path, "The profile that the job was to write")->required();
    command->footer(
        "Other commands read the journals as they are; this makes a file to keep or copy.\n\n"
        "Example:\n  a2ascope recover app.a2a");
    command->callback([path] { recover(*path); });
}

}  // namespace a2ascope
