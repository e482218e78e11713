#include "convert/matrix_market_reader.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "analysis/text.hpp"
#include "convert/import/text_file.hpp"

namespace a2ascope {
namespace {

class MatrixMarketReader {
public:
    MatrixMarketReader(const std::filesystem::path& path, std::uint32_t rank_count, std::uint64_t default_bytes)
        : file_(path), rank_count_(rank_count), default_bytes_(default_bytes), cells_(rank_count) {}

    WorldMatrix read() {
        read_banner();
        read_size();
        is_array_ ? read_array() : read_coordinates();
        if (next_data_line()) fail(fmt::format("there are more entries than the {} that the size calls for", entries_));
        WorldMatrix matrix;
        RowBuilder builder;
        for (std::vector<Cell>& cells : cells_) matrix.rows.emplace_back(row_of_cells(cells, builder));
        return matrix;
    }

private:
    static constexpr std::uint64_t most_entries = 1 << 26;
    static constexpr std::uint64_t most_bytes = 1ULL << 53;  // Up to here, a double holds every whole number.

    [[noreturn]] void fail(std::string_view cause) const { file_.place().fail(cause); }

    bool next_line() {
        if (!file_.next_line()) return false;
        constexpr std::string_view no_break_space = "\u00a0";  // Text from a web page has them.
        text_ = file_.rest();
        for (std::size_t at = 0; (at = text_.find(no_break_space, at)) != std::string::npos;) {
            text_.replace(at, no_break_space.size(), no_break_space.size(), ' ');
        }
        line_ = importing::Scanner(text_);
        return true;
    }

    bool next_data_line() {
        while (next_line()) {
            if (!line_.done() && !line_.rest().starts_with('%')) return true;
        }
        return false;
    }

    void read_banner() {
        if (!next_line()) fail("the file is empty");
        if (text_.find('\r') != std::string::npos)
            fail("its lines end in a carriage return alone; convert them to LF or CRLF");
        if (!line_.take("%%MatrixMarket matrix") && !line_.take("%MatrixMarket matrix")) {
            fail(
                "this is not a Matrix Market file, which starts like '%%MatrixMarket matrix coordinate integer "
                "general'");
        }
        is_array_ = line_.take("array");
        if (!is_array_ && !line_.take("coordinate")) fail("the format must be coordinate or array");
        has_values_ = is_array_ || !line_.take("pattern");
        if (has_values_ && !line_.take("integer") && !line_.take("unsigned-integer") && !line_.take("real") &&
            !line_.take("double")) {
            fail("values are bytes, so their type must be integer or real, or pattern for coordinates without any");
        }
        is_symmetric_ = line_.take("symmetric");
        if (!is_symmetric_ && !line_.take("general")) fail("the symmetry must be general or symmetric");
    }

    void read_size() {
        if (!next_data_line()) fail("the file ends before the matrix's size");
        const std::uint64_t rows = take_whole_number("a number of rows");
        const std::uint64_t columns = take_whole_number("a number of columns");
        if (rows != columns) fail(fmt::format("the matrix is {} by {}, but must be square", rows, columns));
        if (rows != rank_count_) {
            fail(fmt::format("the matrix is for {} ranks, and this job has {}; start it with -np {}", rows, rank_count_,
                             rows));
        }
        entries_ = !is_array_      ? take_whole_number("a number of entries")
                   : is_symmetric_ ? rows * (rows + 1) / 2
                                   : rows * rows;
        if (entries_ > most_entries) fail(fmt::format("{} entries are above the limit of {}", entries_, most_entries));
        expect_line_end();
    }

    void read_coordinates() {
        while (entries_read_ < entries_) {
            start_entry();
            const Rank sender = take_index("row");
            finish_entry(sender, take_index("column"));
        }
    }

    void read_array() {
        for (Rank receiver = 0; receiver < rank_count_; ++receiver) {
            for (Rank sender = is_symmetric_ ? receiver : 0; sender < rank_count_; ++sender) {
                start_entry();
                finish_entry(sender, receiver);
            }
        }
    }

    void start_entry() {
        if (!next_data_line()) fail(fmt::format("the file ends after {} of {} entries", entries_read_, entries_));
        ++entries_read_;
    }

    void finish_entry(Rank sender, Rank receiver) {
        const std::uint64_t bytes = has_values_ ? take_whole_number("a whole number of bytes") : default_bytes_;
        expect_line_end();
        total_bytes_ += bytes;
        if (total_bytes_ > most_bytes) fail("the values add up to more than the limit of 8 PiB");
        if (bytes == 0) return;
        cells_[sender].push_back({receiver, bytes});
        if (!is_symmetric_ || sender == receiver) return;
        (sender > receiver ? has_lower_entry_ : has_upper_entry_) = true;
        if (has_lower_entry_ && has_upper_entry_) {
            fail("a symmetric matrix lists one side of its diagonal, but this has both; call it general");
        }
        cells_[receiver].push_back({sender, bytes});
    }

    Rank take_index(std::string_view what) {
        const std::uint64_t index = take_whole_number(what == "row" ? "a row" : "a column");
        if (index < 1 || index > rank_count_) {
            fail(fmt::format("there is no {} {}: they count from 1, for rank 0, to {}", what, index, rank_count_));
        }
        return static_cast<Rank>(index - 1);
    }

    std::string_view take_word() {
        const std::string_view rest = line_.rest();
        const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r%"));
        line_ = importing::Scanner(rest.substr(word.size()));
        return word;
    }

    /// In any notation, since Octave and SciPy write 1048576 as 1.048576e+06.
    std::uint64_t take_whole_number(std::string_view what) {
        const std::string_view word = take_word();
        if (word.empty()) fail(fmt::format("expected {}, but the line ends", what));
        double number = NAN;
        const char* const end = word.data() + word.size();
        const bool is_number = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, number).ptr == end;
        if (!is_number || number < 0 || number > static_cast<double>(most_bytes) || number != std::floor(number)) {
            fail(fmt::format("expected {} from 0 to 2^53, but found '{}'", what,
                             word.substr(0, importing::quoted_bytes)));
        }
        return static_cast<std::uint64_t>(number);
    }

    void expect_line_end() {
        const std::string_view word = take_word();
        if (!word.empty())
            fail(fmt::format("expected the end of the line, but found '{}'", word.substr(0, importing::quoted_bytes)));
    }

    importing::TextFile file_;
    std::uint32_t rank_count_;
    std::uint64_t default_bytes_;
    std::vector<std::vector<Cell>> cells_;  // By sender.
    std::string text_;
    importing::Scanner line_;  // What is left of `text_`.
    std::uint64_t entries_ = 0;
    std::uint64_t entries_read_ = 0;
    std::uint64_t total_bytes_ = 0;
    bool is_array_ = false;
    bool has_values_ = true;
    bool is_symmetric_ = false;
    bool has_lower_entry_ = false;
    bool has_upper_entry_ = false;
};

}  // namespace

WorldMatrix read_matrix_market(const std::filesystem::path& path, std::uint32_t rank_count,
                               std::uint64_t default_bytes) {
    if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) {
        throw Error(printable(path.string()) + " is not a regular file");
    }
    return MatrixMarketReader(path, rank_count, default_bytes).read();
}

}  // namespace a2ascope
