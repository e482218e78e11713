#include "view/finding_views.hpp"

#include <algorithm>

#include "present/finding_text.hpp"
#include "present/frames.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t listed_findings = 200;
constexpr std::size_t stack_frame_width = 160;

}  // namespace

void write_frames(JsonWriter& json, const Stack& stack) {
    json.key("stack").array([&] {
        for (const Frame& frame : stack) json.value(describe_frame(frame, stack_frame_width));
    });
}

void write_finding_counts(JsonWriter& json, const Summary& summary) {
    const std::vector<FindingText> findings = describe_findings(summary);
    const auto errors = static_cast<std::size_t>(std::ranges::count(findings, "error", &FindingText::severity));
    json.member("checked", summary.profile.checked);
    json.member("errors", errors);
    json.member("warnings", findings.size() - errors);
}

void write_findings_view(JsonWriter& json, const Summary& summary) {
    const std::vector<FindingText> all = describe_findings(summary);
    const std::span<const FindingText> listed = std::span(all).first(std::min(all.size(), listed_findings));
    json.key("findings").objects(listed, [&](const FindingText& finding) {
        json.member("kind", finding.kind);
        json.member("severity", finding.severity);
        json.member("message", finding.message);
        json.member("count", finding.count);
        json.key("sides").objects(finding.sides, [&](const FindingSide& side) {
            json.member("ranks", format_ranks(side.ranks));
            json.member("action", side.action);
            write_frames(json, side.stack);
        });
    });
}

}  // namespace a2ascope
