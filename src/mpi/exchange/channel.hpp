#pragma once

#include <sched.h>

#include <bitset>
#include <cstdint>
#include <mutex>
#include <span>

#include "mpi/common/relax.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope::exchange {

/// The one private communicator that carries the messages of all the application's communicators, so that they take no
/// context ids. Tags keep them apart.
class Channel {
public:
    static constexpr int no_tags = 0;
    static constexpr int tags_per_communicator = 2;

    /// Collective, as is `close`.
    explicit Channel(MPI_Comm everyone);
    void close();

    MPI_Comm comm() const { return comm_; }
    MPI_Group group() const { return group_; }
    /// The lowest rank on this rank's node.
    int node() const { return node_; }
    /// Whether any node has more ranks than cores.
    bool crowded() const { return crowded_; }

    /// The first of the tags under which this rank receives for one communicator, or `no_tags`.
    int take_tags();
    void release_tags(int first);

    /// For what the library does not see. It makes the application's pending messages progress meanwhile.
    template <class Ready>
    void wait_until(Ready&& ready) const {
        for (std::uint64_t turn = 1; !ready(); ++turn) {
            if (turn % (crowded_ || turn > spins ? 8 : 128) == 0) make_progress();
            pause(turn);
        }
    }
    /// Waits for all, and returns the first error.
    int wait(std::span<MPI_Request> requests) const;

private:
    static constexpr std::uint64_t spins = 256;
    static constexpr int tag_count = 32768;  // What MPI promises.

    void make_progress() const;
    void pause(std::uint64_t turn) const {
        if (crowded_ || turn > spins) {
            sched_yield();
        } else {
            relax();
        }
    }

    MPI_Comm comm_ = MPI_COMM_NULL;
    MPI_Group group_ = MPI_GROUP_NULL;
    int node_ = 0;
    bool crowded_ = false;
    std::mutex mutex_;
    std::bitset<tag_count / tags_per_communicator> taken_{1};
    std::size_t last_taken_ = 0;
};

}  // namespace a2ascope::exchange
