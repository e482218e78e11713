#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exchange/policy.hpp"
#include "model/run_info.hpp"
#include "model/served_by.hpp"

// All that measuring needs of MPI. `mpi/measure` implements it once for each library, and the program loads one.

namespace a2ascope {

enum class Method : std::uint8_t {
    alltoallv,
    alltoall,  ///< Only for equal blocks.
    messages,  ///< MPI_Irecv and MPI_Isend for each block that is not empty.
};

/// What a rank sends, or what it receives: a block for each member, counted in the transfer's unit.
struct Blocks {
    char* data = nullptr;
    std::vector<int> counts;
    std::vector<int> offsets;
};

class Transfer {
public:
    virtual ~Transfer() = default;
    virtual void run(const Blocks& sent, const Blocks& received) = 0;
    /// Who has served its calls so far. Empty unless the world has a policy.
    virtual std::set<ServedBy> servers() const { return {}; }
};

/// A communicator, on which each function is the one MPI call of its name. Peers are counted within it.
class Party {
public:
    virtual ~Party() = default;

    virtual void barrier() = 0;
    /// Adds `bytes` / 4 floats up.
    virtual void allreduce(const char* sent, char* received, int bytes) = 0;
    virtual void alltoall(const char* sent, char* received, int block_bytes) = 0;
    /// Counted in bytes.
    virtual void alltoallv(const Blocks& sent, const Blocks& received) = 0;

    virtual void send(int peer, const char* data, int bytes) = 0;
    virtual void receive(int peer, char* data, int bytes) = 0;
    virtual void start_send(int peer, const char* data, int bytes) = 0;
    virtual void start_receive(int peer, char* data, int bytes) = 0;
    /// For all that were started.
    virtual void wait() = 0;
};

/// The ranks of the job, from MPI_Init to MPI_Finalize.
class World {
public:
    virtual ~World() = default;

    virtual Rank rank() const = 0;
    virtual std::uint32_t size() const = 0;
    virtual std::string library() const = 0;

    /// Whether `a2ascope run` and other profilers see this rank's calls. At first they do not.
    virtual void set_recording(bool recording) = 0;
    /// Has a2ascope's own algorithms serve the transfers that are made later. Collective, and at most once.
    virtual void serve_with(const exchange::Policy& policy) = 0;
    /// Ends every rank, for a failure that the others cannot be told of.
    virtual void abort() = 0;

    virtual void barrier() = 0;
    /// Replaces each value by the largest that any rank has there.
    virtual void maximise(std::span<std::uint64_t> values) = 0;
    /// Rank 0 gets every rank's text, and the others nothing.
    virtual std::vector<std::string> gather(std::string_view text) = 0;
    /// Each rank gets its own of rank 0's texts.
    virtual std::string scatter(const std::vector<std::string>& texts) = 0;
    /// Every rank gets rank 0's text.
    virtual std::string broadcast(std::string text) = 0;

    /// `members` are rising world ranks. They all make it, and make any two that they share in the same order.
    virtual std::unique_ptr<Transfer> make_transfer(Method method, const std::vector<Rank>& members,
                                                    std::uint64_t unit_bytes) = 0;
    /// Likewise, but always on a new communicator, which follows the library's settings of this moment. Its members
    /// destroy it together.
    virtual std::unique_ptr<Party> make_party(const std::vector<Rank>& members) = 0;
};

/// What the module of each MPI library exports. The caller owns the result.
using OpenWorld = World*();
inline constexpr const char* open_world_symbol = "a2ascope_open_world";

}  // namespace a2ascope
