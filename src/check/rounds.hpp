#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "capture/flat_map.hpp"
#include "check/diagnosis.hpp"

namespace a2ascope::check {

/// The checking of one call on one rank.
struct Round {
    enum class Stage : std::uint8_t {
        adding,     ///< The records.
        failed,     ///< They do not add up, and the diagnosis needs `site`.
        comparing,  ///< Statements.
        closing,    ///< Nobody goes on until all have judged, since one may stop the job.
        done,
    };

    std::uint64_t id = 0;
    const Channel* channel = nullptr;
    Call call;
    Site site = no_site;  ///< A blocking call finds it only when it is needed.
    Stage stage = Stage::adding;
    bool is_kept = false;       ///< It is a `KeptRound`.
    bool may_be_legal = false;  ///< Though the records do not add up, as with MPI_PACKED.
    Subject subject = Subject::terms;
    Tally tally;
    std::vector<Statement> statements;
    std::size_t expected_statements = 0;

    /// A rank that it waits for, or `no_id` if that is not known.
    Rank awaited() const { return stage == Stage::adding ? tally.awaited() : no_id; }
};

/// A round that outlives the function that started it, and so has copies of the arguments.
struct KeptRound : Round {
    KeptRound(std::uint64_t its_id, std::shared_ptr<const Channel> its_channel, const Call& its_call, Site its_site);

    std::uint64_t held_since_ns = 0;  ///< When the application first asked whether the call is complete.
    bool is_released = false;

private:
    struct Copies {
        std::vector<std::int64_t> counts;
        std::vector<Link> links;
        std::vector<const Datatype*> types;
        std::vector<std::shared_ptr<const Datatype>> owners;
    };

    std::shared_ptr<const Channel> kept_channel_;
    std::array<Copies, 4> copies_;
};

/// A rank's unfinished rounds. It never waits: it acts when a round starts and when a message arrives.
class Rounds {
public:
    Rounds(Surroundings& surroundings, const Weights& weights) : surroundings_(surroundings), weights_(weights) {}

    /// `round` must stay until it is done.
    void start(Round& round, const Record& own);
    void start(std::unique_ptr<KeptRound> round);
    /// For a round that has failed, once it has a site.
    void resume(Round& round) { advance(round); }

    void receive(Rank from, const Packet& packet);
    /// A letter, after its first byte.
    void receive_statement(Rank from, std::string_view bytes);

    /// Null if it is done, or has not started.
    Round* find(std::uint64_t id) {
        Round** round = open_.find(id);
        return round != nullptr ? *round : nullptr;
    }
    std::size_t kept_count() const { return kept_.size(); }
    /// How many kept rounds have ended before their release, since this was last asked.
    std::uint64_t take_timely_count() { return std::exchange(timely_count_, 0); }
    /// 0 if there is none.
    std::uint64_t any_kept() const { return kept_.empty() ? 0 : kept_.begin()->first; }

private:
    void start_tally(Round& round, const Record& own);
    void advance(Round& round);
    void diagnose(Round& round);
    auto sender_for(const Round& round);

    Surroundings& surroundings_;
    const Weights& weights_;
    FlatMap<Round*> open_;
    std::unordered_map<std::uint64_t, std::unique_ptr<KeptRound>> kept_;
    std::unordered_multimap<std::uint64_t, std::pair<Rank, Record>> early_;
    std::uint64_t timely_count_ = 0;
};

}  // namespace a2ascope::check
