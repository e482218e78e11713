#pragma once

#include <fcntl.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "convert/output.hpp"

namespace a2ascope {

/// A folder, made if need be, that gains all its new files at `commit` or none. It loses no file of the user's.
class OutputFolder {
public:
    /// `source` is the profile being read.
    OutputFolder(std::filesystem::path path, std::filesystem::path source);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    /// `write(Output&)` fills the file. A file of that name is replaced only if it starts with `own_start`, by which an
    /// earlier export is known; otherwise this throws `Error`.
    template <class Write>
    void add(const std::string& name, Write&& write, std::string_view own_start = {}) {
        Output out(File(claim(name, own_start), O_WRONLY | O_CREAT | O_EXCL));
        write(out);
        out.commit();
    }
    void commit();

private:
    /// Returns where to write it.
    std::filesystem::path claim(const std::string& name, std::string_view own_start);

    HeldSignals held_signals_;
    std::filesystem::path path_;
    std::filesystem::path source_;
    std::filesystem::path drafts_;
    std::vector<std::string> names_;
    bool remove_when_done_ = false;
};

}  // namespace a2ascope
