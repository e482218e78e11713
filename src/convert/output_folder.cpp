#include "convert/output_folder.hpp"

#include <unistd.h>

#include <string>

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

/// Returns whether it is new.
bool make_folder(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return false;
    const bool is_new = fs::create_directory(path, error);
    if (error) throw Error("cannot make the folder " + path.string() + ": " + error.message());
    return is_new;
}

std::string first_kilobyte(const fs::path& path) {
    std::string start(1024, '\0');
    start.resize(File(path, O_RDONLY).read_at(0, start));
    return start;
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, fs::path source)
    : path_(std::move(path)), source_(std::move(source)), drafts_(path_ / (".part" + std::to_string(::getpid()))) {
    if (path_ == "-") throw Error("this format is a folder of several files, and cannot go to standard output");
    refuse_to_replace(path_, source_);
    fs::path start;
    for (const fs::path& part : path_) {
        if (make_folder(start /= part)) new_folders_.insert(new_folders_.begin(), start);
    }
    if (!make_folder(drafts_)) throw Error(drafts_.string() + " is in the way");
}

OutputFolder::~OutputFolder() {
    std::error_code ignored;
    fs::remove_all(drafts_, ignored);
    for (const fs::path& folder : new_folders_) fs::remove(folder, ignored);
}

fs::path OutputFolder::claim(const std::string& name, const IsOwn& is_own) {
    const fs::path target = path_ / name;
    if (fs::exists(fs::symlink_status(target))) {
        refuse_to_replace(target, source_);
        if (!fs::is_regular_file(target) || !is_own(first_kilobyte(target))) {
            throw Error("will not replace " + target.string() + "; remove it, or choose another folder");
        }
    }
    names_.push_back(name);
    return drafts_ / name;
}

void OutputFolder::commit() {
    for (const std::string& name : names_) {
        const fs::path target = path_ / name;
        take_over_permissions(drafts_ / name, target);
        if (std::rename((drafts_ / name).c_str(), target.c_str()) != 0) throw_file_error("write", target);
    }
    new_folders_.clear();
}

}  // namespace a2ascope
