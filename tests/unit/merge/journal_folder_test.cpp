#include "journal/journal_folder.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "merge/simulated_job.hpp"

namespace a2ascope {
namespace {

TEST(JournalFolder, GivesEachJobANameOfItsOwn) {
    const TemporaryFolder folder;
    const auto claim = [&](const char* job) {
        return JournalFolder::claim(folder.path() / "p.a2a", job, 0).profile().filename();
    };
    std::ofstream(folder.path() / "p.a2a") << "old";
    EXPECT_EQ(claim("first"), "p.1.a2a");
    EXPECT_EQ(claim("second"), "p.2.a2a");
    EXPECT_EQ(claim("first"), "p.1.a2a");
    std::filesystem::create_directory(folder.path() / "p.3.a2a.journal");
    std::ofstream(folder.path() / "p.3.a2a.journal" / "copied.node") << "";
    EXPECT_EQ(claim("third"), "p.4.a2a");
}

TEST(JournalFolder, IsNotSharedWithAnEarlierJobOfTheSameId) {
    const TemporaryFolder folder;
    const auto claim = [&](std::uint64_t started_ns) {
        return JournalFolder::claim(folder.path() / "p.a2a", "id", started_ns);
    };
    claim(0).propose(Turnout::everyone);
    EXPECT_EQ(claim(0).profile().filename(), "p.1.a2a");
    claim(0).propose(Turnout::some);
    EXPECT_EQ(claim(0).profile().filename(), "p.1.a2a");  // A slow rank of the same job.
    EXPECT_EQ(claim(UINT64_MAX).profile().filename(), "p.2.a2a");
}

TEST(JournalFolder, NeverPublishesOverAFile) {
    const TemporaryFolder folder;
    const JournalFolder journals = JournalFolder::claim(folder.path() / "p.a2a", "job", 0);
    std::ofstream(journals.draft()) << "draft";
    std::ofstream(journals.profile()) << "new";
    EXPECT_EQ(journals.publish_draft(), folder.path() / "p.1.a2a");
    EXPECT_EQ(std::filesystem::file_size(journals.profile()), 3U);
    journals.remove();
    EXPECT_FALSE(std::filesystem::exists(journals.path()));
}

TEST(JournalFolder, LetsTheFirstVerdictAndTheFirstWarningStand) {
    const TemporaryFolder folder;
    const JournalFolder journals = JournalFolder::claim(folder.path() / "p.a2a", "job", 0);
    EXPECT_EQ(journals.turnout(), Turnout::unknown);
    EXPECT_EQ(journals.propose(Turnout::some), Turnout::some);
    EXPECT_EQ(journals.propose(Turnout::everyone), Turnout::some);
    EXPECT_EQ(journals.leave_note("warned"), JournalFolder::Note::mine);
    EXPECT_EQ(journals.leave_note("warned"), JournalFolder::Note::taken);
}

}  // namespace
}  // namespace a2ascope
