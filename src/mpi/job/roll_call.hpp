#pragma once

#include "journal/journal_folder.hpp"
#include "journal/journal_writer.hpp"

namespace a2ascope {

/// Finds out, within a time limit, whether every rank has a journal. All ranks that ask get the same answer.
///
/// It goes through the file system: a rank without a2ascope could take any message for one of its own, and would
/// never join a collective.
Turnout take_roll(const JournalFolder& folder, JournalWriter& journal);

}  // namespace a2ascope
