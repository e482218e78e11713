#include "cli/open_profile.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "analysis/text.hpp"
#include "cli/progress.hpp"
#include "convert/import/import.hpp"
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

bool merge_folder(const JournalFolder& folder, const File& output) {
    Scratch scratch(fs::temp_directory_path());  // The journals' own disk may be full, or not ours to write.
    ProgressLine progress("Merging journals");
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

ProfileFile open_profile(const fs::path& path) {
    File file = file_of_profile(path);
    ProgressLine progress("Reading the profile");
    return ProfileFile(std::move(file), progress.listener());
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
