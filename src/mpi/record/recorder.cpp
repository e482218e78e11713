#include "mpi/record/recorder.hpp"

namespace a2ascope {

Recorder::Recorder(JournalWriter& journal, Settings settings)
    : journal_(journal),
      settings_(std::move(settings)),
      lock_(settings_.threaded),
      stack_log_(journal),
      stacks_([this](std::span<const std::uintptr_t> addresses) { return stack_log_.add(addresses); }),
      encoder_(settings_.rank) {}

template <class Work>
[[gnu::always_inline]] inline void Recorder::write(Work&& work) noexcept {
    const std::lock_guard lock(lock_);
    if (state_.load(std::memory_order_relaxed) == State::ended) return;
    try {
        work();
    } catch (const std::exception& failure) {
        close(RankState::gave_up);  // Before the lock is free, as nothing more may be logged.
        settings_.on_failure(failure.what());
    }
}

[[gnu::always_inline]] inline void Recorder::select(Stream& stream) {
    journal_.select(stream.key);
    if (!stream.in_journal) [[unlikely]] {
        journal_.put_blob(BlobKind::members, stream.members->blob);
        stream.in_journal = true;
    }
    if (stream.skipped != 0) [[unlikely]]
        journal_.skip(std::exchange(stream.skipped, 0));
}

[[gnu::always_inline]] inline std::uint8_t Recorder::slot_for(Communicator& comm, const SizedCall& call,
                                                              Caller caller) {
    const std::uint64_t stack_hash = stacks_.identify(caller);
    select(comm.stream);
    const auto [slot, is_new] = comm.slots.find_or_add(call.hash() ^ stack_hash);
    if (is_new) journal_.put_blob(BlobKind::signature, encoder_.encode(slot, call, comm, stack_hash));
    return slot;
}

std::optional<JournalWriter::Entry> Recorder::enter(Communicator& comm, const SizedCall& call, Caller caller) noexcept {
    std::optional<JournalWriter::Entry> entry;
    write([&] {
        const std::uint8_t slot = slot_for(comm, call, caller);
        entry = journal_.enter(slot, read_ticks());
    });
    return entry;
}

void Recorder::leave(StreamKey stream, JournalWriter::Entry entry, bool rejected) noexcept {
    const std::uint64_t duration = rejected ? log_word::rejected : ticks_since(entry.start_ticks, read_ticks());
    write([&] { journal_.leave(stream, entry, duration); });
}

std::optional<JournalWriter::Pending> Recorder::start(Communicator& comm, const SizedCall& call,
                                                      Caller caller) noexcept {
    std::optional<JournalWriter::Pending> pending;
    write([&] {
        const std::uint8_t slot = slot_for(comm, call, caller);
        pending = journal_.start(slot, read_ticks());
    });
    return pending;
}

PersistentCollective Recorder::prepare(Communicator& comm, const SizedCall& call, Caller caller) noexcept {
    const StreamKey key{comm.stream.key.communicator, ++comm.persistent_requests};
    PersistentCollective collective{call.operation, {key, comm.stream.members}, {}};
    write([&] { collective.signature = encoder_.encode(0, call, comm, stacks_.identify(caller)); });
    return collective;
}

std::optional<JournalWriter::Pending> Recorder::start(PersistentCollective& collective) noexcept {
    std::optional<JournalWriter::Pending> pending;
    write([&] {
        select(collective.stream);
        if (!collective.signature.empty())
            journal_.put_blob(BlobKind::signature, std::exchange(collective.signature, {}));
        pending = journal_.start(0, read_ticks());
    });
    return pending;
}

void Recorder::complete(const JournalWriter::Pending& pending, std::uint64_t duration) noexcept {
    write([&] { journal_.complete(pending, duration); });
}

void Recorder::set_paused(bool paused) noexcept {
    write([&] {
        if (paused != recording()) return;
        RankHeader& header = journal_.header();
        if (!paused) header.paused_ticks += ticks_since(header.pause_start_ticks, read_ticks());
        header.pause_start_ticks = paused ? read_ticks() : 0;
        state_ = paused ? State::paused : State::recording;
    });
}

void Recorder::finish() noexcept {
    write([&] {
        journal_.check_file();
        close(RankState::finished);
    });
}

void Recorder::give_up(const char* cause) noexcept {
    write([&] { throw Error(cause); });
}

void Recorder::close(RankState state) noexcept {
    state_ = State::ended;
    journal_.close(state);
}

}  // namespace a2ascope
