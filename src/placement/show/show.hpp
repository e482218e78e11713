#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include "placement/launch/launch_file.hpp"
#include "present/json_writer.hpp"
#include "present/page.hpp"

namespace a2ascope {

/// One sentence each: what the plan is compared with, and what it is predicted to gain.
std::string baseline_sentence(const PlacementPlan& plan);
std::string gain_sentence(const PlacementPlan& plan, bool counts_sockets = true);
/// Empty without a `saving`.
std::string saving_sentence(const PlacementPlan& plan);

/// Lists at most `top` hosts: the busiest.
std::string text_plan(const PlacementPlan& plan, const std::optional<Launch>& launch, std::size_t top,
                      TextStyle style = {});

/// Adds all but the caveats and the ranks' hosts to the object that is being written.
void write_plan_members(JsonWriter& json, const PlacementPlan& plan, bool counts_sockets = true);

void write_json_plan(std::ostream& out, const PlacementPlan& plan, const std::optional<Launch>& launch);

}  // namespace a2ascope
