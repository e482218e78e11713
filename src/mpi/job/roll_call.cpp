#include "mpi/job/roll_call.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "model/error.hpp"

namespace a2ascope {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// How long a count may stand still before the missing ranks are given up.
constexpr Clock::duration least_patience = 1500ms;
constexpr Clock::duration patience_for_each_rank = 2ms;

std::uint64_t ranks_so_far(const JournalFolder& folder) try { return folder.count_ranks(); } catch (const Error&) {
    return 0;
}

}  // namespace

Turnout take_roll(const JournalFolder& folder, JournalWriter& journal) {
    ::close(::dup(journal.file().descriptor()));  // On NFS, a close is what shows other hosts that this rank is here.
    const std::uint32_t rank_count = journal.header().rank_count;
    const bool is_rank_0 = journal.header().rank == 0;
    // Rank 0 counts, and one rank of each node watches for its verdict, so the file system sees nodes and not ranks.
    // The others step in only when that takes too long.
    const bool watches = is_rank_0 || journal.first_on_node();
    const Clock::duration patience = (least_patience + rank_count * patience_for_each_rank) * (watches ? 1 : 4);
    const std::atomic_ref on_node(journal.node().turnout);

    Clock::time_point next_review = Clock::now() + patience;
    std::uint64_t reviewed_count = UINT64_MAX;
    int reviews_without_news = 0;
    for (Clock::duration pause = 100us; on_node == Turnout::unknown;
         pause = std::min<Clock::duration>(pause * 5 / 4, 50ms)) {
        const bool reviews = Clock::now() >= next_review;
        Turnout turnout = watches || reviews ? folder.turnout() : Turnout::unknown;
        if (turnout == Turnout::unknown && (is_rank_0 || reviews)) {
            const std::uint64_t count = ranks_so_far(folder);
            if (reviews) {
                reviews_without_news = count == std::exchange(reviewed_count, count) ? reviews_without_news + 1 : 0;
                next_review = Clock::now() + patience;
            }
            if (count == rank_count || reviews_without_news > 0) {
                turnout = folder.propose(count == rank_count ? Turnout::everyone : Turnout::some);
            }
            if (turnout == Turnout::unknown && reviews_without_news > 2) turnout = Turnout::some;  // Nobody can write.
        }
        if (turnout != Turnout::unknown) return on_node = turnout;
        std::this_thread::sleep_for(pause);
    }
    return on_node;
}

}  // namespace a2ascope
