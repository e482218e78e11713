#include "convert/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

/// With links followed as far as it exists.
fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    return error ? path : real;
}

}  // namespace

void refuse_to_replace(const fs::path& path, const fs::path& source) {
    if (path.empty()) throw Error("the output's name is empty");
    // By name too: a job that did not reach its end has a folder of journals, and no file yet.
    std::error_code missing;
    const fs::path real = real_path(path);
    if (fs::equivalent(path, source, missing) || real == real_path(source) || real.parent_path() == real_path(source)) {
        throw Error("will not write " + path.string() + " over the profile itself");
    }
}

Output::Output(const fs::path& path, const fs::path& source) : path_(path) {
    // Following /dev/stdout would replace the file that the shell is appending to.
    if (path == "-" || path == "/dev/stdout") {
        path_ = "standard output";
        stream_ = stdout;
        return;
    }
    refuse_to_replace(path, source);

    std::error_code missing;
    const fs::file_status status = fs::status(path, missing);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        stream_ = std::fopen(path.c_str(), "we");
        if (stream_ == nullptr) throw_file_error("write", path);
        return;
    }
    // Beside the file that a link leads to, so that renaming replaces that file and stays on its file system.
    const fs::path real = real_path(path);
    if (::access((fs::exists(status) ? real : real.parent_path()).c_str(), W_OK) != 0) throw_file_error("write", path);
    path_ = real;
    draft_.emplace(real.string() + ".part" + std::to_string(::getpid()), O_WRONLY | O_CREAT | O_EXCL);
}

Output::~Output() {
    if (draft_) ::unlink(draft_->path().c_str());
    if (stream_ != nullptr && stream_ != stdout) std::fclose(stream_);
}

void Output::number(std::uint64_t value) {
    constexpr std::size_t max_digits = 20;
    char* const start = buffer_.room(max_digits);
    buffer_.commit(std::to_chars(start, start + max_digits, value).ptr);
    flush_if_full();
}

void Output::flush() {
    const std::string_view bytes = buffer_.view();
    if (bytes.empty()) return;
    if (draft_) {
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
    draft_->sync();  // Network file systems report a full disk no earlier.
    if (std::rename(draft_->path().c_str(), path_.c_str()) != 0) throw_file_error("write", path_);
    draft_.reset();
}

}  // namespace a2ascope
