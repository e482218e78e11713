#include "tune/openmpi_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "analysis/text.hpp"
#include "store/typed_file.hpp"

namespace a2ascope::tune {
namespace {

constexpr std::array collective_names{"Allgather",
                                      "Allgatherv",
                                      "Allreduce",
                                      "Alltoall",
                                      "Alltoallv",
                                      "Alltoallw",
                                      "Barrier",
                                      "Bcast",
                                      "Exscan",
                                      "Gather",
                                      "Gatherv",
                                      "Reduce",
                                      "Reduce_scatter",
                                      "Reduce_scatter_block",
                                      "Scan",
                                      "Scatter",
                                      "Scatterv",
                                      "Neighbor_allgather",
                                      "Neighbor_allgatherv",
                                      "Neighbor_alltoall",
                                      "Neighbor_alltoallv",
                                      "Neighbor_alltoallw"};
constexpr std::string_view version_header = "rule-file-version-";
constexpr std::size_t largest_rules_mebibytes = 16;
constexpr std::size_t most_scanning_findings = 20;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Numbers that mean what they seem to, with nothing but marks around them, as in "0,3,0,0" or after a byte order mark.
bool is_plain_list(std::string_view word) {
    if (word.starts_with("0x") || word.starts_with("0X")) return true;
    std::size_t numbers = 0;
    bool has_thousands = true;
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (std::isalpha(static_cast<unsigned char>(word[at])) != 0 || word[at] == '.') return false;
        if (!is_digit(word[at])) continue;
        const std::size_t length = std::min(word.size(), word.find_first_not_of("0123456789", at)) - at;
        if (word[at] == '0' && length > 1 && word.substr(at, length).find_first_not_of('0') < length - 1) return false;
        if (numbers++ > 0 && length != 3) has_thousands = false;
        at += length - 1;
    }
    return numbers < 2 || !has_thousands;
}

struct Number {
    std::int64_t value;
    std::size_t line;
};

/// Open MPI reads with scanf's %li, and steps over whatever is not a number.
class NumberScanner {
public:
    NumberScanner(std::string_view text, std::vector<RulesFinding>& findings) : rest_(text), findings_(findings) {}

    std::vector<Number> scan() {
        while (!rest_.empty()) {
            if (rest_.front() == '#') {
                rest_.remove_prefix(std::min(rest_.size(), rest_.find('\n')));
            } else if (is_gap(rest_.front())) {
                if (rest_.front() == '\n') ++line_;
                rest_.remove_prefix(1);
            } else {
                scan_word();
            }
        }
        return std::move(numbers_);
    }

private:
    static bool is_gap(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }

    void scan_word() {
        const auto length = std::ranges::find_if(rest_, [](char c) { return c == '#' || is_gap(c); }) - rest_.begin();
        const std::string word(rest_.substr(0, static_cast<std::size_t>(length)));
        rest_.remove_prefix(word.size());
        const std::size_t first = numbers_.size();
        for (const char* at = word.data(); at < word.data() + word.size();) {
            const bool has_sign = *at == '-' || *at == '+';
            if (is_digit(at[has_sign ? 1 : 0])) {
                char* end = nullptr;
                numbers_.push_back({std::strtoll(at, &end, 0), line_});
                at = end;
            } else {
                // A sign that no digit follows takes one more character with it.
                at += has_sign && at[1] != 0 ? 2 : 1;
            }
        }
        report(word, std::span(numbers_).subspan(first));
    }

    void report(std::string_view word, std::span<const Number> read) {
        if (read.empty() || findings_.size() >= most_scanning_findings || is_plain_list(word)) return;
        std::string values;
        for (const Number& number : read.first(std::min<std::size_t>(read.size(), 6))) {
            values += (values.empty() ? "" : " and ") + std::to_string(number.value);
        }
        findings_.push_back({"misread-number", false, line_,
                             fmt::format("'{}' is read as {}. Open MPI knows no units, fractions or separators, and a "
                                         "leading 0 means octal.",
                                         printable(word.substr(0, 40)), values)});
    }

    std::string_view rest_;
    std::vector<RulesFinding>& findings_;
    std::vector<Number> numbers_;
    std::size_t line_ = 1;
};

struct Dropped {
    std::size_t line;
    std::string cause;
};

/// Follows the counts in the file, as Open MPI does: lines mean nothing to it.
class RulesParser {
public:
    RulesParser(std::span<const Number> numbers, bool has_caps, std::vector<RulesFinding>& findings)
        : rest_(numbers), has_caps_(has_caps), findings_(findings) {}

    /// Throws `Dropped`.
    Rules parse() {
        Rules rules;
        for (std::uint64_t left = take("the number of collectives", collective_names.size()); left > 0; --left) {
            CollectiveRules collective{take("a collective's number", collective_names.size() - 1), {}};
            if (std::erase_if(rules, [&](const CollectiveRules& other) { return other.id == collective.id; }) > 0) {
                findings_.push_back(
                    {"repeated-collective", false, line_,
                     collective_name(collective.id) + " comes again, so its earlier rules are ignored."});
            }
            for (std::uint64_t entries = take("the number of communicator sizes"); entries > 0; --entries) {
                collective.entries.push_back(take_entry());
            }
            rules.push_back(std::move(collective));
        }
        if (!rest_.empty()) {
            findings_.push_back({"ignored-numbers", false, rest_.front().line,
                                 "The counts end the file here, so the rest is ignored. Is one of them too small?"});
        }
        return rules;
    }

private:
    std::uint64_t take(std::string_view what, std::uint64_t most = UINT64_MAX) {
        if (rest_.empty()) throw Dropped{line_, fmt::format("it ends where {} should be; check the counts", what)};
        const Number number = rest_.front();
        rest_ = rest_.subspan(1);
        line_ = number.line;
        if (number.value < 0 || static_cast<std::uint64_t>(number.value) > most) {
            throw Dropped{line_, fmt::format("{} cannot be {}", what, number.value)};
        }
        return static_cast<std::uint64_t>(number.value);
    }

