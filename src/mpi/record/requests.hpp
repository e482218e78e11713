#pragma once

#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <variant>
#include <vector>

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
    using HeldList = std::pmr::vector<Held>;
    struct PersistentSend {
        Rank destination;
        std::uint64_t bytes;
    };
    using Persistent = std::variant<PersistentSend, PersistentCollective>;

    explicit Requests(Recorder& recorder) : recorder_(recorder), lock_(recorder.threaded()) {}

    bool any_in_flight() const { return in_flight_count_.load(std::memory_order_relaxed) != 0; }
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
    std::pmr::unsynchronized_pool_resource nodes_;
    std::pmr::unordered_map<MPI_Request, InFlight> in_flight_{&nodes_};
    std::atomic<std::size_t> in_flight_count_{0};
    std::unordered_map<MPI_Request, Persistent> persistent_;
};

}  // namespace a2ascope
