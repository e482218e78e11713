#pragma once

#include <optional>
#include <span>
#include <string>

#include "check/call.hpp"
#include "check/surroundings.hpp"

// After the records of a call have failed to add up, ranks send each other exact statements to find out why.

namespace a2ascope::check {

struct Statement {
    Rank from;
    std::string bytes;
};

/// What the ranks differ in.
enum class Subject : std::uint8_t {
    terms,  ///< All tell the first rank what they called.
    links,  ///< All tell the first rank their neighbours.
    types,  ///< Each sender tells its receivers what it sends.
};

inline Subject subject_of(const Record& total) {
    if (!total.agrees()) return Subject::terms;
    return !total.is_rooted && total.claims != 0 ? Subject::links : Subject::types;
}

/// One rank's part in that.
struct Diagnosis {
    const Channel& channel;
    const Call& call;
    Subject subject;

    /// Each statement begins with `prefix`.
    void send_statements(std::string_view prefix, std::string_view own_stack, Surroundings& surroundings) const;
    std::size_t expected_statements() const;
    /// Nothing if this rank's part is right, as when MPI_PACKED stands for other types.
    std::optional<Problem> judge(std::span<const Statement> statements, std::string_view own_stack) const;
};

/// "MPI_Bcast on MPI_COMM_WORLD".
std::string describe_call(std::string_view function, std::string_view communicator);

}  // namespace a2ascope::check
