#pragma once

#include <string>
#include <vector>

#include "convert/import/join.hpp"

namespace a2ascope::importing {

/// What a folder lacks.
struct Gaps {
    std::vector<std::string> notes;  ///< Sentences; none for a whole folder.
    /// A run was killed or calls were left out, rather than only a kind of file not being there.
    bool covers_part_of_job = false;
};

Gaps find_gaps(const Folder& folder, const JoinedCalls& joined);

}  // namespace a2ascope::importing
