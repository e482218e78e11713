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
#include "mpi/record/communicators.hpp"
#include "mpi/record/optional_lock.hpp"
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
    bool wants(Operation operation) const { return recording() && settings_.operations[operation.index()]; }
    bool threaded() const { return settings_.threaded; }

    std::optional<JournalWriter::Entry> enter(Communicator& comm, const SizedCall& call, Caller caller) noexcept;
    void leave(StreamKey stream, JournalWriter::Entry entry, bool rejected) noexcept;

    std::optional<JournalWriter::Pending> start(Communicator& comm, const SizedCall& call, Caller caller) noexcept;
    std::optional<JournalWriter::Pending> start(PersistentCollective& collective) noexcept;
    /// `duration` is in ticks, or `log_word::rejected`.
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

    void set_paused(bool paused) noexcept;
    /// Closes the journal.
    void finish() noexcept;

private:
    enum class State { recording, paused, ended };

    /// Runs `work` under the lock, unless the journal is closed.
    template <class Work>
    void write(Work&& work) noexcept;
    void select(Stream& stream);
    std::uint8_t slot_for(Communicator& comm, const SizedCall& call, Caller caller);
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
