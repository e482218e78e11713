#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "journal/node_format.hpp"

namespace a2ascope {

/// `P.journal`, where the job that will write the profile P keeps its journals. Ranks agree through it without
/// sending a message, using only operations that are atomic on network file systems too.
class JournalFolder {
public:
    explicit JournalFolder(std::filesystem::path profile) : profile_(std::move(profile)) {}

    /// Takes the first of `wanted`, NAME.1.a2a, NAME.2.a2a, … that neither exists nor belongs to another job. All
    /// ranks that pass the same `job` get the same one.
    static JournalFolder claim(const std::filesystem::path& wanted, const std::string& job,
                               std::uint64_t started_unix_ns);
    /// The folder in `parent` that a rank of `job` has claimed, if any.
    static std::optional<JournalFolder> find(const std::filesystem::path& parent, const std::string& job,
                                             std::uint64_t started_unix_ns);
    /// The folder of the profile that a user names, who may also name the folder itself.
    static JournalFolder of(const std::filesystem::path& profile_or_folder);

    const std::filesystem::path& profile() const { return profile_; }
    std::filesystem::path path() const;
    std::filesystem::path node_file(const std::string& node) const { return path() / (node + ".node"); }
    std::vector<std::filesystem::path> node_files() const;
    std::uint64_t count_ranks() const;

    Turnout turnout() const;
    /// The first proposal stands. Returns that one, or `unknown` if none could be made.
    Turnout propose(Turnout turnout) const;

    enum class Note { mine, taken, unknown };
    /// Leaves a note for the job's other processes. Only the first of each name stands.
    Note leave_note(const std::string& name, const std::string& text = "yes") const;
    /// Empty if there is none.
    std::string note(const std::string& name) const;

    /// Where the profile is written, so that the profile's own name never holds half a file.
    std::filesystem::path draft() const { return path() / "draft"; }
    /// Renames the draft to the profile's name or, if that has been taken since, to the next free one.
    std::filesystem::path publish_draft() const;
    /// Removes what a2ascope keeps here, and then the folder if that leaves it empty.
    void remove() const;

private:
    std::filesystem::path profile_;
};

}  // namespace a2ascope
