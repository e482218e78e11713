#include "present/finding_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "present/frames.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

std::string describe(const CountMismatch& mismatch, const Summary& summary) {
    const MismatchedPair& pair = mismatch.example;
    std::uint64_t calls = 0;
    for (const KindId kind : mismatch.site.kinds) {
        calls += std::max<std::uint64_t>(1, summary.profile.kind_totals[kind].calls);
    }
    return fmt::format(
        "{}: rank {} sent {} bytes to rank {}, which expected {} bytes. Counts disagree in {} from there.",
        describe_site(mismatch.site, summary.stacks), pair.sender, pair.sent_bytes, pair.receiver, pair.expected_bytes,
        format_count(calls, "call"));
}

std::string describe(const UnfinishedCall& call, const Summary& summary) {
    std::string message =
        fmt::format("When recording ended, {} had not finished", describe_site(call.site, summary.stacks));
    if (!call.inside.empty()) message += fmt::format(": {} had entered it", format_ranks(call.inside));
    if (!call.missing.empty()) message += fmt::format("; {} had not been seen to", format_ranks(call.missing));
    return message + ".";
}

FindingText describe(const CheckFinding& finding) {
    std::string message = finding.message;
    for (const FindingSide& side : finding.sides) {
        message += fmt::format("{} {} at {}", &side == finding.sides.data() ? ". Seen on" : ";",
                               format_ranks(side.ranks), call_place(side.stack));
    }
    if (finding.count > 1) message += fmt::format(", {} in all", format_count(finding.count, "time"));
    return {name_of(finding.kind), severity_of(finding.kind), message + '.', finding.count, finding.sides};
}

}  // namespace

std::vector<FindingText> describe_findings(const Summary& summary) {
    const Findings& findings = summary.findings;
    std::vector<FindingText> texts;
    const auto warn = [&](std::string_view kind, std::string message) {
        texts.push_back({kind, "warning", std::move(message)});
    };

    for (const CheckFinding* finding : findings.checked) texts.push_back(describe(*finding));
    for (const CountMismatch& mismatch : findings.mismatches) {
        texts.push_back({"count-mismatch", "error", describe(mismatch, summary)});
    }
    if (!summary.profile.damage.empty()) {
        warn("damaged",
             fmt::format("The file is damaged, and only its intact part is shown: {}", summary.profile.damage));
    }
    if (!findings.stopped_ranks.empty() && summary.profile.run.origin != Origin::recorded) {
        warn("incomplete", "The imported files cover only part of the job.");
    } else if (!findings.stopped_ranks.empty()) {
        warn("incomplete", fmt::format("The job did not reach its end: {} stopped before MPI_Finalize.",
                                       format_ranks(findings.stopped_ranks)));
    }
    if (!findings.absent_ranks.empty()) {
        warn("missing-ranks", fmt::format("There is no record of {}: not run under a2ascope, or the journal is lost.",
                                          format_ranks(findings.absent_ranks)));
    }
    if (!findings.gave_up_ranks.empty()) {
        warn("recording-stopped", fmt::format("Recording stopped early on {}, after a failure such as a full disk.",
                                              format_ranks(findings.gave_up_ranks)));
    }
    for (const UnfinishedCall& call : findings.unfinished) warn("unfinished-call", describe(call, summary));
    if (findings.partial_calls > 0) {
        warn("partial-calls",
             fmt::format("Some ranks are missing from {}; their bytes and times there are not counted.",
                         format_count(findings.partial_calls, "call")));
    }
    if (findings.calls_with_outsiders > 0) {
        warn("outside-ranks", fmt::format("Ranks of another job took part in {}; they are left out of the patterns.",
                                          format_count(findings.calls_with_outsiders, "call")));
    }
    for (const std::string& note : summary.profile.run.notes) warn("import", note);
    std::stable_partition(texts.begin(), texts.end(), [](const FindingText& text) { return text.severity == "error"; });
    return texts;
}

}  // namespace a2ascope
