#include "check/suppressions.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "model/ascii.hpp"
#include "model/error.hpp"

namespace a2ascope::check {
namespace {

FindingKind kind_named(std::string_view text) {
    std::string name = lower_case(trimmed(text));
    std::ranges::replace(name, '_', '-');
    const auto* found = std::ranges::find(finding_kind_names, name);
    if (found != finding_kind_names.end()) return static_cast<FindingKind>(found - finding_kind_names.begin());
    std::string message = "cannot suppress '" + std::string(text) + "': it is neither FILE:LINE nor one of";
    for (const std::string_view known : finding_kind_names)
        message.append(known == finding_kind_names[0] ? " " : ", ").append(known);
    throw Error(message);
}

std::string normal_path(std::string_view path) {
    return std::filesystem::path(path).lexically_normal();
}

}  // namespace

Suppressions::Rule Suppressions::parse_rule(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return {kind_named(text), {}};
    Rule rule;
    std::string_view file = text.substr(0, colon);
    // A path may have an @ too, but no kind has a dot or a slash.
    if (const std::size_t at = file.find_first_of("@./"); at != std::string_view::npos && file[at] == '@') {
        rule.kind = kind_named(file.substr(0, at));
        file.remove_prefix(at + 1);
    }
    rule.file = normal_path(trimmed(file));
    const std::string_view digits = trimmed(text.substr(colon + 1));
    const char* end = digits.data() + digits.size();
    if (rule.file.empty() || std::from_chars(digits.data(), end, rule.line).ptr != end || rule.line == 0) {
        throw Error("cannot suppress '" + std::string(text) + "': a place is a file and a line, as in solver.c:120");
    }
    return rule;
}

Suppressions Suppressions::parse(std::string_view list) {
    Suppressions suppressions;
    while (!list.empty()) {
        const std::string_view item = list.substr(0, list.find_first_of(",\n"));
        list.remove_prefix(std::min(list.size(), item.size() + 1));
        if (!trimmed(item).empty()) suppressions.rules_.push_back(parse_rule(trimmed(item)));
    }
    return suppressions;
}

bool Suppressions::covers(FindingKind kind) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) { return rule.kind == kind && rule.file.empty(); });
}

bool Suppressions::covers(const CheckFinding& finding) const {
    for (const Rule& rule : rules_) {
        if (rule.kind && rule.kind != finding.kind) continue;
        const auto is_here = [&](const Frame& frame) {
            if (frame.line != rule.line) return false;
            const std::string file = normal_path(frame.file);
            return file == rule.file || file.ends_with('/' + rule.file);
        };
        const auto passes_here = [&](const FindingSide& side) { return std::ranges::any_of(side.stack, is_here); };
        if (rule.file.empty() || std::ranges::any_of(finding.sides, passes_here)) return true;
    }
    return false;
}

}  // namespace a2ascope::check
