#include "cli/open_profile.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "analysis/text.hpp"
#include "convert/import/import.hpp"
#include "merge/merge.hpp"
#include "model/error.hpp"
#include "symbols/resolve_stacks.hpp"

namespace a2ascope {

namespace fs = std::filesystem;

void warn_of_missing_data(const Profile& profile) {
    for (const std::string& note : profile.run.notes) fmt::print(stderr, "a2ascope: note: {}\n", printable(note));
    if (!profile.complete()) {
        fmt::print(stderr, "a2ascope: warning: the profile is incomplete; 'a2ascope report' says what is missing\n");
    }
}

bool merge_folder(const JournalFolder& folder, const File& output) {
    Scratch scratch(fs::temp_directory_path());  // The journals' own disk may be full, or not ours to write.
    try {
        const std::vector<std::string> unreadable =
            merge_journals(folder.node_files(), output, resolve_stacks, scratch);
        for (const std::string& cause : unreadable) fmt::print(stderr, "a2ascope: warning: left out: {}\n", cause);
        return unreadable.empty();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot make a profile from {}: {}", folder.path().string(), error.what()));
    }
}

ProfileFile open_profile(const fs::path& path) {
    const JournalFolder folder = JournalFolder::of(path);
    const bool names_journals = folder.profile() != path || !fs::exists(path);
    if (names_journals && fs::is_directory(folder.path())) {
        File merged = File::temporary(fs::temp_directory_path());
        merge_folder(folder, merged);
        return ProfileFile(std::move(merged));
    }
    if (fs::is_directory(path)) {
        File imported = File::temporary(fs::temp_directory_path());
        import_folder(path, imported);
        return ProfileFile(std::move(imported));
    }
    if (fs::exists(path) && !fs::is_regular_file(path)) throw Error(path.string() + " is not a regular file");
    return ProfileFile(File(path, O_RDONLY));
}

}  // namespace a2ascope
