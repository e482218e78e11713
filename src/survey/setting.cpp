#include "survey/setting.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "present/quantities.hpp"
#include "survey/node_map.hpp"

namespace a2ascope {
namespace {

constexpr std::array tuning_prefixes{"OMPI_MCA_pml",   "OMPI_MCA_btl", "OMPI_MCA_mtl", "OMPI_MCA_coll", "OMPI_MCA_mpi_",
                                     "OMPI_MCA_hwloc", "MPIR_CVAR_",   "MPICH_",       "UCX_",          "UCC_",
                                     "HCOLL_",         "FI_",          "PSM2_",        "PSM3_"};
constexpr std::array private_words{"key",    "token",  "secret", "pass", "pwd",      "cred",
                                   "licens", "cookie", "auth",   "uuid", "hostname", "_if_"};

std::string processor_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2) + ", ";
    }
    return "";
}

void note_limits(const HostMap& hosts, Survey& survey) {
    const auto note = [&](bool applies, std::string text) {
        if (applies) survey.notes.push_back(std::move(text));
    };
    const std::size_t nodes = hosts.hosts.size();
    note(nodes == 1, "Nothing was measured between nodes, since the job had only one.");
    note(nodes == 2, "Slow nodes and links were not looked for: that takes three nodes.");
    note(nodes > most_mapped_nodes, fmt::format("The map is of the first {} nodes.", format_count(most_mapped_nodes)));
    note(nodes == survey.ranks, "Nothing was measured between ranks of one node, since no node had two.");
    note(nodes * fullest_host(hosts).ranks.size() != survey.ranks,
         "The nodes had unequal numbers of ranks. Rates of all ranks are those of the fullest.");
    note(hosts.hosts.front().ranks.size() > std::thread::hardware_concurrency(),
         "There were more ranks on a node than processors, so times include waiting for one.");
}

}  // namespace

std::vector<SurveySetting> mpi_settings(const std::vector<std::string>& environment) {
    std::vector<SurveySetting> settings;
    for (const std::string& entry : environment) {
        const std::string name = entry.substr(0, entry.find('='));
        const std::string plain = lower_case(name);
        if (name == entry ||
            std::ranges::none_of(tuning_prefixes, [&](const char* start) { return name.starts_with(start); }) ||
            std::ranges::any_of(private_words,
                                [&](const char* word) { return plain.find(word) != std::string::npos; })) {
            continue;
        }
        const std::string value = entry.substr(name.size() + 1);
        settings.push_back({printable(name), value.find('/') == std::string::npos ? printable(value) : "(a path)"});
    }
    std::ranges::sort(settings, {}, &SurveySetting::name);
    return settings;
}

Survey begin_survey(const HostMap& hosts, const std::string& library) {
    utsname system{};
    ::uname(&system);
    std::vector<std::string> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();

    Survey survey;
    survey.date = format_date(static_cast<std::uint64_t>(now.count()));
    survey.library = library;
    survey.processor = processor_name() + format_count(std::thread::hardware_concurrency(), "thread");
    survey.system = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
    survey.settings = mpi_settings(environment);
    survey.ranks = hosts.host_of_rank.size();
    for (const Host& host : hosts.hosts) survey.nodes.push_back({printable(host.name), host.ranks.size()});
    note_limits(hosts, survey);
    return survey;
}

}  // namespace a2ascope
