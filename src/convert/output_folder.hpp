#pragma once

#include <fcntl.h>

#include <filesystem>
#include <functional>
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

    /// Knows a file that a2ascope wrote earlier by its first kilobyte.
    using IsOwn = std::function<bool(std::string_view start)>;

    /// `write(Output&)` fills the file. One of that name is replaced only if it `is_own`; otherwise this throws
    /// `Error`.
    template <class Write>
    void add(const std::string& name, Write&& write, const IsOwn& is_own) {
        Output out(File(claim(name, is_own), O_WRONLY | O_CREAT | O_EXCL));
        write(out);
        out.commit();
    }
    /// For a file that always begins with `own_start`. Without one, nothing is replaced.
    template <class Write>
    void add(const std::string& name, Write&& write, std::string_view own_start = {}) {
        add(name, write, [&](std::string_view start) { return !own_start.empty() && start.starts_with(own_start); });
    }
    void commit();

private:
    /// Returns where to write it.
    std::filesystem::path claim(const std::string& name, const IsOwn& is_own);

    HeldSignals held_signals_;
    std::filesystem::path path_;
    std::filesystem::path source_;
    std::filesystem::path drafts_;
    std::vector<std::string> names_;
    std::vector<std::filesystem::path> new_folders_;  // Innermost first. They go again without a `commit`.
};

}  // namespace a2ascope
