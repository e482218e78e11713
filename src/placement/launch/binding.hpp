#pragma once

#include <cstdint>
#include <optional>

#include "analysis/hosts.hpp"

namespace a2ascope {

/// What a rank is tied to inside its node.
enum class BindTo : std::uint8_t { none, socket, core };

struct Binding {
    BindTo level = BindTo::none;
    std::uint32_t cores_per_rank = 1;
    std::uint32_t threads_per_core = 1;
    /// What were counted as cores may be hardware threads, and must be named as those to be sure that they exist.
    bool counts_threads = false;
    /// With `counts_threads`: launchers number threads through the node, and each socket starts this much later.
    std::uint32_t threads_per_socket = 0;
    /// Whether `BindTo::none` is what the profile shows or the user says, and so overrides a launcher's default.
    bool is_known = true;

    std::uint32_t cpus_per_rank() const { return cores_per_rank * threads_per_core; }
};

/// What the user says, in place of what the profile shows.
struct BindingChoice {
    std::optional<BindTo> level = {};
    std::optional<std::uint32_t> cores_per_rank = {};
    std::optional<std::uint32_t> sockets = {};
};

/// How the recorded ranks were bound; nothing if the profile does not say.
std::optional<Binding> recorded_binding(const Profile& profile, const HostMap& map);

/// Whether any rank was free to run on more than one CPU.
bool has_ranks_on_several_cpus(const Profile& profile);

/// How many of the host's ranks ran on each socket that had any, or all of them as one if some have no socket.
std::vector<std::uint32_t> ranks_by_socket(const Profile& profile, const Host& host);

}  // namespace a2ascope
