#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <array>
#include <numeric>
#include <random>
#include <set>

#include "journal/node_journal.hpp"
#include "merge/merged_source.hpp"
#include "merge/simulated_job.hpp"

namespace a2ascope {
namespace {

/// A call as a test made it or as the profile has it.
struct WholeCall {
    std::vector<Rank> ranks;
    std::uint64_t number = 0;
    Dense sent;
    Dense expected;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> starts_and_durations;

    bool operator==(const WholeCall&) const = default;
    bool operator<(const WholeCall& other) const { return starts_and_durations < other.starts_and_durations; }
};

Dense dense(const Profile& profile, MatrixId id) {
    Dense cells;
    const Matrix matrix = profile.matrix(id);
    for (const RowId row : matrix.rows) cells.push_back(expand_row(profile.row(row), matrix.rows.size()));
    return cells;
}

std::vector<WholeCall> calls_of(const ProfileFile& file) {
    const Profile& profile = file.profile();
    std::vector<WholeCall> calls;
    file.for_each_block([&](const CallBlock& block) {
        for (std::size_t index = 0; index < block.calls.size(); ++index) {
            const Call& call = block.calls[index];
            const CallKind& kind = profile.kinds[call.kind];
            const Dense sent = dense(profile, kind.pattern);
            const Dense expected = kind.expected == no_id ? sent : transposed(dense(profile, kind.expected));
            EXPECT_EQ(kind.expected == no_id, expected == sent);
            calls.push_back({profile.groups[kind.group].ranks, call.number, sent, expected, {}});
            for (const Sample& sample : block.samples_of(index)) {
                const std::uint64_t start = sample == Sample{} ? no_time : call.last_arrival_ns - sample.early_ns;
                calls.back().starts_and_durations.emplace_back(start, sample.duration_ns);
            }
        }
    });
    std::sort(calls.begin(), calls.end());
    return calls;
}

/// Interleaved streams of blocking and non-blocking calls, some skipped or refused, some with counts that disagree.
std::vector<WholeCall> run_random_calls(SimulatedJob& job, std::uint32_t rank_count, std::uint32_t seed, int count) {
    std::mt19937_64 random(seed);
    std::vector<WholeCall> streams(5);
    for (WholeCall& stream : streams) {
        const auto stride = static_cast<Rank>(1 + random() % 3);
        for (auto rank = static_cast<Rank>(random() % rank_count % 2); rank < rank_count; rank += stride)
            stream.ranks.push_back(rank);
    }
    std::vector<WholeCall> calls;
    std::vector<std::tuple<JournalWriter*, JournalWriter::Pending, std::uint64_t>> in_flight;
    for (std::uint64_t now = 0; count-- > 0; now += random() % 9 == 0 ? 1ULL << 30 : 5000) {
        const std::size_t stream = random() % streams.size();
        const StreamKey key{1 + stream / 2, stream % 2};
        WholeCall call = streams[stream];
        const std::uint64_t variant = random() % 400;
        call.sent.assign(call.ranks.size(), std::vector<std::uint64_t>(call.ranks.size(), variant % 3));
        call.sent[variant % call.ranks.size()][0] = variant << 28;
        call.expected = call.sent;
        if (variant % 50 == 0) ++call.expected.back()[variant % call.ranks.size()];

        enum Style { skipped, refused, nonblocking };
        const std::uint64_t style = random() % 8;
        const auto slot = static_cast<std::uint8_t>(variant);
        for (std::uint32_t position = 0; position < call.ranks.size(); ++position) {
            JournalWriter& journal = job.describe(key, call.ranks, position, slot, call.sent, call.expected);
            const auto [start, duration] =
                call.starts_and_durations.emplace_back(now + random() % 999, random() >> (30 + random() % 30));
            if (style == skipped) {
                journal.skip(1);
            } else if (style == nonblocking) {
                in_flight.emplace_back(&journal, journal.start(slot, start), duration);
            } else {
                journal.leave(key, journal.enter(slot, start), style == refused ? log_word::rejected : duration);
            }
        }
        if (style != refused) ++streams[stream].number;
        if (style != refused && style != skipped) calls.push_back(call);
    }
    for (const auto& [journal, pending, duration] : in_flight) journal->complete(pending, duration);
    return calls;
}

TEST(Merge, GivesBackEveryCallOfRandomJobs) {
    // The long job fills many extents and sorted runs; the wide one has three levels in its tree.
    for (const auto& [rank_count, count] : {std::pair{1U, 50}, {2U, 20'000}, {3U, 300}, {9U, 300}, {70U, 40}}) {
        SimulatedJob job(rank_count, 4);
        const std::vector<WholeCall> calls = run_random_calls(job, rank_count, rank_count, count);
        job.finish();
        const ProfileFile file = job.merge();
        EXPECT_TRUE(file.profile().complete());
        EXPECT_TRUE(calls_of(file) == calls) << rank_count << " ranks";

        std::set<std::pair<std::vector<Rank>, Dense>> patterns;
        for (const WholeCall& call : calls) patterns.emplace(call.ranks, call.sent);
        std::set<MatrixId> ids;
        for (const CallKind& kind : file.profile().kinds) ids.insert(kind.pattern);
        EXPECT_EQ(ids.size(), patterns.size());
    }
}

TEST(Merge, GivesBackSlicesThatAreTooLargeForOneItem) {
    constexpr std::uint32_t rank_count = 72;
    SimulatedJob job(rank_count, 8);
    std::vector<WholeCall> calls(calls_per_slice(rank_count) + 2);
    for (std::uint64_t number = 0; number < calls.size(); ++number) {
        WholeCall& call = calls[number] = {std::vector<Rank>(rank_count), number, filled(rank_count, 0), {}, {}};
        std::iota(call.ranks.begin(), call.ranks.end(), 0);
        for (const Rank rank : call.ranks)
            std::ranges::generate(
                call.sent[rank], [cell = 0U, number, rank]() mutable { return (number << 50) + (rank << 8) + ++cell; });
        call.expected = call.sent;
        for (const Rank rank : call.ranks) {
            const auto [start, duration] = call.starts_and_durations.emplace_back(1000 * number + rank, 500 - rank);
            JournalWriter& journal = job.describe({1, 0}, call.ranks, rank, 0, call.sent, call.expected);
            journal.leave({1, 0}, journal.enter(0, start), duration);
        }
    }
    EXPECT_TRUE(calls_of(job.merge()) == calls);
}

TEST(Merge, GivesBackPartsThatRunOnOverDifferentSlices) {
    for (const std::uint32_t rank_count : {130U, 350U}) {
        ASSERT_LT(calls_per_slice(rank_count), calls_per_stretch / 4);
        std::mt19937_64 random(rank_count);
        SimulatedJob job(rank_count, 64);
        WholeCall call{std::vector<Rank>(rank_count), 0, filled(rank_count, 8), {}, {}};
        std::iota(call.ranks.begin(), call.ranks.end(), 0);
        std::vector<WholeCall> calls;
        for (std::uint64_t now = 0; call.number < 2 * calls_per_stretch + 5; now += 1000) {
            if (random() % 2 == 0) ++call.sent[random() % 3][random() % rank_count];  // New to two ranks only.
            call.expected = call.sent;
            call.starts_and_durations.clear();
            const bool is_refused = random() % 8 == 0;
            const bool is_skipped = !is_refused && random() % 8 == 0;
            for (const Rank rank : call.ranks) {
                const auto [start, duration] = call.starts_and_durations.emplace_back(now + rank, random() % 500);
                JournalWriter& journal = job.describe({1, 0}, call.ranks, rank, 0, call.sent, call.sent);
                is_skipped ? journal.skip(1)
                           : journal.leave({1, 0}, journal.enter(0, start), is_refused ? log_word::rejected : duration);
            }
            if (!is_refused && !is_skipped) calls.push_back(call);
            if (!is_refused) ++call.number;
        }
        EXPECT_TRUE(calls_of(job.merge()) == calls) << rank_count << " ranks";
    }
}

TEST(Merge, GivesBackPartsThatAKillEndsAtDifferentCalls) {
    constexpr std::uint32_t rank_count = 130;
    constexpr std::uint64_t rounds = 2 * calls_per_stretch + 5;
    std::mt19937_64 random(1);
    std::vector<std::uint64_t> rounds_of_rank(rank_count, rounds);
    for (Rank rank = 1; rank < rank_count; ++rank) rounds_of_rank[rank] = random() % (rounds + 1);
    SimulatedJob job(rank_count, 16);
    std::vector<WholeCall> calls;
    std::array matrices{filled(rank_count, 8), filled(100, 16)};
    for (std::uint64_t turn = 0; turn < 2 * rounds; ++turn) {
        const StreamKey stream{1 + turn % 2, 0};
        Dense& whole = matrices[turn % 2];
        if (random() % 2 == 0) ++whole[random() % whole.size()][random() % whole.size()];
        WholeCall call{std::vector<Rank>(whole.size()), turn / 2, whole, {}, {}};
        std::iota(call.ranks.begin(), call.ranks.end(), 0);
        for (const Rank rank : call.ranks) {
            if (call.number >= rounds_of_rank[rank]) {
                std::ranges::fill(call.sent[rank], 0);
                call.starts_and_durations.emplace_back(no_time, no_time);
                continue;
            }
            const auto [start, duration] = call.starts_and_durations.emplace_back(1000 * turn + rank, random() % 500);
            JournalWriter& journal = job.describe(stream, call.ranks, rank, 0, whole, whole);
            journal.leave(stream, journal.enter(0, start), duration);
        }
        call.expected = call.sent;
        calls.push_back(call);
    }
    EXPECT_TRUE(calls_of(job.merge()) == calls);
}

TEST(Merge, ReadsMoreJournalsThanItMayHaveOpen) {
    SimulatedJob job(40, 1);
    job.finish();
    rlimit usual{};
    ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &usual), 0);
    const auto first_free = static_cast<rlim_t>(File::in_memory().descriptor());
    const rlimit few{first_free + 8, usual.rlim_max};
    ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &few), 0);
    EXPECT_NO_THROW(EXPECT_TRUE(job.merge().profile().complete()));
    ::setrlimit(RLIMIT_NOFILE, &usual);
}

