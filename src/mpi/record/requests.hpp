#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <variant>
#include <vector>

#include "capture/flat_map.hpp"
#include "mpi/record/recorder.hpp"

namespace a2ascope {

/// Follows requests: collectives from their start to their completion, and persistent ones until they are freed.
class Requests {
public:
    struct InFlight {
        JournalWriter::Pending pending;
        std::uint64_t started_ticks;  ///< When the call that started it returned.
    };
    /// A collective among the requests of one MPI call.
    struct Held {
        std::size_t index;
        MPI_Request request;
        InFlight call;
    };
    /// The first few need no allocation.
    class HeldList {
    public:
        void push_back(const Held& held) {
            if (size_ == few_.size()) many_.assign(few_.begin(), few_.end());
            size_ < few_.size() ? void(few_[size_] = held) : many_.push_back(held);
            ++size_;
        }
        std::span<const Held> all() const { return {size_ <= few_.size() ? few_.data() : many_.data(), size_}; }

    private:
        std::size_t size_ = 0;
        std::array<Held, 8> few_;
        std::vector<Held> many_;
    };
    struct PersistentSend {
        Rank destination;
        std::uint64_t bytes;
    };
    using Persistent = std::variant<PersistentSend, PersistentCollective>;

    explicit Requests(Recorder& recorder) : recorder_(recorder), lock_(recorder.threaded()) {}

    bool any_in_flight() const { return in_flight_count_.load(std::memory_order_relaxed) != 0; }
    /// MPI has accepted these collectives.
    [[gnu::noinline]] void confirm_started(std::span<const Held> started) noexcept;
    void add_in_flight(MPI_Request request, const InFlight& call);
    /// Takes the collectives out before MPI may complete them: another thread can get the same handle at once.
    void take_in_flight(std::span<const MPI_Request> requests, HeldList& held);

    void add_persistent(MPI_Request request, Persistent persistent);
    /// Counts the sends among `requests` and logs the starts of the collectives.
    void start(std::span<const MPI_Request> requests, HeldList& started);
    void forget(MPI_Request request);

    /// Ends the collectives that the application never waited for.
    void finish();

private:
    void end_at_start(const InFlight& call);

    Recorder& recorder_;
    OptionalLock lock_;
    FlatMap<InFlight> in_flight_;
    std::atomic<std::size_t> in_flight_count_{0};
    std::unordered_map<MPI_Request, Persistent> persistent_;
};

}  // namespace a2ascope
