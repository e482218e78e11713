#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "capture/clock.hpp"
#include "capture/stack_cache.hpp"
#include "capture/stack_log.hpp"
#include "journal/journal_writer.hpp"
#include "mpi/common/optional_lock.hpp"
#include "mpi/record/communicator.hpp"
#include "mpi/record/signatures.hpp"

namespace a2ascope {

/// A persistent collective, whose starts are a stream of their own: ranks may start several in different orders.
struct PersistentCollective {
    Operation operation;
    Stream stream;
    std::string signature;
};

/// Puts one rank's calls into its journal. It never communicates, and makes no MPI call while it holds its lock.
/// No exception leaves it: after a failure it reports once, and records nothing more.
class Recorder {
public:
    struct Settings {
        Rank rank;
        bool threaded;
        OperationSet operations;
        std::function<void(const std::string&)> on_failure;
    };

    Recorder(JournalWriter& journal, Settings settings);

    /// Runs `work`; returns false, having given up, if it throws.
    template <class Work>
    [[gnu::always_inline]] bool attempt(Work&& work) noexcept {
        try {
            work();
            return true;
        } catch (const std::exception& failure) {
            give_up(failure.what());
            return false;
        }
    }

    bool recording() const { return state_.load(std::memory_order_relaxed) == State::recording; }
    [[gnu::always_inline]] bool wants(Operation operation) const {
        return recording() && settings_.operations[operation.index()];
    }
    bool threaded() const { return settings_.threaded; }

    [[gnu::always_inline]] JournalWriter::Entry enter(Communicator& comm, const SizedCall& call,
                                                      Caller caller) noexcept {
        JournalWriter::Entry entry{};
        write([&]() __attribute__((always_inline)) {
            const std::uint8_t slot = slot_for(comm, call, caller);
            entry = journal_.enter(slot, read_ticks());
        });
        return entry;
    }
    /// Takes back the call that was entered, and enters `call` at the same moment.
    JournalWriter::Entry correct(Communicator& comm, JournalWriter::Entry entry, SizedCall call,
                                 Caller caller) noexcept;
    [[gnu::always_inline]] void leave(StreamKey stream, JournalWriter::Entry entry, bool rejected) noexcept {
        const std::uint64_t duration = rejected ? log_word::rejected : ticks_since(entry.start_ticks, read_ticks());
        write([&]() __attribute__((always_inline)) { journal_.leave(stream, entry, duration); });
    }

    std::optional<JournalWriter::Pending> start(Communicator& comm, const SizedCall& call, Caller caller) noexcept;
    std::optional<JournalWriter::Pending> start(PersistentCollective& collective) noexcept;
    /// `duration` is in ticks, or `log_word::never_returned`.
    void complete(const JournalWriter::Pending& pending, std::uint64_t duration) noexcept;
    void add_nonblocking_busy_ticks(std::uint64_t ticks) noexcept {
        add(journal_.header().nonblocking_busy_ticks, ticks);
    }
    PersistentCollective prepare(Communicator& comm, const SizedCall& call, Caller caller) noexcept;

    void count_message(Rank destination, std::uint64_t bytes) noexcept {
        if (!recording() || destination == no_id) return;
        add(journal_.counters()[destination].bytes, bytes);
        add(journal_.counters()[destination].messages, 1);
    }

    /// For what is no part of any call.
    void put_blob(BlobKind kind, std::string_view bytes) noexcept {
        write([&] { journal_.put_blob(kind, bytes); });
    }

    void set_paused(bool paused) noexcept;
    /// Closes the journal.
    void finish() noexcept;

private:
    enum class State { recording, paused, ended };

    /// Runs `work` under the lock, unless the journal is closed.
    template <class Work>
    [[gnu::always_inline]] void write(Work&& work) noexcept {
        lock_.lock();
        try {
            if (state_.load(std::memory_order_relaxed) != State::ended) [[likely]]
                work();
        } catch (const std::exception& failure) {
            fail(failure.what());
        }
        lock_.unlock();
    }

    [[gnu::always_inline]] std::uint8_t slot_for(Communicator& comm, const SizedCall& call, Caller caller) {
        const std::uint64_t hash = call.hash();
        const std::uint64_t stack_hash = stacks_.identify(caller);
        select(comm.stream);
        const auto [slot, is_new] = comm.slots.find_or_add(hash ^ stack_hash);
        if (is_new) define(slot, SizedCall(call), comm, stack_hash);
        return slot;
    }

    [[gnu::always_inline]] void select(Stream& stream) {
        journal_.select(stream.key);
        if (!stream.in_journal || stream.skipped != 0) [[unlikely]]
            catch_up(stream);
    }

    [[gnu::noinline]] void catch_up(Stream& stream);
    [[gnu::noinline]] void define(std::uint8_t slot, const SizedCall& call, const Communicator& comm,
                                  std::uint64_t stack_hash);
    /// Under the lock, as nothing more may be logged.
    [[gnu::noinline]] void fail(const char* cause) noexcept;
    void give_up(const char* cause) noexcept;
    void close(RankState state) noexcept;

    void add(std::uint64_t& counter, std::uint64_t amount) const {
        if (threaded()) {
            std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
        } else {
            counter += amount;
        }
    }

    JournalWriter& journal_;
    Settings settings_;
    std::atomic<State> state_{State::recording};
    OptionalLock lock_;
    StackLog stack_log_;
    StackCache stacks_;
    SignatureEncoder encoder_;
};

}  // namespace a2ascope