const Dense two_by_two{{1, 2}, {3, 4}};
constexpr StreamKey world{1, 0};

JournalWriter::Entry enter(SimulatedJob& job, Rank rank, std::uint64_t ticks) {
    return job.describe(world, {0, 1}, rank, 0, two_by_two, two_by_two).enter(0, ticks);
}

TEST(Merge, CountsACallThatAnyRankReturnedFromWithItsWholeMatrix) {
    SimulatedJob job(2, 1);
    job.journal(0).leave(world, enter(job, 0, 100), 50);
    enter(job, 1, 130);
    enter(job, 0, 200);
    const ProfileFile file = job.merge();
    const Profile& profile = file.profile();
    EXPECT_FALSE(profile.complete());
    ASSERT_EQ(profile.kinds.size(), 2U);
    EXPECT_EQ(dense(profile, profile.kinds[0].pattern), two_by_two);
    EXPECT_EQ(profile.kind_totals[0].calls, 1U);
    EXPECT_EQ(profile.kind_totals[0].wait_ns, 30U);
    EXPECT_TRUE(profile.kinds[1].unfinished && profile.kinds[1].partial);
    EXPECT_EQ(profile.kind_totals[1].calls, 0U);
}

TEST(Merge, ReadsALogThatMovesOnMeanwhile) {
    SimulatedJob job(2, 1);
    const auto call = [&](std::uint64_t number) { job.journal(0).leave(world, enter(job, 0, 10 * number), number); };
    for (std::uint64_t number = 0; number < 100; ++number) call(number);
    const File file(job.folder.node_files().front(), O_RDONLY);
    const NodeJournal node(file);
    for (std::uint64_t number = 100; number < 2 * extent_log_words; ++number) call(number);

    std::uint64_t calls = 0;
    for (LogReader log(node.log(0), 64); log.next();) {
        if (log.tag() != Tag::call) continue;
        ASSERT_EQ(log_word::duration(log.word()), calls++);
    }
    EXPECT_EQ(calls, 100U);
}

