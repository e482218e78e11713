#include "exchange/table.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>

#include "model/ascii.hpp"
#include "store/file.hpp"

namespace a2ascope::exchange {
namespace {

constexpr std::size_t largest_table_bytes = 1 << 20;

/// Lower case, without its comment, and with a space for whatever a spreadsheet puts between and around cells.
std::string plain_line(std::string_view line) {
    std::string plain(line.substr(0, line.find('#')));
    for (const auto& [typeset, typed] : {std::pair<std::string_view, const char*>{"\u00a0", " "}, {"\u2013", "-"}}) {
        for (std::size_t at = 0; (at = plain.find(typeset, at)) != std::string::npos;) {
            plain.replace(at, typeset.size(), typed);
        }
    }
    for (char& c : plain) {
        const auto byte = static_cast<unsigned char>(c);
        if (std::isspace(byte) != 0 || std::string_view(",;|\"").find(c) != std::string_view::npos) {
            c = ' ';
        } else {
            c = byte < 128 && std::isprint(byte) != 0 ? lower_case(c) : '?';
        }
    }
    return plain;
}

/// Takes a line's columns from the left.
class Columns {
public:
    explicit Columns(std::string_view line) : rest_(line) { skip(0); }

    std::string_view rest() const { return rest_.substr(0, rest_.find_last_not_of(' ') + 1); }

    bool take(std::initializer_list<std::string_view> words) {
        const bool found = std::find(words.begin(), words.end(), word()) != words.end();
        if (found) skip(word().size());
        return found;
    }

    std::optional<Collective> take_operation() {
        if (take({"any", "*"})) return std::nullopt;
        if (take({"alltoall", "mpi_alltoall"})) return Collective::alltoall;
        if (take({"alltoallv", "mpi_alltoallv"})) return Collective::alltoallv;
        fail("alltoall, alltoallv or any");
    }

    Range take_range(const char* what, bool has_units) {
        if (take({"any", "*"})) return {};
        const std::uint64_t first = take_number(what, has_units);
        Range range{first, first};
        if (rest_.starts_with('+')) {
            skip(1);
            range.last = UINT64_MAX;
        } else if (rest_.starts_with('-')) {
            skip(1);
            range.last = take_number(what, has_units);
        }
        if (range.last < first) throw Error(std::string("the range of ") + what + " ends before it starts");
        return range;
    }

    Choice take_choice() {
        if (rest() == "library" || rest() == "default") return std::nullopt;
        if (rest().empty() || std::isalpha(rest()[0]) == 0) fail("an algorithm or 'library' in the fifth column");
        const Algorithm algorithm = parse_algorithm(rest().substr(0, 80));
        if (algorithm.family == Algorithm::Family::automatic) throw Error("a line cannot choose auto; leave it out");
        return algorithm;
    }

private:
    std::string_view word() const { return rest_.substr(0, rest_.find_first_of(" -+")); }
    void skip(std::size_t count) { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(' ', count))); }

    std::uint64_t take_number(const char* what, bool has_units) {
        std::uint64_t number = 0;
        const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (problem != std::errc{} || rest_.substr(static_cast<std::size_t>(end - rest_.data())).starts_with('.')) {
            fail(std::string(what) + " in whole numbers, as in 8, 8-64, 8+ or any");
        }
        skip(static_cast<std::size_t>(end - rest_.data()));
        if (!has_units || take({"b", "byte", "bytes"})) return number;
        const int shift = take({"k", "kb", "kib"})   ? 10
                          : take({"m", "mb", "mib"}) ? 20
                          : take({"g", "gb", "gib"}) ? 30
                                                     : 0;
        return number > (UINT64_MAX >> shift) ? UINT64_MAX : number << shift;
    }

    [[noreturn]] void fail(const std::string& expected) const {
        const std::string found(rest_.substr(0, std::min<std::size_t>(40, rest_.find(' '))));
        throw Error("expected " + expected + ", but found " + (found.empty() ? "the line's end" : "'" + found + "'"));
    }

    std::string_view rest_;
};

std::string range_text(Range range) {
    const std::string first = std::to_string(range.first);
    if (range.last == UINT64_MAX) return range.first == 0 ? "any" : first + '+';
    return range.first == range.last ? first : first + '-' + std::to_string(range.last);
}

}  // namespace

Table parse_table(std::string_view text, std::string_view label) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error(std::string(label) + " is not plain text; if it is UTF-16, save it as UTF-8");
    }
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    Table table;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t length = std::min(text.size(), text.find(line_end));
        const std::string line = plain_line(text.substr(0, length));
        text.remove_prefix(std::min(text.size(), length + 1));
        Columns columns(line);
        if (columns.rest().empty() || columns.take({"operation"})) continue;
        try {
            if (table.size() == most_table_lines) {
                throw Error("a table has at most " + std::to_string(most_table_lines) + " lines");
            }
            table.push_back({columns.take_operation(), columns.take_range("ranks", false),
                             columns.take_range("nodes", false), columns.take_range("block sizes", true),
                             columns.take_choice()});
        } catch (const Error& error) {
            throw Error(std::string(label) + ':' + std::to_string(number) + ": " + error.what());
        }
    }
    return table;
}

Table read_table(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string text(largest_table_bytes + 1, '\0');
    if (file.read(text.data(), static_cast<std::streamsize>(text.size()))) {
        throw Error(path.string() + " is larger than a table of algorithms may be, 1 MiB");
    }
    if (!file.eof()) throw_file_error("read", path);
    text.resize(static_cast<std::size_t>(file.gcount()));
    return parse_table(text, path.string());
}

std::string format_table(const Table& table) {
    std::string text = "operation  ranks      nodes      block_bytes      algorithm\n";
    const auto add = [&](std::string cell, std::size_t width) {
        cell.resize(std::max(width, cell.size() + 1), ' ');
        text += cell;
    };
    for (const TableLine& line : table) {
        add(!line.operation ? "any" : *line.operation == Collective::alltoall ? "alltoall" : "alltoallv", 11);
        add(range_text(line.ranks), 11);
        add(range_text(line.nodes), 11);
        add(range_text(line.block_bytes), 17);
        text += (line.choice ? line.choice->name() : "library") + '\n';
    }
    return text;
}

}  // namespace a2ascope::exchange
