#include "journal/journal_folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "journal/node_journal.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

constexpr const char* folder_suffix = ".journal";
// These are symbolic links, whose text is their value: one is made whole or not at all, and takes no disk block.
constexpr const char* job_link = "job";
constexpr const char* turnout_link = "turnout";
constexpr const char* note_suffix = ".note";

fs::path numbered(const fs::path& wanted, unsigned number) {
    if (number == 0) return wanted;
    std::string name = wanted.stem();
    name += '.' + std::to_string(number) + wanted.extension().string();
    return wanted.parent_path() / name;
}

bool taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

std::string link_text(const fs::path& link) {
    std::error_code ignored;
    return fs::read_symlink(link, ignored);
}

/// For a link that another host may just have made. Opening the folder makes an NFS client forget that it was missing.
std::string fresh_link_text(const fs::path& link) {
    if (DIR* folder = ::opendir(link.parent_path().c_str())) ::closedir(folder);
    return link_text(link);
}

/// Sorted; none if the folder cannot be read.
std::vector<fs::path> entries_ending(const fs::path& folder, const char* extension) {
    std::vector<fs::path> paths;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::end(entry); entry.increment(failure)) {
        if (entry->path().extension() == extension) paths.push_back(entry->path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

/// A launcher's id can come again, as in a fresh container. The roll call tells an earlier job's folder from this
/// one's: it was taken before this rank started, or found everyone present though this rank is only now arriving.
bool is_of_earlier_job(const JournalFolder& folder, std::uint64_t started_unix_ns) {
    struct stat status {};
    if (::lstat((folder.path() / turnout_link).c_str(), &status) != 0) return false;
    const auto taken_unix_ns =
        static_cast<std::uint64_t>(status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec);
    return taken_unix_ns < started_unix_ns || folder.turnout() == Turnout::everyone;
}

}  // namespace

JournalFolder JournalFolder::claim(const fs::path& wanted, const std::string& job, std::uint64_t started_unix_ns) {
    for (unsigned number = 0;; ++number) {
        JournalFolder folder(numbered(wanted, number));
        const fs::path link = folder.path() / job_link;
        if (is_of_earlier_job(folder, started_unix_ns)) continue;
        if (link_text(link) == job) return folder;
        if (taken(folder.profile())) continue;
        const bool made = ::mkdir(folder.path().c_str(), 0777) == 0;
        if (!made && errno != EEXIST) throw_file_error("create", folder.path());
        // Journals without a link are a copy of an earlier job's. The link is made first, so look at it second.
        if (!made && !folder.node_files().empty() && link_text(link) != job) continue;
        if (::symlink(job.c_str(), link.c_str()) != 0 && errno != EEXIST) {
            const bool another_users = errno == EACCES && !made;
            if (errno == ENOENT || errno == ENOTDIR || another_users) continue;
            const int cause = errno;
            if (made) ::rmdir(folder.path().c_str());
            errno = cause;
            throw_file_error("create", link);
        }
        if (link_text(link) == job) return folder;
    }
}

std::optional<JournalFolder> JournalFolder::find(const fs::path& parent, const std::string& job,
                                                 std::uint64_t started_unix_ns) {
    for (const fs::path& path : entries_ending(parent, folder_suffix)) {
        if (link_text(path / job_link) == job && !is_of_earlier_job(of(path), started_unix_ns)) return of(path);
    }
    return std::nullopt;
}

JournalFolder JournalFolder::of(const fs::path& profile_or_folder) {
    fs::path path = profile_or_folder.has_filename() ? profile_or_folder : profile_or_folder.parent_path();
    if (path.extension() == folder_suffix && fs::is_directory(path)) path.replace_extension();
    return JournalFolder(path);
}

fs::path JournalFolder::path() const {
    return fs::path(profile_) += folder_suffix;
}

std::vector<fs::path> JournalFolder::node_files() const {
    return entries_ending(path(), ".node");
}

std::uint64_t JournalFolder::count_ranks() const {
    std::uint64_t count = 0;
    for (const fs::path& file : node_files()) count += read_node_header(File(file, O_RDONLY)).ranks_present;
    return count;
}

Turnout JournalFolder::turnout() const {
    const std::string text = fresh_link_text(path() / turnout_link);
    if (text.empty()) return Turnout::unknown;
    return text == "everyone" ? Turnout::everyone : Turnout::some;
}

Turnout JournalFolder::propose(Turnout turnout) const {
    const bool stands =
        ::symlink(turnout == Turnout::everyone ? "everyone" : "some", (path() / turnout_link).c_str()) == 0;
    return stands ? turnout : this->turnout();
}

JournalFolder::Note JournalFolder::leave_note(const std::string& name, const std::string& text) const {
    if (::symlink(text.c_str(), (path() / (name + note_suffix)).c_str()) == 0) return Note::mine;
    return errno == EEXIST ? Note::taken : Note::unknown;
}

std::string JournalFolder::note(const std::string& name) const {
    return fresh_link_text(path() / (name + note_suffix));
}

fs::path JournalFolder::publish_draft() const {
    for (unsigned number = 0;; ++number) {
        const JournalFolder target(numbered(profile_, number));
        const char* name = target.profile().c_str();
        if (taken(target.profile()) || (number > 0 && taken(target.path()))) continue;
        if (::renameat2(AT_FDCWD, draft().c_str(), AT_FDCWD, name, RENAME_NOREPLACE) == 0) return name;
        if (errno == EEXIST) continue;
        if (std::rename(draft().c_str(), name) == 0) return name;  // NFS and Lustre lack RENAME_NOREPLACE.
        throw_file_error("create", name);
    }
}

void JournalFolder::remove() const {
    for (const fs::path& file : node_files()) ::unlink(file.c_str());
    ::unlink(draft().c_str());
    for (const fs::path& note : entries_ending(path(), note_suffix)) ::unlink(note.c_str());
    for (const char* link : {turnout_link, job_link}) ::unlink((path() / link).c_str());
    ::rmdir(path().c_str());
}

}  // namespace a2ascope
