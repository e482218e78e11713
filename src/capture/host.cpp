#include "capture/host.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <vector>

#include "capture/clock.hpp"
#include "model/hash.hpp"
#include "store/system_files.hpp"

namespace a2ascope {
namespace {

std::string host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::vector<std::size_t> allowed_cores() {
    std::array<cpu_set_t, 8> mask{};
    std::vector<std::size_t> cores;
    ::sched_getaffinity(0, sizeof mask, mask.data());
    for (std::size_t core = 0; core < 8 * sizeof mask; ++core) {
        if (CPU_ISSET_S(core, sizeof mask, mask.data())) cores.push_back(core);
    }
    return cores;
}

std::string as_ranges(const std::vector<std::size_t>& cores) {
    std::string text;
    for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
        while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
        if (first > 0) text += ',';
        text += std::to_string(cores[first]);
        if (last > first) text += '-' + std::to_string(cores[last]);
    }
    return text;
}

/// Whether a list such as "0-3,8" holds all of `cores`. Both rise.
bool covers(const std::string& list, const std::vector<std::size_t>& cores) {
    auto core = cores.begin();
    for (const char* next = list.c_str(); std::isdigit(static_cast<unsigned char>(*next)) != 0;) {
        char* end = nullptr;
        const std::size_t first = std::strtoul(next, &end, 10);
        const std::size_t last = *end == '-' ? std::strtoul(end + 1, &end, 10) : first;
        while (core != cores.end() && first <= *core && *core <= last) ++core;
        next = *end == ',' ? end + 1 : end;
    }
    return core == cores.end();
}

/// -1 unless all of `cores` are on one socket.
std::int32_t socket_of(const std::vector<std::size_t>& cores) {
    const std::string topology = "/sys/devices/system/cpu/cpu" + std::to_string(cores.front()) + "/topology/";
    const std::string id = read_system_file(topology + "physical_package_id");
    if (id.empty() || (cores.size() > 1 && !covers(read_system_file(topology + "core_siblings_list"), cores)))
        return -1;
    return static_cast<std::int32_t>(std::strtol(id.c_str(), nullptr, 10));
}

}  // namespace

RankInfo describe_process() {
    const std::vector<std::size_t> cores = allowed_cores();
    RankInfo rank;
    rank.host = host_name();
    rank.cores = as_ranges(cores);
    rank.pid = static_cast<std::uint32_t>(::getpid());
    if (!cores.empty()) rank.socket = socket_of(cores);
    return rank;
}

std::size_t thread_count() {
    return std::strtoull(process_status("self", "Threads").c_str(), nullptr, 10);
}

std::string node_name() {
    std::string name = host_name();
    // Containers on different machines can have one host name, and those on one machine different clocks.
    const std::string facts = name + read_system_file("/proc/sys/kernel/random/boot_id") +
                              read_system_file("/proc/self/timens_offsets") + (ticks_are_cycles ? "cycles" : "ns");
    std::replace(name.begin(), name.end(), '/', '_');
    return name + '.' + std::to_string(hash_bytes(facts) >> 32);
}

}  // namespace a2ascope
