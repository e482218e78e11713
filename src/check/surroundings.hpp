#pragma once

#include <cstdint>
#include <string>

#include "check/record.hpp"
#include "model/finding.hpp"

namespace a2ascope::check {

/// Stands for a call stack of this rank.
using Site = std::uint32_t;
inline constexpr Site no_site = UINT32_MAX;

struct Problem {
    CheckFinding finding;
    bool stops = false;  ///< Going on would hang or corrupt.
};

/// The first byte of a *letter*: a message of any length, which ranks send only after a mismatch or a long wait.
enum class Letter : char { statement, question, answer };

/// What a rank's checking needs from outside. Nothing here waits for another rank.
class Surroundings {
public:
    virtual ~Surroundings() = default;

    virtual void send(Rank to, const Packet& packet) = 0;
    virtual void send(Rank to, std::string letter) = 0;
    /// From `encode_stack`.
    virtual std::string stack_of(Site site) = 0;
    /// Does not return if it stops the job.
    virtual void report(Problem problem) = 0;
};

}  // namespace a2ascope::check
