#pragma once

#include <iosfwd>
#include <optional>

#include "exchange/rule.hpp"
#include "guide/contest.hpp"
#include "guide/lesson.hpp"
#include "present/page.hpp"

namespace a2ascope {

inline constexpr std::uint32_t max_explained_ranks = 65536;

struct BlockRoute {
    std::uint32_t origin;
    std::uint32_t destination;
};

/// What `explain` is asked.
struct Question {
    Algorithm algorithm;
    NodeLayout layout;
    Sizes sizes = Sizes::known_to_all;
    std::uint64_t block_bytes = 1024;
    Machine machine = {};
    std::optional<std::uint32_t> followed_rank = {};
    std::optional<BlockRoute> followed_block = {};
};

/// What it finds out, before that is put into text or JSON.
struct Explanation {
    /// Throws `Error` if the question names a rank that is not there, or follows anything without a lesson.
    explicit Explanation(const Question& asked);

    Question question;
    std::vector<exchange::Band> bands;  ///< For `auto`: its built-in choices.
    exchange::Choice shown;             ///< For `auto`, its choice for the question's blocks.
    std::vector<Entrant> entrants;      ///< The shown one among them, and the fastest first.
    std::optional<Lesson> lesson;       ///< None for `shared` and the library.

    // These are about the shown algorithm, and so need one.
    std::uint32_t steps() const;
    std::uint64_t blocks_per_rank() const;
    std::string summary() const;
    /// What `shared` does, in order.
    std::vector<std::string> shared_phases() const;
};

std::string text_explanation(const Explanation& explanation, TextStyle style);
void write_json_explanation(std::ostream& out, const Explanation& explanation);

}  // namespace a2ascope
