#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace a2ascope {

/// A `StackResolver` that runs `program resolve-stacks`. If that fails, the stacks stay as modules and offsets.
std::string resolve_stacks_with(const std::filesystem::path& program, std::string_view stacks,
                                const std::function<void()>& while_waiting = {});

}  // namespace a2ascope
