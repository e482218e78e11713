#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "measure/engine.hpp"
#include "measure/named_patterns.hpp"
#include "measure/nodes.hpp"
#include "measure/replay.hpp"
#include "measure/statistics.hpp"
#include "present/page.hpp"
#include "store/profile_file.hpp"

namespace a2ascope {

struct BenchOptions {
    std::vector<std::string> patterns;  ///< Names, paths of Matrix Market files, and lists of those between commas.
    PatternOptions pattern;
    std::optional<std::string> replay_path;  ///< In place of `patterns`.
    std::function<ProfileFile(const std::string&)> open_profile;
    ReplayOptions replay;
    std::optional<std::uint64_t> nodes;
    std::optional<std::uint64_t> iterations;  ///< Of each pattern, or of the whole replay.
    double byte_factor = 1;
    EngineOptions engine;
    std::function<std::optional<exchange::Policy>()> read_policy;  ///< Empty, or giving nothing, for the library.
};

struct StepResult {
    std::string name;
    std::uint64_t planned_calls = 0;
    NodeTraffic traffic;  ///< Of one call.
    TimeDistribution times;
    std::vector<std::string> served_by = {};  ///< Names of algorithms, or "library". Empty without a policy.
};

struct BenchResult {
    std::string library;
    std::string algorithm;  ///< As asked for; empty if none was.
    std::uint32_t rank_count = 0;
    std::size_t host_count = 0;
    /// What traffic is counted by: the hosts if there are several, else any groups that stand for nodes.
    HostMap nodes;
    double byte_factor = 1;
    double call_factor = 1;
    std::vector<StepResult> steps;
    std::optional<Coverage> coverage;  ///< Of a replay.
    bool budget_was_spent = false;
    int signal = 0;
};

/// Only rank 0 reads files, and only its result has more than the signal. Throws `JobError` on every rank, or on none.
BenchResult run_bench(World& world, const BenchOptions& options);

std::string text_bench(const BenchResult& result, TextStyle style);
void write_json_bench(std::ostream& out, const BenchResult& result);

}  // namespace a2ascope
