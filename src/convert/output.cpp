#include "convert/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "journal/journal_folder.hpp"
#include "store/section.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_digits = 20;

/// With links followed as far as it exists.
fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    if (error) return path;
    return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// The descriptor that `path` names, as /dev/stderr and /dev/fd/3 do, or the standard stream whose file it is.
std::optional<int> descriptor_at(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    fs::path step = fs::absolute(path);
    for (int links = 0; links < most_links && !error; ++links) {
        const std::string name = step.filename().string();
        int descriptor = -1;
        if (real_path(step.parent_path()) == real_path("/proc/self/fd") &&
            std::from_chars(name.data(), name.data() + name.size(), descriptor).ptr == name.data() + name.size()) {
            return descriptor;
        }
        step = step.parent_path() / fs::read_symlink(step, error);
    }
    struct stat target = {};
    if (::stat(path.c_str(), &target) != 0 || !S_ISREG(target.st_mode)) return std::nullopt;
    for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat stream = {};
        if (::fstat(descriptor, &stream) == 0 && stream.st_dev == target.st_dev && stream.st_ino == target.st_ino) {
            return descriptor;
        }
    }
    return std::nullopt;
}

/// By its name too, which covers a damaged one and one of a later release. A job that stopped has only its journals,
/// which anything of the profile's name would hide.
bool is_profile(const fs::path& path) try {
    std::error_code missing;
    if (!fs::exists(path, missing)) return !JournalFolder(path).node_files().empty();
    if (!fs::is_regular_file(path, missing)) return false;
    return path.extension() == ".a2a" || read_profile_header(File(path, O_RDONLY)) > 0;
} catch (const Error&) {
    return false;
}

void refuse_to_harm_source(const fs::path& path, const fs::path& source) {
    if (source.empty()) return;
    // By name too: a job that did not reach its end has a folder of journals, and no file yet.
    std::error_code missing;
    const fs::path real = real_path(path);
    const JournalFolder journals = JournalFolder::of(source);
    for (const fs::path& kept : {source, journals.profile(), journals.path()}) {
        if (fs::equivalent(path, kept, missing) || is_within(real, real_path(kept))) {
            throw Error(
                "will not write " + path.string() +
                (fs::is_directory(kept, missing) ? " into the profile's own folder" : " over the profile itself"));
        }
    }
}

}  // namespace

void refuse_to_replace(const fs::path& path, const fs::path& source, OtherProfile other) {
    if (path.empty()) throw Error("the output's name is empty");
    refuse_to_harm_source(path, source);
    if (other == OtherProfile::keep && (is_profile(path) || is_profile(real_path(path)))) {
        throw Error("will not write over the profile " + path.string() + "; choose another name");
    }
}

void take_over_permissions(const fs::path& draft, const fs::path& earlier) {
    std::error_code ignored;
    const fs::file_status status = fs::status(earlier, ignored);
    if (fs::exists(status)) fs::permissions(draft, status.permissions() & fs::perms::all, ignored);
}

Output::Output(const fs::path& path, const fs::path& source, OtherProfile other) : path_(path) {
    if (path == "-" || path == "/dev/stdout") {
        path_ = "standard output";
        stream_ = stdout;
        return;
    }
    refuse_to_replace(path, source, other);

    // Opening it by name would replace the file that the shell is appending to.
    if (const std::optional<int> descriptor = descriptor_at(path)) {
        const int copy = ::fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
        stream_ = copy < 0 ? nullptr : ::fdopen(copy, "w");
        if (stream_ != nullptr) return;
        if (copy < 0) throw_file_error("write", path);
        ::close(copy);
        throw Error("cannot write " + path.string() + ": it is open only for reading");
    }

    std::error_code missing;
    const fs::file_status status = fs::status(path, missing);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        stream_ = std::fopen(path.c_str(), "we");
        if (stream_ == nullptr) throw_file_error("write", path);
        return;
    }
    // `real_path` would make a file's name of "results/" or "missing/../name", which the system refuses.
    if (::access((fs::absolute(path).parent_path() / ".").c_str(), X_OK) != 0) throw_file_error("write", path);
    // Beside the file that a link leads to, so that renaming replaces that file and stays on its file system.
    const fs::path real = real_path(path);
    if (::access((fs::exists(status) ? real : real.parent_path()).c_str(), W_OK) != 0) throw_file_error("write", path);
    path_ = real;
    held_signals_.emplace();
    draft_.emplace(real.string() + ".part" + std::to_string(::getpid()), O_WRONLY | O_CREAT | O_EXCL);
    take_over_permissions(draft_->path(), real);
}

Output::~Output() {
    if (draft_) ::unlink(draft_->path().c_str());
    if (stream_ != nullptr && stream_ != stdout) std::fclose(stream_);
}

void Output::number(std::uint64_t value) {
    char* const start = buffer_.room(max_digits);
    buffer_.commit(std::to_chars(start, start + max_digits, value).ptr);
    flush_if_full();
}

void Output::fixed_point(std::uint64_t units, unsigned decimals) {
    char* const start = buffer_.room(max_digits + decimals + 2);
    char* end = std::to_chars(start, start + max_digits, units).ptr;
    if (const auto digits = static_cast<unsigned>(end - start); digits <= decimals) {
        end = start + decimals + 1;
        std::fill(start, std::copy_backward(start, start + digits, end), '0');
    }
    std::copy_backward(end - decimals, end, end + 1);
    *(end - decimals) = '.';
    buffer_.commit(end + 1);
    flush_if_full();
}

void Output::flush() {
    const std::string_view bytes = buffer_.view();
    if (bytes.empty()) return;
    if (draft_) {
        HeldSignals::throw_if_any();
        draft_->write_at(written_bytes_, bytes);
    } else if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size() || std::fflush(stream_) != 0) {
        throw_file_error("write", path_);
    }
    written_bytes_ += bytes.size();
    buffer_.clear();
}

void Output::commit() {
    flush();
    if (!draft_) return;
    // Network file systems report a full disk no earlier than at a close.
    if (::close(::dup(draft_->descriptor())) != 0) throw_file_error("write", draft_->path());
    if (!path_.empty() && std::rename(draft_->path().c_str(), path_.c_str()) != 0) throw_file_error("write", path_);
    draft_.reset();
}

}  // namespace a2ascope
