#include "tune/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "present/json_writer.hpp"
#include "tune/words.hpp"

namespace a2ascope::tune {
namespace {

/// Only ASCII matters in a rules file, so UTF-16 needs no more than its zeros taken out.
std::string as_its_author_saw_it(std::string_view bytes) {
    std::string text(bytes);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text.erase(0, 2);
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    std::erase(text, '\0');
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    return text;
}

/// UTF-16 has zeros too, but hardly another control character beside line ends and tabs.
bool is_binary(std::string_view bytes) {
    const auto is_odd = [](unsigned char byte) { return byte > 0 && byte < '\t'; };
    const bool has_mark = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    return !has_mark && bytes.find('\0') != std::string_view::npos && std::ranges::any_of(bytes, is_odd);
}

std::string canonical(const RulesReading& reading) {
    return reading.rules ? format_rules(*reading.rules) : "";
}

/// Open MPI takes the last item before the first that is above the call's value. So an item holds from the highest
/// start so far up to the next item's start, and the first also holds below. Nothing for those that never do.
template <class Item>
std::vector<std::optional<exchange::Range>> reach_of(const std::vector<Item>& items, std::uint64_t Item::*start) {
    std::vector<std::optional<exchange::Range>> ranges(items.size());
    std::uint64_t highest = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        highest = std::max(highest, items[index].*start);
        const std::uint64_t end = index + 1 < items.size() ? items[index + 1].*start : 0;
        if (index + 1 == items.size()) {
            ranges[index] = {index == 0 ? 0 : highest, UINT64_MAX};
        } else if (index == 0 ? std::max(highest, end) > 0 : end > highest) {
            ranges[index] = {index == 0 ? 0 : highest, std::max(highest, end) - 1};
        }
    }
    return ranges;
}

class Explainer {
public:
    explicit Explainer(Explanation& explanation) : explanation_(explanation) {}

    void add(const CollectiveRules& collective) {
        id_ = collective.id;
        const auto reach = reach_of(collective.entries, &RanksEntry::ranks);
        for (std::size_t index = 0; index < reach.size(); ++index) {
            const RanksEntry& entry = collective.entries[index];
            if (index > 0 && entry.ranks <= collective.entries[index - 1].ranks) {
                warn("out-of-order", entry.line,
                     "Communicator sizes must rise. This one does not, so it or the one before holds for other sizes "
                     "than it names, or never.");
            }
            if (const auto& covers = reach[index])
                add_entry(entry, {std::max<std::uint64_t>(covers->first, 1), covers->last});
        }
    }

private:
    void warn(const char* kind, std::size_t line, std::string message, bool is_error = false) {
        explanation_.findings.push_back({kind, is_error, line, std::move(message)});
    }

    void add_entry(const RanksEntry& entry, exchange::Range covers) {
        if (covers.last == 0) return;
        if (!entry.keeps_default() && entry.ranks > 2 && covers.first < entry.ranks) {
            warn("smaller-communicators", entry.line,
                 fmt::format("The rules for {} ranks also hold for every smaller communicator. To prevent that, put "
                             "an entry for 1 rank first, with the one rule 0 0 0 0.",
                             entry.ranks));
        }
        if (entry.rules.empty()) explanation_.effects.push_back({id_, entry.ranks, covers, {}, 0, "default"});
        const auto reach = reach_of(entry.rules, &SizeRule::bytes);
        for (std::size_t index = 0; index < reach.size(); ++index) {
            const SizeRule& rule = entry.rules[index];
            if (id_ == alltoallv_id && rule.bytes > 0) {
                warn("size-ignored", rule.line,
                     "This rule is ignored: for MPI_Alltoallv the one for 0 bytes holds at every size.");
                continue;
            }
            if (index > 0 && rule.bytes <= entry.rules[index - 1].bytes) {
                warn("out-of-order", rule.line,
                     "Sizes must rise. This one does not, so this rule or the one before holds for other sizes than it "
                     "names, or never.");
            }
            const auto& bytes = reach[index];
            if (bytes && id_ == alltoall_id && bytes->first > 0 && bytes->last < covers.first) {
                warn("never-met", rule.line,
                     "No call meets this rule: sizes are a block's bytes times the ranks. Was it meant per block?");
                continue;
            }
            if (bytes && (id_ == alltoall_id || bytes->first == 0)) add_rule(entry, covers, rule, *bytes);
        }
    }

    void add_rule(const RanksEntry& entry, exchange::Range covers, const SizeRule& rule, exchange::Range bytes) {
        const std::span<const std::string_view> names = open_mpi_algorithms(id_);
        const bool is_known = rule.algorithm < names.size();
        if (!is_known) {
            warn("unknown-algorithm", rule.line,
                 fmt::format("{} has no algorithm {}. Open MPI loads the file, and calls that meet this rule fail.",
                             collective_name(id_), rule.algorithm),
                 true);
        } else if (rule.algorithm == two_proc_number && covers.last > 2) {
            warn("two-ranks-only", rule.line,
                 fmt::format("two_proc works on 2 ranks only, and this rule holds for {} ranks. Calls on more fail.",
                             ranks_text(covers)),
                 true);
        }
        exchange::Range blocks{block_bytes_from(bytes.first, entry.ranks), UINT64_MAX};
        if (id_ == alltoall_id && bytes.last != UINT64_MAX)
            blocks.last = block_bytes_from(bytes.last + 1, entry.ranks) - 1;
        explanation_.effects.push_back(
            {id_, entry.ranks, covers, blocks, rule.bytes,
             is_known ? std::string(names[rule.algorithm]) : fmt::format("unknown ({})", rule.algorithm)});
    }

