#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tune/controls.hpp"
#include "tune/results.hpp"

namespace a2ascope::tune {

/// What the user's environment held that would have passed for the library's default.
struct SetAside {
    std::vector<std::string> variables;
    std::string rules_file;  ///< Open MPI's, if it was in force.
};

/// Comes before MPI starts. It lets algorithms be forced, and leaves none forced. Only the rank that writes the
/// settings need ask Open MPI for a rules file that is not named in the environment.
SetAside prepare_environment(bool asks_open_mpi);

/// The MPI library's algorithms, and how to make it use one. Every rank has one.
class Library {
public:
    /// Collective.
    Library(World& world, Controls& controls);

    /// Why none of its algorithms can be tried. Empty if they can.
    const std::string& obstacle() const { return obstacle_; }
    /// Those that work on this many ranks: the default, the library's others, and then a2ascope's own.
    std::vector<Contender> contenders(Method method, std::uint32_t ranks) const;

    /// Open MPI applies it to the communicators that are made from now on, and MPICH to the calls.
    void force(Method method, const Contender& contender);
    void release(Method method) { force(method, {}); }

private:
    std::string variable(Method method) const;
    std::string find_obstacle(World& world);
    std::vector<Contender> mpich_contenders(Method method, std::uint32_t ranks) const;

    Controls& controls_;
    std::string obstacle_;
};

}  // namespace a2ascope::tune