TEST(Merge, PutsEachNodeOnTheJobsClock) {
    SimulatedJob job(2, 1);
    job.journal(0).add_sync_point({0, 0, 0});
    job.journal(0).add_sync_point({1'000'000, 1'000'000, 0});
    // The second node's clock is 7 ms ahead and runs 1% fast.
    job.journal(1).add_sync_point({7'000'000, 0, 40});
    job.journal(1).add_sync_point({8'010'000, 1'000'000, 60});
    job.journal(1).header().start_ticks = 7'000'000;
    job.journal(0).leave(world, enter(job, 0, 500'000), 9000);
    job.journal(1).leave(world, enter(job, 1, 7'000'000 + 505'000 + 2020), 7000);
    const ProfileFile file = job.merge();
    EXPECT_EQ(file.profile().kind_totals[0].wait_ns, 2000U);
    EXPECT_EQ(file.profile().ranks[1].alignment, Alignment::offset_and_drift);
    EXPECT_EQ(file.profile().ranks[1].clock_error_ns, 60U);
}

TEST(Merge, KeepsTheOtherNodesWhenOneJournalIsLostOrDamaged) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 60; ++trial) {
        SimulatedJob job(2, 1);
        for (std::uint64_t call = 0; call < 200; ++call) {
            for (const Rank rank : {0U, 1U}) job.journal(rank).leave(world, enter(job, rank, 100 * call), 50);
        }
        const File victim(job.folder.node_files().back(), O_RDWR);
        if (trial == 0) {
            std::filesystem::remove(victim.path());
        } else if (trial < 10) {
            std::filesystem::resize_file(victim.path(), random() % 9000);
        } else {
            victim.write_at(4096 + random() % 400, bytes_of(random()));
        }
        const ProfileFile file = job.merge();
        EXPECT_EQ(file.profile().rank_totals[Operation{Collective::alltoallv}.index()][0].calls, 200U) << trial;
    }
}

/// Rank 1's second call has the signature that `put_bad_signature(out)` writes.
void expect_only_rank_1_left_out(const std::function<char*(char*)>& put_bad_signature) {
    SimulatedJob job(2, 1);
    for (const std::uint64_t ticks : {100U, 200U}) job.journal(0).leave(world, enter(job, 0, ticks), 50);
    JournalWriter& journal = job.journal(1);
    journal.leave(world, enter(job, 1, 100), 50);
    journal.put_blob(BlobKind::signature, 200, [&](char* out) { return put_bad_signature(put_varint(out, 0)); });
    journal.leave(world, journal.enter(0, 200), 50);
    const ProfileFile file = job.merge();
    EXPECT_EQ(file.profile().damage, "");
    EXPECT_EQ(file.profile().ranks[1].state, RankState::absent);
    EXPECT_EQ(file.profile().kind_totals.at(0).calls, 2U);
}

TEST(Merge, LeavesOutOnlyTheRankWhoseLogNamesAStranger) {
    const auto too_long = [](char* out) { return put_run(out, 8, 3); };
    const auto fitting = [](char* out) { return put_run(out, 8, 2); };
    const Signature sound{{Collective::alltoallv}, no_id, SimulatedJob::stack_hash};
    const Signature far_root{{Collective::alltoallv}, 2, SimulatedJob::stack_hash};
    expect_only_rank_1_left_out([&](char* out) { return put_signature(out, sound, too_long, fitting); });
    expect_only_rank_1_left_out([&](char* out) { return put_signature(out, sound, fitting, too_long); });
    expect_only_rank_1_left_out([&](char* out) { return put_signature(out, far_root, fitting, fitting); });
}

TEST(Merge, CountsARankOnceWhenAnotherClaimsItsPosition) {
    SimulatedJob job(2, 1);
    job.journal(0).leave(world, enter(job, 0, 100), 50);
    JournalWriter& journal = job.describe({2, 0}, {1, 0}, 0, 0, two_by_two, two_by_two);
    journal.leave({2, 0}, journal.enter(0, 200), 50);
    ByteWriter members;
    members.number(0);
    encode(Group{{1, 0}}, members);
    job.journal(0).select({2, 0});
    job.journal(0).put_blob(BlobKind::members, members.view());
    job.journal(0).put_blob(BlobKind::signature, 200, [](char* out) {
        return put_signature(put_varint(out, 0), {{Collective::alltoallv}, no_id, SimulatedJob::stack_hash},
                             std::identity(), std::identity());
    });
    job.journal(0).leave({2, 0}, job.journal(0).enter(0, 200), 70);
    const ProfileFile file = job.merge();
    ASSERT_EQ(file.profile().kinds.size(), 2U);
    EXPECT_TRUE(file.profile().kinds[1].partial);
    EXPECT_EQ(file.profile().kind_totals[1].duration_ns, 70U);
}

TEST(Merge, WritesASoundProfileWhenRanksDisagreeOnTheSizeOfACommunicator) {
    for (const std::vector<Rank>& others : {std::vector<Rank>{1, 0, 2}, std::vector<Rank>{2, 0, 1}}) {
        SimulatedJob job(3, 1);
        const StreamKey disputed{2, 0};
        job.describe(disputed, {1, 0}, 1, 0, two_by_two, two_by_two);
        job.describe(disputed, others, others[0] == 1 ? 0 : 2, 0, filled(3, 8), filled(3, 8));
        for (const Rank rank : {0U, 1U}) job.journal(rank).leave(disputed, job.journal(rank).enter(0, 100), 50);
        const ProfileFile file = job.merge();
        EXPECT_EQ(file.profile().damage, "");
        ASSERT_EQ(file.profile().kinds.size(), 1U);
        EXPECT_TRUE(file.profile().kinds[0].partial);
        EXPECT_EQ(file.profile().kind_totals[0].calls, 1U);
    }
}

TEST(Merge, TakesNoSignatureFromAnEarlierCommunicator) {
    SimulatedJob job(2, 1);
    for (const Rank rank : {0U, 1U}) job.journal(rank).leave(world, enter(job, rank, 100), 50);
    JournalWriter& journal = job.describe({2, 0}, {1}, 0, 1, filled(1, 8), filled(1, 8));
    journal.leave({2, 0}, journal.enter(0, 200), 50);  // Only slot 1 is defined here.
    const ProfileFile file = job.merge();
    EXPECT_EQ(file.profile().damage, "");
    EXPECT_EQ(file.profile().ranks[1].state, RankState::absent);
    EXPECT_EQ(file.profile().kind_totals.at(0).calls, 1U);
}

TEST(MergeTree, ReachesEveryNodeOnceInFewLevels) {
    for (const std::uint32_t count : {1U, 2U, 8U, 9U, 160U, 16384U}) {
        std::vector<int> level(count, -1);
        level[0] = 0;
        for (std::uint32_t node = 0; node < count; ++node) {
            ASSERT_GE(level[node], 0);
            for (const std::uint32_t child : merge_children(node, count)) {
                ASSERT_EQ(merge_parent(child), node);
                ASSERT_EQ(std::exchange(level[child], level[node] + 1), -1);
            }
        }
        EXPECT_LE(*std::max_element(level.begin(), level.end()), 5);
    }
}

}  // namespace
}  // namespace a2ascope