    Explanation& explanation_;
    std::uint64_t id_ = 0;
};

void show_effects(Page& page, const std::vector<RuleEffect>& effects) {
    std::vector<TableRow> rows;
    for (const RuleEffect& effect : effects) {
        const bool has_sizes = effect.collective == alltoall_id && effect.block_bytes != exchange::Range{};
        const std::string at = has_sizes ? " on " + format_count(std::max<std::uint64_t>(effect.ranks, 1), "rank") : "";
        rows.push_back({{collective_name(effect.collective), ranks_text(effect.covers),
                         format_count(effect.written_bytes), bytes_text(effect.block_bytes) + at, effect.algorithm}});
    }
    using enum Column::Kind;
    page.table({{"Operation", label}, {"Ranks", label}, {"Written"}, {"Bytes per block", label}, {"Algorithm", label}},
               rows);
    if (std::ranges::any_of(effects, [](const RuleEffect& effect) { return effect.written_bytes > 0; })) {
        page.blank_line();
        page.paragraph(
            "The size that is written is a block's bytes times the ranks. So a rule starts at smaller blocks "
            "on a larger communicator.");
    }
}

}  // namespace

Explanation explain_rules(std::string_view bytes) {
    const std::string text = as_its_author_saw_it(bytes);
    Explanation explanation;
    if (is_binary(bytes)) {
        explanation.findings.push_back({"not-text", true, 0, "This is not a text file, so it holds no rules."});
        return explanation;
    }
    if (const std::size_t start = text.find_first_not_of(" \t\r\n"); start != std::string::npos && text[start] == '{') {
        explanation.findings.push_back({"json", true, 0,
                                        "This is JSON, which Open MPI reads from version 6 on and a2ascope does not "
                                        "explain. Open MPI 4.1 and 5 ignore the file without a message."});
        return explanation;
    }
    RulesReading reading = read_rules(text);
    const RulesReading real = read_rules(bytes);
    explanation.loads = real.rules.has_value();
    explanation.findings = std::move(reading.findings);
    if (canonical(real) != canonical(reading)) {
        explanation.findings.push_back(
            {"encoding", true, 0,
             fmt::format("Open MPI {} the file as it is saved. Save it as UTF-8 without a byte "
                         "order mark, with Unix or Windows line ends; it then does as shown.",
                         real.rules ? "misreads" : "ignores")});
    }
    Explainer explainer(explanation);
    for (const CollectiveRules& collective : reading.rules.value_or(Rules{})) {
        if (open_mpi_algorithms(collective.id).empty()) {
            explanation.other_operations.push_back(collective_name(collective.id));
        } else {
            explainer.add(collective);
        }
    }
    std::ranges::stable_sort(explanation.findings, {}, &RulesFinding::line);
    return explanation;
}

std::string text_explanation(const Explanation& explanation, TextStyle style) {
    Page page(style);
    page.heading("What the file does");
    if (!explanation.effects.empty()) {
        show_effects(page, explanation.effects);
    } else {
        page.paragraph(explanation.loads ? "It has no rule for MPI_Alltoall or MPI_Alltoallv."
                                         : "Nothing: Open MPI keeps its defaults.");
    }
    if (!explanation.other_operations.empty()) {
        page.paragraph("Its rules for " + joined(explanation.other_operations) + " are not shown.");
    }
    if (explanation.findings.empty()) {
        page.paragraph("Open MPI 4.1 and 5 load it as it is written, if coll_tuned_use_dynamic_rules is 1.");
    } else {
        page.heading("What Open MPI would ignore or misread");
    }
    for (const RulesFinding& finding : explanation.findings) {
        page.paragraph(finding.message, (finding.is_error ? "Error" : "Warning") +
                                            (finding.line > 0 ? fmt::format(", line {}: ", finding.line) : ": "));
    }
    return page.text();
}

void write_json_explanation(std::ostream& out, const Explanation& explanation) {
    JsonWriter json(out);
    json.object([&] {
        json.member("loads", explanation.loads);
        json.key("rules").objects(explanation.effects, [&](const RuleEffect& effect) {
            json.member("operation", collective_name(effect.collective));
            json.member("ranks", effect.ranks);
            json.member("from_block_bytes", effect.block_bytes.first);
            json.member("algorithm", effect.algorithm);
        });
        json.key("other_operations").values(explanation.other_operations);
        json.key("findings").objects(explanation.findings, [&](const RulesFinding& finding) {
            json.member("kind", finding.kind);
            json.member("severity", finding.is_error ? "error" : "warning");
            json.member_if(finding.line > 0, "line", finding.line);
            json.member("message", finding.message);
        });
    });
}

}  // namespace a2ascope::tune
