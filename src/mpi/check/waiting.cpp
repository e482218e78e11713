// What the checker does while a call waits.

#include <sched.h>

#include "capture/clock.hpp"
#include "capture/host.hpp"
#include "mpi/check/checker.hpp"
#include "mpi/common/relax.hpp"

namespace a2ascope::check {
namespace {

constexpr std::uint64_t short_wait_ns = 500'000;
constexpr std::size_t most_kept_rounds = 4096;

}  // namespace

void Checker::take_packets() {
    post_.receive_packets([&](Rank from, const Packet& packet) { rounds_.receive(from, packet); });
    kept_rounds_.store(rounds_.kept_count(), std::memory_order_relaxed);
}

void Checker::take_messages() {
    Rank from = 0;
    std::string_view bytes;
    for (Packet packet; post_.receive_message(from, bytes);) {
        Post::as_packet(bytes, packet) ? rounds_.receive(from, packet)
                                       : deliver_letter(from, bytes, rounds_, hang_watch_);
    }
    take_packets();
}

void Checker::poll() {
    const std::lock_guard lock(lock_);
    take_packets();
    if (has_kept_rounds()) take_messages();
}

void Checker::await(const Context& context, CheckedCommunicator& comm, Round& round, const Arguments* unread) {
    const auto is_done = [&] {
        std::unique_lock lock(lock_);
        if (round.stage == Round::Stage::done) return true;
        comm.is_within_node ? take_packets() : take_messages();
        if (round.stage == Round::Stage::failed) [[unlikely]] {
            lock.unlock();
            const Site site = site_of(context.caller);
            Call call = round.call;
            if (unread != nullptr) read_arguments(*unread, comm, objects, call);
            lock.lock();
            refresh_name(comm);
            round.call = call;
            round.site = site;
            rounds_.resume(round);
        }
        if (round.stage == Round::Stage::done) return true;
        lock.unlock();
        relax();
        return false;
    };
    wait(context, is_done, [&] {
        refresh_name(comm);
        return Blame{{{Purpose::Kind::collective, {}, round.id}}};
    });
}

// The checker's tree may have a rank that is in a call where it passes nothing on, and waits there for this one. So a
// request is held only for a while, and for less each time that only the hold kept the application waiting.
bool Checker::holds(std::span<const MPI_Request> handles, bool needs_all) {
    if (!has_kept_rounds()) return false;
    poll();
    if (!needs_all && handles.size() > 1) return false;  // The others may be ready.
    const std::lock_guard lock(lock_);
    if (!has_kept_rounds()) return false;
    const std::uint64_t timely = rounds_.take_timely_count();
    for (Grace& grace : graces_) grace.note_timely(timely);
    const std::uint64_t now_ns = steady_ns();
    bool is_held = false;
    std::array<bool, 2> was_in_vain{};
    for (MPI_Request handle : handles) {  // All of them, so that their times run together.
        const Purpose purpose = requests.purpose_of(handle);
        Round* first = rounds_.find(purpose.first_round);
        auto* round = static_cast<KeptRound*>(first != nullptr ? first : rounds_.find(purpose.round));
        if (round == nullptr || round->is_released) continue;
        if (round->held_since_ns == 0) round->held_since_ns = now_ns;
        const bool is_wrong = round->stage != Round::Stage::adding && !round->may_be_legal;
        const std::size_t urgency = is_wrong || rounds_.kept_count() > most_kept_rounds ? 1 : 0;
        round->is_released = now_ns - round->held_since_ns >= graces_[urgency].ns();
        // The library may end the job over this call, before a rank that reads large debug information has said why.
        if (round->is_released && is_wrong) reporter_.await_stop();
        is_held = is_held || !round->is_released;
        if (round->is_released && !was_in_vain[urgency]) was_in_vain[urgency] = RequestBook::is_finished(handle);
    }
    for (std::size_t urgency = 0; urgency < graces_.size(); ++urgency) {
        if (was_in_vain[urgency]) graces_[urgency].note_in_vain();
    }
    return is_held;
}

void Checker::linger(const Context& context, Patience& patience, const std::function<Blame()>& explain) {
    sched_yield();  // Ranks may outnumber cores. If they do not, this returns at once.
    const std::uint64_t now_ns = steady_ns();
    if (patience.since_ns == 0) patience.since_ns = now_ns;
    const bool is_long = now_ns - patience.since_ns > short_wait_ns;
    if (is_long && patience.site == no_site) {
        patience.site = context.is_own ? site_of(context.caller) : ending_.site;
        patience.function = context.is_own ? context.function() : ending_.function;
    }
    const std::lock_guard lock(lock_);
    take_messages();
    if (!is_long) return;
    if (patience.serial == 0) patience.serial = ++waits_;
    hang_watch_.attend(patience.serial, patience.since_ns, now_ns, [&] { return describe_wait(patience, explain()); });
}

Wait Checker::describe_wait(const Patience& patience, const Blame& blame) {
    Wait wait;
    wait.serial = patience.serial;
    wait.call = patience.function;
    for (const Purpose& purpose : blame.any_of) {
        const Round* round = rounds_.find(purpose.round);
        const Rank rank = purpose.kind == Purpose::Kind::transfer ? purpose.transfer.peer
                          : round != nullptr                      ? round->awaited()
                                                                  : no_id;
        if (rank == no_id) return {};
        wait.any_of.push_back({rank, purpose.round});
        if (round == nullptr || blame.any_of.size() > 1) continue;
        wait.call = describe_call(round->call.name, round->channel->name);
        if (round->call.name != patience.function) wait.call = std::string(patience.function) + " (" + wait.call + ')';
    }
    wait.has_other_threads = threaded_ && thread_count() != library_threads_ + 1;
    // Another thread may be completing a request at this very moment.
    if (!wait.has_other_threads) wait.transfers = requests.unfinished_transfers();
    wait.transfers.insert(wait.transfers.end(), blame.transfers.begin(), blame.transfers.end());
    wait.stack = stack_of(patience.site);
    return wait;
}

}  // namespace a2ascope::check
