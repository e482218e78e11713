#pragma once

#include <string>
#include <vector>

#include "placement/launch/launcher.hpp"
#include "placement/plan.hpp"

namespace a2ascope {

/// How to make a launcher follow a plan.
struct Launch {
    Launcher launcher = Launcher::openmpi4;
    std::string path;               ///< Of the file.
    std::string contents;           ///< Of the file.
    std::string prefix;             ///< For a shell: all that goes before the program.
    std::string line;               ///< `prefix` and the recorded command.
    BindTo binding = BindTo::none;  ///< What the file or the line binds each rank to.
    bool sets_sockets = false;      ///< Whether each rank gets the socket that the plan gives it.
    std::vector<PlanCaveat> caveats;
};

/// The plan's, and then the launcher's.
std::vector<PlanCaveat> all_caveats(const PlacementPlan& plan, const std::optional<Launch>& launch);

/// Throws `Error` for a path or host name that the launcher would misread.
Launch prepare_launch(const PlacementPlan& plan, const RunInfo& run, Launcher launcher, const std::string& path);

}  // namespace a2ascope
