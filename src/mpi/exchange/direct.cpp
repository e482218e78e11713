#include "mpi/exchange/direct.hpp"

#include "mpi/exchange/failure.hpp"
#include "mpi/exchange/scratch.hpp"

namespace a2ascope::exchange {
namespace {

/// `send(peer)` posts the message for that peer.
template <class Send>
void run_rounds(const Schedule& schedule, const Call& call, Peers& peers, Send&& send) {
    const Blocks& received = call.received();
    const auto is_message = [&](const Blocks& blocks, std::uint32_t peer) {
        return !schedule.skips_empty() || blocks.bytes(peer) != 0;
    };
    // After an error the rank goes on, since the others wait for its later messages.
    int error = MPI_SUCCESS;
    const auto attempt = [&](auto&& action) {
        try {
            action();
        } catch (const Failure& failure) {
            error = failure.error;
        }
    };
    attempt([&] { call.copy_own_block(); });
    for (std::uint32_t round = 0; round < schedule.rounds(); ++round) {
        schedule.for_each_step(round, [&](ScheduleStep step) {
            const std::uint32_t from = schedule.receive_peer(step, peers.rank());
            if (!is_message(received, from)) return;
            peers.receive(from, Cargo::plain, received.address(from), received.count(from), received.type());
        });
        schedule.for_each_step(round, [&](ScheduleStep step) {
            const std::uint32_t to = schedule.send_peer(step, peers.rank());
            if (is_message(call.sent(), to)) send(to);
        });
        attempt([&] { peers.finish(); });
    }
    require(error);
}

}  // namespace

bool run_directly(const Schedule& schedule, const Call& call, Peers& peers) {
    const Blocks& sent = call.sent();
    if (!call.is_in_place()) {
        run_rounds(schedule, call, peers, [&](std::uint32_t to) {
            peers.send(to, Cargo::plain, sent.address(to), sent.count(to), sent.type());
        });
        return true;
    }

    const Scratch copy(call.vote().total_bytes);
    if (!peers.all(copy.data() != nullptr && call.vote().form != Vote::veto)) return false;
    char* next = copy.data();
    for (std::uint32_t index = 0; index < schedule.steps(); ++index) {
        next += call.pack(schedule.send_peer(schedule.step(index), peers.rank()), next);
    }
    next = copy.data();
    run_rounds(schedule, call, peers, [&](std::uint32_t to) {
        peers.send(to, Cargo::plain, next, static_cast<MPI_Count>(sent.bytes(to)), MPI_PACKED);
        next += sent.bytes(to);
    });
    return true;
}

}  // namespace a2ascope::exchange
