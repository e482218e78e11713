#include "survey/words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/amounts.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t most_names = 4;
constexpr std::size_t most_printed_findings = 12;

TableRow fit_row(const char* title, const LinkFit& fit) {
    const auto rate = [](std::uint64_t bytes_per_s) { return bytes_per_s == 0 ? "-" : format_rate(bytes_per_s); };
    return {{title, fit.latency_ns == 0 ? "-" : format_time(fit.latency_ns), rate(fit.bytes_per_s),
             rate(fit.node_bytes_per_s)}};
}

}  // namespace

std::string format_rate(std::uint64_t bytes_per_s) {
    return format_bytes(bytes_per_s) + "/s";
}

std::string format_names(const std::vector<std::string>& names) {
    std::string text;
    for (std::size_t index = 0; index < std::min(names.size(), most_names); ++index)
        text += (index == 0 ? "" : ", ") + names[index];
    return names.size() <= most_names ? text
                                      : fmt::format("{} and {} more", text, format_count(names.size() - most_names));
}

std::vector<std::string> node_names(const Survey& survey, const std::vector<std::uint32_t>& nodes) {
    std::vector<std::string> names(nodes.size());
    std::ranges::transform(nodes, names.begin(), [&](std::uint32_t node) { return survey.nodes[node].name; });
    return names;
}

std::string text_survey(const Survey& survey, TextStyle style) {
    Page page(style);
    page.heading(fmt::format("{} on {}, {}", format_count(survey.ranks, "rank"),
                             format_count(survey.nodes.size(), "node"), survey.library));
    if (!survey.complete) page.alert("The survey was interrupted. This is what it had measured.");
    page.table({{"", Column::Kind::label}, {"Latency"}, {"One pair"}, {"All ranks of a node"}},
               {fit_row("Within a node", survey.within_node), fit_row("Between nodes", survey.between_nodes)});
    page.blank_line();
    for (std::size_t index = 0; index < std::min(survey.findings.size(), most_printed_findings); ++index)
        page.alert(survey.findings[index].message);
    if (survey.findings.size() > most_printed_findings) {
        page.paragraph(
            fmt::format("The page has {} more.", format_count(survey.findings.size() - most_printed_findings)));
    }
    for (const std::string& note : survey.notes) page.paragraph(note, "Note: ");
    return page.text();
}

}  // namespace a2ascope