    RanksEntry take_entry() {
        RanksEntry entry{take("a communicator size"), {}, line_};
        for (std::uint64_t left = take("the number of rules"); left > 0; --left) {
            entry.rules.push_back(take_rule());
            if (entry.rules.front().bytes == 0) continue;
            throw Dropped{entry.rules.front().line,
                          fmt::format("the first rule for {} ranks starts at {} bytes, not at 0", entry.ranks,
                                      entry.rules.front().bytes)};
        }
        return entry;
    }

    SizeRule take_rule() {
        const std::size_t line_before = line_;
        SizeRule rule{.bytes = take("a rule's size"), .line = line_};
        rule.algorithm = take("a rule's algorithm");
        rule.fanout = take("a rule's fanout");
        rule.segment = take("a rule's segment size");
        const auto is_on_line = [&](std::size_t ahead) { return ahead < rest_.size() && rest_[ahead].line == line_; };
        const bool starts_line = rule.line != line_before;
        if (has_caps_ && is_on_line(0)) {
            take("a rule's cap on requests");
        } else if (starts_line && (rule.line != line_ || (is_on_line(0) && !is_on_line(1))) && !is_out_of_step_) {
            is_out_of_step_ = true;
            findings_.push_back(
                {"out-of-step", true, rule.line,
                 rule.line != line_ ? "This rule has fewer than four numbers, so Open MPI takes the rest from the next "
                                      "line and misreads all that follows."
                                    : "This rule has five numbers, and the file does not start with "
                                      "rule-file-version-2, so Open MPI misreads all that follows."});
        }
        return rule;
    }

    std::span<const Number> rest_;
    bool has_caps_;
    std::vector<RulesFinding>& findings_;
    std::size_t line_ = 0;
    bool is_out_of_step_ = false;
};

std::string commented(const std::string& numbers, const std::string& comment) {
    return fmt::format("{:<22} # {}\n", numbers, comment);
}

std::string rule_comment(std::uint64_t collective, std::uint64_t ranks, const SizeRule& rule) {
    const std::span<const std::string_view> names = open_mpi_algorithms(collective);
    if (rule.algorithm >= names.size()) return "bytes, algorithm, fanout, segment";
    const std::string name(names[rule.algorithm]);
    return rule.bytes == 0 ? name
                           : fmt::format("{} from blocks of {} bytes", name, block_bytes_from(rule.bytes, ranks));
}

}  // namespace

std::span<const std::string_view> open_mpi_algorithms(std::uint64_t collective) {
    static constexpr std::array<std::string_view, 6> names{"default", "linear",      "pairwise",
                                                           "bruck",   "linear_sync", "two_proc"};
    return std::span(names).first(collective == alltoall_id ? 6 : collective == alltoallv_id ? 3 : 0);
}

std::string collective_name(std::uint64_t collective) {
    return std::string("MPI_") + collective_names.at(collective);
}

RulesReading read_rules(std::string_view text) {
    RulesReading reading;
    bool has_caps = false;
    if (text.starts_with(version_header)) {
        text.remove_prefix(version_header.size());
        has_caps = !text.starts_with('1');
        text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789")));
        reading.findings.push_back({"version-header", false, 1,
                                    "Open MPI before 4.1.8, and 5.0 before 5.0.7, drop a file with this first line "
                                    "without a message. Those from then on do as shown."});
    }
    const std::vector<Number> numbers = NumberScanner(text, reading.findings).scan();
    try {
        reading.rules = RulesParser(numbers, has_caps, reading.findings).parse();
    } catch (const Dropped& dropped) {
        reading.findings.push_back({"file-dropped", true, dropped.line,
                                    "Open MPI ignores the whole file without a message: " + dropped.cause + "."});
    }
    return reading;
}

std::string load_rules_file(const std::filesystem::path& path) {
    return read_typed_file(path, "a rules file", largest_rules_mebibytes);
}

std::string format_rules(const Rules& rules) {
    std::string text = commented(std::to_string(rules.size()), "collectives");
    for (const CollectiveRules& collective : rules) {
        text += '\n' + commented(std::to_string(collective.id), collective_name(collective.id));
        text += commented(std::to_string(collective.entries.size()), "communicator sizes");
        for (const RanksEntry& entry : collective.entries) {
            text += commented(std::to_string(entry.ranks), "ranks, and more up to the next size");
            text += commented(std::to_string(entry.rules.size()), "rules");
            for (const SizeRule& rule : entry.rules) {
                text += commented(fmt::format("{} {} {} {}", rule.bytes, rule.algorithm, rule.fanout, rule.segment),
                                  "  " + rule_comment(collective.id, entry.ranks, rule));
            }
        }
    }
    return text;
}

}  // namespace a2ascope::tune
