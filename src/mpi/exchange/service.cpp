#include "mpi/exchange/service.hpp"

#include "mpi/exchange/direct.hpp"

namespace a2ascope::exchange {
namespace {

using Family = Algorithm::Family;

template <class Engine>
Service::Result attempt_with_room(Engine& engine, const Call& call, std::uint64_t most_bytes) {
    for (;;) {
        Limits limits = engine.limits();
        if (limits.block_bytes > most_bytes) limits.block_bytes = static_cast<std::uint32_t>(most_bytes);
        const Vote vote = engine.attempt(call, limits);
        if (vote.passes(limits)) return {true, vote.block_bytes};
        if (!vote.is_sound() || vote.block_bytes > most_bytes || !engine.grow(vote.block_bytes, vote.total_bytes))
            return {false, vote.block_bytes};
    }
}

}  // namespace

Service::Service(Channel& channel, MPI_Comm comm, const Table& table) : peers_(channel, comm) {
    if (!peers_.reachable()) return;
    habits_[0].bands = bands_of({Collective::alltoall, peers_.size(), peers_.node_count(), channel.crowded()}, table);
    habits_[1].bands = bands_of({Collective::alltoallv, peers_.size(), peers_.node_count(), channel.crowded()}, table);
}

ServedBy Service::serve(const Algorithm& algorithm, const Call& call) {
    if (algorithm.family == Family::automatic) return choose_and_serve(call);
    return run(algorithm, call, UINT64_MAX).served ? served_by(algorithm) : ServedBy::library;
}

std::size_t Service::Habit::band_of(std::uint64_t block_bytes) const {
    std::size_t band = 0;
    while (bands[band].last_bytes < block_bytes) ++band;
    return band;
}

void Service::Habit::drop_shared() {
    for (Band& band : bands) {
        if (band.choice == Algorithm{Family::shared}) band.choice.reset();
    }
    if (std::ranges::none_of(bands, [](const Band& band) { return band.choice.has_value(); })) bands.assign(1, Band{});
}

ServedBy Service::choose_and_serve(const Call& call) {
    Habit& habit = habits_[call.is_uneven() ? 1 : 0];
    if (shared_ && !shared_->has_memory()) habit.drop_shared();
    if (habit.bands.size() == 1) return serve_band(habit.bands[0], call);
    if (!call.is_uneven()) {
        // In a correct Alltoall all ranks have one size. Within a node, making sure of that costs next to nothing.
        const std::uint32_t bytes = call.vote().block_bytes;
        if (bytes == 0) return ServedBy::library;
        const bool is_trusted = peers_.node_count() > 1 || habit.bands[0].choice != Algorithm{Family::shared};
        if (is_trusted) return serve_band(habit.bands[habit.band_of(bytes)], call);
        habit.latest = 0;
        return find_size_and_serve(habit, call);
    }

    // A vote makes all ranks wait for each other, so it is held less often while its answer is always the library.
    if (habit.unasked > 0) {
        --habit.unasked;
        return ServedBy::library;
    }
    const ServedBy server = find_size_and_serve(habit, call);
    habit.declined = server != ServedBy::library ? 0 : std::min(habit.declined + 1, 60U);
    habit.unasked = habit.declined / 4;
    return server;
}

/// Tries what suited the latest call, whose votes tell the size at no extra cost.
ServedBy Service::find_size_and_serve(Habit& habit, const Call& call) {
    const bool asks_cheaply = peers_.node_count() == 1 && habit.bands[0].choice == Algorithm{Family::shared};
    const Band& guess = habit.bands[!habit.bands[habit.latest].choice && asks_cheaply ? 0 : habit.latest];
    if (guess.choice && votes(*guess.choice)) {
        if (call.vote().block_bytes > guess.last_bytes && declines_at_once(habit, guess, call))
            return ServedBy::library;
        const Result result = run(*guess.choice, call, guess.last_bytes);
        habit.latest = habit.band_of(result.block_bytes);
        if (result.served) return served_by(*guess.choice);
        if (result.block_bytes <= guess.last_bytes) return ServedBy::library;
    } else {
        habit.latest = habit.band_of(peers_.largest(call.vote().block_bytes));
    }
    return serve_band(habit.bands[habit.latest], call);
}

/// A rank with a block in the library's last band need not hear from the others, which cannot have a later one.
[[gnu::noinline]] bool Service::declines_at_once(Habit& habit, const Band& guess, const Call& call) {
    const std::size_t band = habit.band_of(call.vote().block_bytes);
    if (band + 1 < habit.bands.size() || habit.bands[band].choice) return false;
    if (peers_.node_count() > 1 || guess.choice != Algorithm{Family::shared}) return false;
    shared_->decline(call);
    habit.latest = band;
    return true;
}

[[gnu::noinline, gnu::flatten]] ServedBy Service::serve_band(const Band& band, const Call& call) {
    return band.choice && run(*band.choice, call, band.last_bytes).served ? served_by(*band.choice) : ServedBy::library;
}

bool Service::votes(const Algorithm& algorithm) {
    if (algorithm.family != Family::shared) return algorithm.family == Family::radix;
    if (!shared_) shared_.emplace(peers_);
    return shared_->has_memory();
}

Service::Result Service::run(const Algorithm& algorithm, const Call& call, std::uint64_t most_bytes) {
    if (!votes(algorithm)) {
        return {algorithm.has_schedule() && run_directly(Schedule(algorithm, peers_.size()), call, peers_), 0};
    }
    return algorithm.family == Family::shared ? attempt_with_room(*shared_, call, most_bytes)
                                              : attempt_with_room(relay(algorithm), call, most_bytes);
}

[[gnu::noinline]] Relay& Service::relay(const Algorithm& algorithm) {
    for (Relay& relay : relays_) {
        if (relay.algorithm() == algorithm) return relay;
    }
    return relays_.emplace_back(peers_, algorithm);
}

}  // namespace a2ascope::exchange
