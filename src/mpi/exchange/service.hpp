#pragma once

#include <array>
#include <list>
#include <optional>

#include "exchange/rule.hpp"
#include "mpi/exchange/relay.hpp"
#include "mpi/exchange/shared.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope::exchange {

/// Serves the calls on one communicator. Every decision here rests on what all its ranks know alike.
class Service {
public:
    struct Result {
        bool served;
        std::uint32_t block_bytes;  ///< The largest of any rank, if the algorithm has found that out.
    };

    /// Collective, as is all below.
    Service(Channel& channel, MPI_Comm comm, const Table& table);

    Peers& peers() { return peers_; }
    ServedBy serve(const Algorithm& algorithm, const Call& call);

private:
    /// What `auto` keeps for one operation.
    struct Habit {
        std::vector<Band> bands;
        std::size_t latest = 0;      ///< The band of the latest call whose size was found out.
        std::uint32_t declined = 0;  ///< How many of those in a row went to the library.
        std::uint32_t unasked = 0;   ///< How many calls will go there without a vote.

        std::size_t band_of(std::uint64_t block_bytes) const;
        [[gnu::noinline]] void drop_shared();
    };

    ServedBy choose_and_serve(const Call& call);
    ServedBy find_size_and_serve(Habit& habit, const Call& call);
    bool declines_at_once(Habit& habit, const Band& guess, const Call& call);
    ServedBy serve_band(const Band& band, const Call& call);
    /// A voting algorithm declines a call that has a block above `most_bytes`.
    Result run(const Algorithm& algorithm, const Call& call, std::uint64_t most_bytes);
    /// Whether its blocks travel with votes. It sets the shared memory up, and without that `shared` does nothing.
    bool votes(const Algorithm& algorithm);
    Relay& relay(const Algorithm& algorithm);

    Peers peers_;
    std::array<Habit, 2> habits_;
    std::optional<Shared> shared_;
    std::list<Relay> relays_;
};

}  // namespace a2ascope::exchange
