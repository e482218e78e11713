#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "check/rounds.hpp"
#include "check/wait_graph.hpp"

namespace a2ascope::check {

/// Looks for a deadlock when a call has waited too long, and answers other ranks that do.
///
/// No rank is special. Each that has waited for the timeout follows its own wait, and leaves the matter to any rank of
/// higher priority that it meets. Priorities are random, so few searches get far. A knot counts only if a second
/// search, a while later, finds the same, as a message may have been on its way.
class HangWatch {
public:
    HangWatch(Surroundings& surroundings, Rounds& rounds, Rank rank, std::uint32_t rank_count,
              std::uint64_t timeout_ns);

    /// These take a letter, after its first byte.
    void receive_question(Rank from, std::string_view bytes);
    void receive_answer(std::string_view bytes);

    /// For a waiting call to call again and again. `serial` differs from call to call, and is not 0.
    void attend(std::uint64_t serial, std::uint64_t since_ns, std::uint64_t now_ns,
                const std::function<Wait()>& describe);

private:
    struct Question {
        std::uint64_t number;
        std::uint64_t round;
    };
    /// What goes on for as long as one call waits.
    struct Search {
        std::uint64_t serial = 0;
        std::uint64_t attended_ns = 0;
        std::uint64_t next_start_ns = 0;
        std::optional<WaitGraph> graph;
        std::optional<Need> asked;
        std::uint64_t asked_ns = 0;
        std::optional<Wait> answer;
        std::optional<std::uint64_t> knot;  // The fingerprint of the previous graph, if it was one.
        bool has_warned = false;
        bool is_over = false;
    };

    void answer(Rank to, Question question, const Wait& wait);
    /// Returns whether the graph is still of use.
    bool extend_graph(std::uint64_t now_ns);
    void warn_of_silence(const Wait& own, std::uint64_t waited_ns);

    Surroundings& surroundings_;
    Rounds& rounds_;
    Rank rank_;
    std::uint32_t rank_count_;
    std::uint64_t timeout_ns_;
    std::uint64_t interval_ns_;
    std::map<Rank, Question> questions_;
    std::uint64_t question_count_ = 0;
    Search search_;
};

/// Hands a letter to whichever of the two it is for.
void deliver_letter(Rank from, std::string_view letter, Rounds& rounds, HangWatch& watch);

}  // namespace a2ascope::check
