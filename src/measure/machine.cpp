#include "measure/machine.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "analysis/text.hpp"
#include "measure/together.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

std::string own_host_name() {
    utsname system{};
    ::uname(&system);
    return system.nodename;
}

std::uint64_t available_memory_bytes() {
    std::ifstream file("/proc/meminfo");
    std::uint64_t kibibytes = 0;
    for (std::string word; file >> word;) {
        if (word == "MemAvailable:" && file >> kibibytes) return kibibytes << 10;
    }
    return UINT64_MAX;
}

/// Each limit on this process's memory, under a name that all ranks have that share it.
std::map<std::string, std::uint64_t> memory_limits() {
    std::string kernel;  // Containers have host names of their own, but not memory.
    std::ifstream("/proc/sys/kernel/random/boot_id") >> kernel;
    std::map<std::string, std::uint64_t> limits{{kernel.empty() ? own_host_name() : kernel, available_memory_bytes()}};

    // Batch systems limit a job by control groups, in either version.
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::/");
        if (!is_unified && line.find(":memory:/") == std::string::npos) continue;
        std::filesystem::path folder = is_unified ? "/sys/fs" : "/sys/fs/cgroup";
        const std::string below = (is_unified ? "cgroup" : "memory") + line.substr(line.find('/'));
        for (const std::filesystem::path& name : std::filesystem::path(below)) {
            folder /= name;
            std::uint64_t bytes = 0;
            std::ifstream file(folder / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
            if (file >> bytes) limits[own_host_name() + folder.string()] = bytes;
        }
    }
    return limits;
}

struct MemoryPool {
    std::string host;
    std::uint64_t ranks = 0;
    std::uint64_t wanted_bytes = 0;
    std::uint64_t limit_bytes = UINT64_MAX;
};

void check_memory_pools(const std::vector<std::string>& requests, std::string_view remedy) {
    std::map<std::string_view, MemoryPool> pools;
    for (const std::string& request : requests) {
        ByteReader in(request);
        const std::string_view host = in.text();
        const std::uint64_t bytes = in.number();
        while (!in.done()) {
            MemoryPool& pool = pools[in.text()];
            if (pool.ranks++ == 0) pool.host = host;
            pool.wanted_bytes += std::min(bytes, UINT64_MAX - pool.wanted_bytes);
            pool.limit_bytes = std::min(pool.limit_bytes, in.number());
        }
    }
    for (const auto& [name, pool] : pools) {
        if (pool.wanted_bytes <= pool.limit_bytes / 10 * 9) continue;  // MPI needs some too.
        throw Error(
            fmt::format("the buffers of {} on {} would take {}, and only {} of memory is available, of which a "
                        "tenth is left for MPI; {}",
                        format_count(pool.ranks, "rank"), printable(pool.host), format_bytes(pool.wanted_bytes),
                        format_bytes(pool.limit_bytes), remedy));
    }
}

}  // namespace

HostMap gather_hosts(World& world) {
    const std::string name = own_host_name();
    return map_hosts(world.gather(name.empty() ? "unnamed" : name));
}

void require_memory(World& world, std::uint64_t bytes, std::string_view remedy) {
    ByteWriter request;
    request.text(own_host_name());
    request.number(bytes);
    for (const auto& [name, limit_bytes] : memory_limits()) {
        request.text(name);
        request.number(limit_bytes);
    }
    const std::vector<std::string> requests = world.gather(request.view());
    on_first_rank(world, [&] { check_memory_pools(requests, remedy); });
}

}  // namespace a2ascope
