#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/surroundings.hpp"
#include "model/bytes.hpp"
#include "model/profile.hpp"

namespace a2ascope::check {

/// Stands for MPI_ANY_SOURCE.
inline constexpr Rank any_rank = no_id - 1;

/// A send or receive that is not complete.
struct Transfer {
    static constexpr std::int32_t any_tag = -1;

    bool sends = false;
    Rank peer = any_rank;
    std::int32_t tag = any_tag;
    std::uint64_t communicator = 0;  ///< 0 if it may be any.
};

/// Something that a rank has to do.
struct Need {
    Rank rank = no_id;
    std::uint64_t round = 0;  ///< Its part in this round; 0 for a send or receive.

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 objects to the code that the compiler generates.
    friend auto operator<=>(const Need&, const Need&) = default;
};

/// Why a rank does not do what is needed of it.
struct Wait {
    /// 0 if the rank itself is held up in a call. Otherwise a round that it has started and still passes on.
    std::uint64_t relayed_round = 0;
    std::uint64_t serial = 0;  ///< Differs from call to call.
    std::vector<Need> any_of;  ///< What would end the wait. Empty if the rank is not known to be stuck.
    std::vector<Transfer> transfers;
    bool has_other_threads = false;  ///< Which could call MPI meanwhile.
    std::string call;
    std::string stack;
};

void encode(const Wait& wait, ByteWriter& out);
Wait decode_wait(ByteReader& in);

/// All that one rank's wait depends on, found by asking one rank after another.
class WaitGraph {
public:
    WaitGraph(Rank origin, Wait wait, std::uint32_t rank_count);

    /// Nothing when the graph is whole.
    std::optional<Need> next_question();
    void add_answer(Need question, Wait wait);

    /// For a whole graph: no message in it can be delivered, and all its ranks wait for the origin in turn.
    bool is_knot() const;
    /// Equal if every rank was still in the same call.
    std::uint64_t fingerprint() const { return fingerprint_; }
    /// A deadlock, or only a warning if another thread could end it.
    Problem describe() const;

private:
    /// A rank, and `Wait::relayed_round`.
    using Node = Need;

    bool has_match() const;
    /// Looks past the ranks that are in the same collective.
    Rank culprit(Need need) const;

    Node origin_;
    std::uint32_t rank_count_;
    std::map<Node, Wait> waits_;
    std::map<Need, Node> answers_;
    std::vector<Need> questions_;
    Rank next_of_all_;  // After a wildcard, every rank is asked.
    bool has_wildcard_ = false;
    std::uint64_t fingerprint_ = 0;
};

}  // namespace a2ascope::check
