#pragma once

#include <filesystem>

#include "schedule/cost_model.hpp"

namespace a2ascope {

/// The cost model with a survey's speeds. Throws `Error` if it has none between nodes; others that it lacks stay usual.
Machine surveyed_machine(const std::filesystem::path& path);

}  // namespace a2ascope
