#include "convert/import/import.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "store/profile_file.hpp"

namespace a2ascope {
namespace {

class Import : public testing::Test {
protected:
    Import() { std::filesystem::create_directory(folder_); }
    ~Import() override { std::filesystem::remove_all(folder_); }

    void write(const std::string& name, const std::string& text) const { std::ofstream(folder_ / name) << text; }

    /// One communicator, whose members are the world's ranks from `size - 1` down.
    void write_reversed_world(std::uint32_t size) const {
        std::string ranks;
        std::string hosts;
        for (std::uint32_t member = 0; member < size; ++member) {
            ranks += fmt::format("{}{}", member == 0 ? "" : ", ", size - 1 - member);
            hosts += fmt::format("\tRank {}: node\n", member);
        }
        write(fmt::format("alltoallv_locations_comm0_rank{}.md", size - 1),
              fmt::format("FORMAT_VERSION: 9\n\nCommunicator ID: 0\nCalls: 0, 7\nCOMM_WORLD ranks: {}\nPIDs: 100-{}\n"
                          "Hostnames:\n{}",
                          ranks, 99 + size, hosts));
    }

    ProfileFile imported(std::uint32_t precision_ppm = 0) const {
        File file = File::in_memory();
        import_folder(folder_, file, {precision_ppm});
        return ProfileFile(std::move(file));
    }

private:
    std::filesystem::path folder_ = fmt::format("{}a2ascope-import-{}", testing::TempDir(), ::getpid());
};

TEST_F(Import, KeepsWhatAnExportNeeds) {
    write_reversed_world(2);
    const auto counts = [](int type_size, const char* rows) {
        return fmt::format(
            "# Raw counters\n\nNumber of ranks: 2\nDatatype size: {}\nAlltoallv calls 0-1\nCount: 2 calls - 0, 7\n\n\n"
            "BEGINNING DATA\n{}END DATA\n",
            type_size, rows);
    };
    write("send-counters.job0.rank1.txt", counts(4, "Rank(s) 0: 2 4 \nRank(s) 1: 6 0 \n"));
    write("recv-counters.job0.rank1.txt", counts(8, "Rank(s) 0: 1 3 \nRank(s) 1: 5 0 \n"));
    const ProfileFile file = imported();
    const Profile& profile = file.profile();

    EXPECT_THAT(profile.groups.at(0).ranks, testing::ElementsAre(1, 0));
    EXPECT_EQ(profile.ranks.at(0).pid, 101);
    const CallKind& kind = profile.kinds.at(0);
    const auto values = [&](RowId row) { return expand_row(profile.row(row), 2); };
    EXPECT_THAT(values(kind.send_type_sizes), testing::Each(4));
    EXPECT_THAT(values(kind.receive_type_sizes), testing::Each(8));
    EXPECT_THAT(values(profile.matrix(kind.pattern).rows[1]), testing::ElementsAre(16, 8));
    ASSERT_NE(kind.expected, no_id);
    EXPECT_THAT(values(profile.matrix(kind.expected).rows[0]), testing::ElementsAre(0, 40));
    CallBlock calls;
    file.for_each_block([&](const CallBlock& block) { calls = block; });
    EXPECT_THAT(calls.calls, testing::ElementsAre(Call{0, 0, 0}, Call{0, 0, 7}));
    EXPECT_THAT(calls.samples, testing::Each(Sample{}));
}

TEST_F(Import, SingleTimesComeBackWithinThePrecision) {
    constexpr std::uint32_t ranks = 70;
    constexpr std::uint32_t calls = 1000;  // Several blocks of a profile, and of the reader's buffer.
    write_reversed_world(ranks);
    std::mt19937_64 random(1);
    std::vector<Sample> expected(std::size_t{ranks} * calls);
    for (const auto& [name, time] :
         {std::pair("execution", &Sample::duration_ns), {"late_arrival", &Sample::early_ns}}) {
        std::string text = "FORMAT_VERSION: 9\n\n";
        for (std::uint32_t call = 0; call < (time == &Sample::early_ns ? calls - 5 : calls); ++call) {
            text += fmt::format("# Call {}\n", call);
            const std::uint64_t level = random() % 50'000;
            for (std::uint32_t position = ranks; position-- > 0;) {
                const std::uint64_t microseconds =
                    random() % 8 == 0 ? random() >> (26 + random() % 38) : level + position;
                expected[call * ranks + position].*time = 1000 * microseconds;
                text += fmt::format("{}.{:06}\n", microseconds / 1'000'000, microseconds % 1'000'000);
            }
            text += '\n';
        }
        write(fmt::format("alltoallv_{}_times.rank{}_comm0_job0.md", name, ranks - 1), text);
    }

    for (const std::uint32_t precision_ppm : {0U, 100U, 10'000U}) {
        const auto is_close = [&](std::uint64_t got, std::uint64_t wanted) {
            const Uint128 error = std::max(got, wanted) - std::min(got, wanted);
            return error * 1'000'000 <= Uint128{wanted == no_time ? 0 : wanted} * precision_ppm;
        };
        std::size_t next = 0;
        std::size_t wrong = 0;
        imported(precision_ppm).for_each_block([&](const CallBlock& block) {
            for (const Sample& sample : block.samples) {
                const Sample& wanted = expected.at(next++);
                wrong += is_close(sample.early_ns, wanted.early_ns) && is_close(sample.duration_ns, wanted.duration_ns)
                             ? 0
                             : 1;
            }
        });
        EXPECT_EQ(next, expected.size());
        EXPECT_EQ(wrong, 0) << "at " << precision_ppm << " ppm";
    }
}

}  // namespace
}  // namespace a2ascope
