#include "cli/open_profile.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "analysis/text.hpp"
#include "cli/progress.hpp"
#include "convert/import/import.hpp"
#include "journal/journal_writer.hpp"
#include "merge/merge.hpp"
#include "model/error.hpp"
#include "symbols/resolve_stacks.hpp"

namespace a2ascope {

namespace fs = std::filesystem;

void warn_of_missing_data(const Profile& profile) {
    for (const std::string& note : profile.run.notes) print_message("note: " + printable(note));
    if (!profile.complete()) {
        print_message("warning: the profile is incomplete; 'a2ascope report' says what is missing");
    }
}

bool is_still_running(const JournalFolder& folder) {
    return std::ranges::any_of(folder.node_files(), [](const fs::path& file) {
        return ::access(file.c_str(), R_OK) == 0 && is_being_written(file);
    });
}

bool merge_folder(const JournalFolder& folder, const File& output) {
    Scratch scratch(fs::temp_directory_path());  // The journals' own disk may be full, or not ours to write.
    ProgressLine progress("Merging journals");
    if (is_still_running(folder)) print_message("note: the job is still running; this is what it has recorded so far");
    try {
        const std::vector<std::string> unreadable =
            merge_journals(folder.node_files(), output, resolve_stacks, scratch, progress.listener());
        for (const std::string& cause : unreadable) print_message("warning: left out: " + cause);
        return unreadable.empty();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot make a profile from {}: {}", folder.path().string(), error.what()));
    }
}

namespace {

File file_of_profile(const fs::path& path) {
    const JournalFolder folder = JournalFolder::of(path);
    const bool names_journals = folder.profile() != path || !fs::exists(path);
    if (names_journals && fs::is_directory(folder.path())) {
        File merged = File::temporary(fs::temp_directory_path());
        merge_folder(folder, merged);
        return merged;
    }
    if (fs::is_directory(path)) {
        const ProgressLine progress("Importing");
        File imported = File::temporary(fs::temp_directory_path());
        import_folder(path, imported);
        return imported;
    }
    if (fs::exists(path) && !fs::is_regular_file(path)) throw Error(path.string() + " is not a regular file");
    return {path, O_RDONLY};
}

}  // namespace

ProfileFile open_profile(const fs::path& path) try {
    File file = file_of_profile(path);
    ProgressLine progress("Reading the profile");
    return ProfileFile(std::move(file), progress.listener());
} catch (const Error& error) {
    const JournalFolder meant(path.string() + ".a2a");  // People type the application's name.
    if (::access(meant.profile().c_str(), F_OK) != 0 && ::access(meant.path().c_str(), F_OK) != 0) throw;
    throw Error(fmt::format("{}; did you mean {}?", error.what(), meant.profile().string()));
}

Summary summarise(const ProfileFile& file, const OperationSet& operations) {
    return with_progress("Analysing", [&] { return Summary(file.profile(), operations); });
}

BlockSource calls_of(const ProfileFile& file) {
    return [&file](const auto& visit) {
        ProgressLine progress("Reading calls");
        file.for_each_block(visit, progress.listener());
    };
}

}  // namespace a2ascope
