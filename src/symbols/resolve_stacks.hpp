#pragma once

#include <string>
#include <string_view>

namespace a2ascope {

/// Adds functions, files and lines to stacks from `StackEncoder`, from the modules' files on this machine. A module
/// that is gone, or was rebuilt since it ran, keeps its bare offsets.
std::string resolve_stacks(std::string_view encoded_stacks);

}  // namespace a2ascope
