#include "mpi/record/requests.hpp"

namespace a2ascope {

void Requests::confirm_started(std::span<const Held> started) noexcept {
    if (started.empty()) return;
    const std::uint64_t now = read_ticks();
    recorder_.add_nonblocking_busy_ticks(ticks_since(started.front().call.pending.start_ticks, now));
    for (const Held& held : started) {
        recorder_.complete(held.call.pending, log_word::never_returned);
        recorder_.attempt([&] { add_in_flight(held.request, {held.call.pending, now}); });
    }
}

void Requests::add_in_flight(MPI_Request request, const InFlight& call) {
    const std::lock_guard lock(lock_);
    // Libraries give one and the same handle to all calls that were complete at once.
    if (const auto earlier = in_flight_.put(key_of(request), call)) end_at_start(*earlier);
    in_flight_count_.store(in_flight_.size(), std::memory_order_relaxed);
}

void Requests::take_in_flight(std::span<const MPI_Request> requests, HeldList& held) {
    const std::lock_guard lock(lock_);
    for (std::size_t index = 0; index < requests.size() && in_flight_.size() > 0; ++index) {
        if (const auto call = in_flight_.take(key_of(requests[index]))) held.push_back({index, requests[index], *call});
    }
    in_flight_count_.store(in_flight_.size(), std::memory_order_relaxed);
}

void Requests::add_persistent(MPI_Request request, Persistent persistent) {
    const std::lock_guard lock(lock_);
    persistent_.insert_or_assign(request, std::move(persistent));
}

void Requests::start(std::span<const MPI_Request> requests, HeldList& started) {
    const std::lock_guard lock(lock_);
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const auto entry = persistent_.find(requests[index]);
        if (entry == persistent_.end()) continue;
        if (const auto* send = std::get_if<PersistentSend>(&entry->second)) {
            recorder_.count_message(send->destination, send->bytes);
            continue;
        }
        auto& collective = std::get<PersistentCollective>(entry->second);
        if (!recorder_.wants(collective.operation)) {
            ++collective.stream.skipped;
        } else if (const auto pending = recorder_.start(collective)) {
            started.push_back({index, entry->first, {*pending, 0}});
        }
    }
}

void Requests::forget(MPI_Request request) {
    const std::lock_guard lock(lock_);
    persistent_.erase(request);
    if (const auto call = in_flight_.take(key_of(request))) end_at_start(*call);
    in_flight_count_.store(in_flight_.size(), std::memory_order_relaxed);
}

void Requests::finish() {
    const std::lock_guard lock(lock_);
    in_flight_.for_each([&](const InFlight& call) { end_at_start(call); });
}

void Requests::end_at_start(const InFlight& call) {
    recorder_.complete(call.pending, ticks_since(call.pending.start_ticks, call.started_ticks));
}

}  // namespace a2ascope
