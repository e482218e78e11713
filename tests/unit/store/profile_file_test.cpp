#include "store/profile_file.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <random>

#include "store/profile_writer.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

constexpr Operation barrier{Collective::barrier, Form::blocking};

/// Barriers on two communicators, with times in one of the styles that the predictors are for.
CallBlock random_calls(std::uint32_t seed, std::size_t count) {
    std::mt19937_64 random(seed);
    CallBlock block;
    std::uint64_t now_ns = 0;
    for (std::uint64_t number = 0; number < count; ++number) {
        const auto kind = static_cast<std::uint32_t>(random() % 2);
        std::vector<Sample> samples(kind == 0 ? 5 : 2);
        for (std::size_t rank = 0; rank < samples.size(); ++rank) {
            const std::uint64_t noise = random() >> (30 + random() % 30);
            if (seed % 4 == 0) samples[rank] = {noise, noise + 900};
            if (seed % 4 == 1) samples[rank] = {rank * 70'000 + noise % 64, 500'000 * (rank % 3 + kind) + noise % 999};
            if (seed % 4 == 2) samples[rank] = {noise % 5000 * 1000, random() % 5000 * 1000};
            if (seed % 4 == 3 && random() % 5 != 0) samples[rank] = {noise, random() % 7 == 0 ? no_time : noise / 3};
        }
        block.add({kind, kind, number, now_ns += random() % 1'000'000}, samples);
    }
    return block;
}

File written(const CallBlock& calls, std::uint32_t precision_ppm) {
    File file = File::in_memory();
    RunInfo run;
    run.rank_count = 5;
    run.command = {"./app", "two words"};
    run.precision_ppm = precision_ppm;
    RankInfo rank;
    rank.state = RankState::finished;
    ProfileWriter writer(file, run, std::vector(5, rank), StackEncoder().finish());
    const std::vector<std::vector<Rank>> groups{{0, 1, 2, 3, 4}, {1, 4}};
    for (const auto& ranks : groups) writer.add_kind({.operation = barrier, .group = writer.add_group({ranks})});
    for (std::size_t call = 0; call < calls.calls.size(); ++call) {
        writer.add_call(calls.calls[call], barrier, groups[calls.calls[call].kind], calls.samples_of(call));
    }
    writer.finish(0);
    return file;
}

CallBlock all_calls(const ProfileFile& file) {
    CallBlock all;
    file.for_each_block([&](const CallBlock& block) {
        for (std::size_t call = 0; call < block.calls.size(); ++call)
            all.add(block.calls[call], block.samples_of(call));
    });
    return all;
}

std::string contents(const File& file) {
    std::string bytes(file.size(), '\0');
    file.read_at(0, bytes);
    return bytes;
}

File holding(std::string_view bytes) {
    File file = File::in_memory();
    file.write_at(0, bytes);
    return file;
}

TEST(ProfileFile, GivesBackExactTimes) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        const CallBlock calls = random_calls(seed, seed == 0 ? 40'000 : 300);
        const ProfileFile file(written(calls, 0));
        const CallBlock read = all_calls(file);
        EXPECT_TRUE(read.calls == calls.calls && read.samples == calls.samples) << seed;
        EXPECT_TRUE(file.profile().complete());
        EXPECT_THAT(file.profile().run.command, testing::ElementsAre("./app", "two words"));
    }
}

