#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What a survey finds. docs/survey.md describes each member, as a key of survey.json. An amount of 0 was not measured.

namespace a2ascope {

/// Of times in nanoseconds, or of rates in bytes a second.
struct Spread {
    std::uint64_t samples = 0;
    std::uint64_t p5 = 0;
    std::uint64_t median = 0;
    std::uint64_t p99 = 0;
};

Spread spread_of(std::vector<std::uint64_t> values);

/// At least 1.
std::uint64_t bytes_per_second(std::uint64_t bytes, std::uint64_t time_ns);

struct SurveyPoint {
    std::uint64_t bytes = 0;
    std::uint64_t calls_per_sample = 1;
    Spread value;
};

struct SurveyCurve {
    std::string measure;  ///< "latency", "bandwidth" or a collective's name.
    std::string scope;    ///< "within_node" or "between_nodes".
    std::string load;     ///< "one_pair" or "all_ranks".
    std::uint64_t ranks = 0;
    std::vector<SurveyPoint> points = {};
};

/// A message takes `latency_ns` and then its bytes at `bytes_per_s`.
struct LinkFit {
    std::uint64_t latency_ns = 0;
    std::uint64_t bytes_per_s = 0;
    std::uint64_t node_bytes_per_s = 0;  ///< Of all ranks of a node together.
};

struct SurveyNode {
    std::string name;
    std::uint64_t ranks = 0;
    Spread latency_ns = {};  ///< Over its cells of the map.
    Spread bytes_per_s = {};
};

/// By sender and then receiver.
using NodeMatrix = std::vector<std::vector<std::uint64_t>>;

struct NodeMap {
    std::uint64_t message_bytes = 0;
    NodeMatrix latency_ns;
    NodeMatrix bytes_per_s;
};

struct SurveyPairing {
    std::string kind;          ///< "quiet", "shift" or "random".
    std::uint64_t number = 0;  ///< The shift, or which of the random ones it is.
    std::uint64_t pairs = 0;
    std::uint64_t message_bytes = 0;
    Spread bytes_per_s;
    std::string slowest_from;
    std::string slowest_to;
    std::uint64_t slowest_bytes_per_s = 0;
};

struct SurveyFinding {
    std::string kind;     ///< "slow-node", "slow-link" or "shared-link".
    std::string measure;  ///< "latency" or "bandwidth".
    std::vector<std::string> from;
    std::vector<std::string> to;
    std::string message;
};

struct SurveySetting {
    std::string name;
    std::string value;
};

struct Survey {
    std::string name;
    std::string date;
    std::string library;
    std::string processor;
    std::string system;
    std::vector<SurveySetting> settings;
    std::uint64_t ranks = 0;
    std::uint64_t budget_ns = 0;
    std::uint64_t time_ns = 0;
    bool complete = false;
    std::vector<SurveyFinding> findings;
    std::vector<std::string> notes;
    LinkFit within_node;
    LinkFit between_nodes;
    std::vector<SurveyNode> nodes;
    std::vector<SurveyCurve> curves;
    std::vector<SurveyPairing> pairings;
    NodeMap map;
};

}  // namespace a2ascope
