#include <fmt/core.h>

#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>

#include "analysis/text.hpp"
#include "cli/commands.hpp"
#include "cli/parsed_option.hpp"
#include "cli/survey_option.hpp"
#include "cli/terminal.hpp"
#include "guide/explanation.hpp"
#include "measure/amounts.hpp"
#include "model/ascii.hpp"
#include "model/error.hpp"

namespace a2ascope {
namespace {

constexpr std::uint32_t usual_ranks_per_node = 32;

struct ExplainArguments {
    Question question;
    std::optional<std::uint32_t> ranks_per_node;
    bool json = false;
};

std::uint32_t parse_explained_count(std::string_view text, std::uint32_t least) {
    return narrow<std::uint32_t>(parse_count(text, least, max_explained_ranks));
}

BlockRoute parse_block_route(std::string_view text) {
    const std::size_t colon = text.find_first_of(":>,");
    if (colon == std::string_view::npos) throw Error(fmt::format("'{}' is not two ranks, as in 3:5", printable(text)));
    return {parse_explained_count(text.substr(0, colon), 0), parse_explained_count(text.substr(colon + 1), 0)};
}

/// A bare number is refused: people would mean anything from nanoseconds to seconds by it.
double parse_short_time_ns(std::string_view text) {
    const std::map<std::string, double> units{{"ns", 1},   {"us", 1e3}, {"µs", 1e3},
                                              {"μs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const std::string plain = lower_case(text);
    char* rest = nullptr;
    const double number = std::strtod(plain.c_str(), &rest);
    const auto unit = units.find(std::string(trimmed(rest)));
    if (rest == plain.c_str() || unit == units.end() || !(number >= 0 && number * unit->second <= 1e9)) {
        throw Error(
            fmt::format("'{}' is not a time of up to 1 s with its unit, such as 200ns or 1.5us", printable(text)));
    }
    return number * unit->second;
}

/// "12.5GB/s", "100Gbit/s", and "100Gb/s" for bits as well.
double parse_bytes_per_s(std::string_view typed) {
    std::string_view text = typed;
    if (text.ends_with("/s") || text.ends_with("ps")) text.remove_suffix(2);
    const bool is_in_bits = text.ends_with("bit") || text.ends_with("Gb") || text.ends_with("Mb");
    if (text.ends_with("bit")) text.remove_suffix(2);
    try {
        const auto amount = static_cast<double>(parse_bytes(text));
        if (amount >= 1000) return is_in_bits ? amount / 8 : amount;
    } catch (const Error&) {  // Its examples are of sizes.
    }
    throw Error(
        fmt::format("'{}' is not a rate from 1 kB/s to 1 TB/s, such as 12.5GB/s or 100Gbit/s", printable(typed)));
}

void explain_algorithm(const ExplainArguments& arguments) {
    Question question = arguments.question;
    question.layout.ranks_per_node =
        arguments.ranks_per_node.value_or(question.algorithm.has_schedule() ? 1 : usual_ranks_per_node);
    const Explanation explanation(question);
    if (arguments.json) {
        write_json_explanation(std::cout, explanation);
    } else {
        std::cout << text_explanation(explanation, style_of_standard_output());
    }
}

}  // namespace

void add_explain_command(CLI::App& app) {
    const auto arguments = std::make_shared<ExplainArguments>();
    Question& question = arguments->question;
    Machine& machine = question.machine;
    CLI::App& command = *app.add_subcommand("explain", "Print an all-to-all algorithm's steps and predicted time");
    const auto ranks_from = [](std::uint32_t least) {
        return [least](std::string_view text) { return parse_explained_count(text, least); };
    };
    add_parsed_option(command, "--algorithm", question.algorithm, parse_algorithm, std::string(algorithm_names))
        ->type_name("A")
        ->required();
    add_parsed_option(command, "--ranks", question.layout.ranks, ranks_from(1), "From 1 to 65536")
        ->type_name("N")
        ->required();
    command.add_flag_callback(
        "--alltoallv", [&question] { question.sizes = Sizes::sent_ahead; },
        "The two-phase form for uneven blocks, which sends sizes ahead of data");
    add_parsed_option(command, "--rank", question.followed_rank, ranks_from(0), "Show what this rank sends and gets")
        ->type_name("R");
    add_parsed_option(command, "--block", question.followed_block, parse_block_route,
                      "Follow the block from one rank to another")
        ->option_text("FROM:TO");
    command.add_flag("--json", arguments->json, "Print JSON");

    const auto add_to_model = [&](const char* name, const char* type, auto& value, auto parse, const char* help) {
        add_parsed_option(command, name, value, parse, help)->type_name(type)->group("Cost model");
    };
    // Options are applied in the order in which they are added, so those below overrule it.
    add_survey_option(command, machine)->group("Cost model");
    add_to_model("--bytes", "B", question.block_bytes, parse_bytes, "Of each block (default: 1KiB)");
    add_to_model("--ranks-per-node", "N", arguments->ranks_per_node, ranks_from(1),
                 "Default: 1, or 32 for auto and shared");
    add_to_model("--latency", "T", machine.latency_ns, parse_short_time_ns, "Between nodes (default: 1.5us)");
    add_to_model("--node-latency", "T", machine.node_latency_ns, parse_short_time_ns, "Within a node (default: 300ns)");
    add_to_model("--overhead", "T", machine.overhead_ns, parse_short_time_ns,
                 "A rank's work for a message (default: 200ns)");
    add_to_model("--bandwidth", "RATE", machine.link_bytes_per_s, parse_bytes_per_s,
                 "Of a node's link (default: 12.5GB/s)");
    add_to_model("--copy-rate", "RATE", machine.copy_bytes_per_s, parse_bytes_per_s, "Of one rank (default: 10GB/s)");
    command.footer(
        "Examples:\n"
        "  a2ascope explain --algorithm bruck --ranks 8 --rank 3\n"
        "  a2ascope explain --algorithm radix:8 --ranks 64 --block 5:2 --bytes 64 --latency 2us");
    command.callback([arguments] { explain_algorithm(*arguments); });
}

}  // namespace a2ascope
