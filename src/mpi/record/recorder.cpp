#include "mpi/record/recorder.hpp"

namespace a2ascope {

Recorder::Recorder(JournalWriter& journal, Settings settings)
    : journal_(journal),
      settings_(std::move(settings)),
      lock_(settings_.threaded),
      stack_log_(journal),
      stacks_(std::bind_front(&StackLog::add, &stack_log_)),
      encoder_(settings_.rank) {}

void Recorder::catch_up(Stream& stream) {
    if (!std::exchange(stream.in_journal, true)) journal_.put_blob(BlobKind::members, stream.members->blob);
    if (stream.skipped != 0) journal_.skip(std::exchange(stream.skipped, 0));
}

void Recorder::define(std::uint8_t slot, const SizedCall& call, const Communicator& comm, std::uint64_t stack_hash) {
    journal_.put_blob(BlobKind::signature, SignatureEncoder::max_bytes(call, comm),
                      [&](char* out) { return encoder_.put(out, slot, call, comm, stack_hash); });
}

JournalWriter::Entry Recorder::correct(Communicator& comm, JournalWriter::Entry entry, SizedCall call,
                                       Caller caller) noexcept {
    write([&] {
        journal_.leave(comm.stream.key, entry, log_word::rejected);
        entry = journal_.enter(slot_for(comm, call, caller), entry.start_ticks);
    });
    return entry;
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
    write([&] {
        std::string room(SignatureEncoder::max_bytes(call, comm), '\0');
        collective.signature.assign(room.data(), encoder_.put(room.data(), 0, call, comm, stacks_.identify(caller)));
    });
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
    write([&] { fail(cause); });
}

void Recorder::fail(const char* cause) noexcept {
    close(RankState::gave_up);
    settings_.on_failure(cause);
}

void Recorder::close(RankState state) noexcept {
    state_ = State::ended;
    journal_.close(state);
}

}  // namespace a2ascope