TEST(ProfileFile, RoundsTimesToOnePercentAndKeepsTotalsExact) {
    const auto close = [](std::uint64_t read, std::uint64_t time) {
        return time == no_time ? read == no_time : 100 * (std::max(read, time) - std::min(read, time)) <= time;
    };
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        const CallBlock calls = random_calls(seed, 2000);
        const ProfileFile file(written(calls, 10'000));
        const CallBlock read = all_calls(file);
        ASSERT_EQ(read.samples.size(), calls.samples.size());
        std::uint64_t duration_ns = 0;
        for (std::size_t i = 0; i < calls.samples.size(); ++i) {
            ASSERT_TRUE(close(read.samples[i].early_ns, calls.samples[i].early_ns)) << seed;
            ASSERT_TRUE(close(read.samples[i].duration_ns, calls.samples[i].duration_ns)) << seed;
            if (calls.samples[i].duration_ns != no_time) duration_ns += calls.samples[i].duration_ns;
        }
        const auto& totals = file.profile().kind_totals;
        EXPECT_EQ(totals[0].calls + totals[1].calls, 2000U);
        EXPECT_EQ(totals[0].duration_ns + totals[1].duration_ns, duration_ns);
    }
}

TEST(ProfileFile, KeepsLongAndShortCallsInTheirOrder) {
    std::mt19937_64 random(1);
    CallBlock calls;
    for (std::uint64_t number = 0, now_ns = 0; number < 3000; ++number) {
        const std::uint64_t duration_ns = 20 + (random() >> (34 + random() % 26));
        calls.add({1, random() % 3, number, now_ns}, std::vector<Sample>{{0, duration_ns}, {5, duration_ns}});
        now_ns += duration_ns + 1;
    }
    const CallBlock read = all_calls(ProfileFile(written(calls, 10'000)));
    for (std::size_t call = 1; call < calls.calls.size(); ++call) {
        ASSERT_LT(read.calls[call - 1].last_arrival_ns, read.calls[call].last_arrival_ns);
        ASSERT_LE(read.calls[call].last_arrival_ns - calls.calls[call].last_arrival_ns,
                  calls.samples_of(call)[0].duration_ns / 15);
    }
}

TEST(ProfileFile, NoticesEveryChangedByteAndEveryCut) {
    const std::string intact = contents(written(random_calls(1, 20), 10'000));
    const auto is_noticed = [](std::string_view bytes) {
        try {
            const ProfileFile file(holding(bytes));
            all_calls(file);
            return !file.profile().complete() && !file.profile().damage.empty();
        } catch (const Error&) {
            return true;
        }
    };
    ASSERT_FALSE(is_noticed(intact));
    for (std::size_t offset = 0; offset < intact.size(); ++offset) {
        std::string changed = intact;
        changed[offset] = static_cast<char>(changed[offset] ^ 0x10);
        EXPECT_TRUE(is_noticed(changed)) << offset;
        EXPECT_TRUE(is_noticed(intact.substr(0, offset))) << offset;
    }
    EXPECT_TRUE(is_noticed(intact + "x"));
}

TEST(ProfileFile, KeepsTheTotalsWhenOnlyTimesAreDamaged) {
    std::string bytes = contents(written(random_calls(0, 3000), 0));
    bytes[bytes.size() / 2] = static_cast<char>(~bytes[bytes.size() / 2]);
    const ProfileFile file(holding(bytes));
    EXPECT_FALSE(file.profile().complete());
    EXPECT_EQ(file.profile().kind_totals[0].calls + file.profile().kind_totals[1].calls, 3000U);
    EXPECT_FALSE(file.profile().rank_totals[barrier.index()].empty());
}

TEST(ProfileFile, OfALaterVersionSaysSo) {
    std::string bytes = contents(written({}, 0));
    bytes.replace(8, 8, std::string("\x63\0\0\0\x9c\xff\xff\xff", 8));
    EXPECT_THAT([&] { ProfileFile file(holding(bytes)); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("version 99")));
}

TEST(StackEncoder, GivesBackItsStacks) {
    const Frame main{"/bin/app", "\x01\xff", 0x1234, "main", "app.c", 12};
    const std::vector<Stack> stacks{{{"/lib/libx.so", "", 7, "", "", 0}, main}, {}, {main}};
    StackEncoder encoder;
    for (const Stack& stack : stacks) encoder.add(stack);
    EXPECT_EQ(decode_stacks(encoder.finish()), stacks);
}

}  // namespace
}  // namespace a2ascope
