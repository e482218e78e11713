#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "convert/import/scanner.hpp"
#include "store/file.hpp"

namespace a2ascope::importing {

/// How much of the text at fault a message shows.
inline constexpr std::size_t quoted_bytes = 40;

/// A line of an input file, for messages.
struct Place {
    const std::filesystem::path* file = nullptr;
    std::uint64_t line = 0;

    /// "NAME:LINE", without the folder.
    std::string name() const;
    /// Throws an `Error` that reads "PATH:LINE: cause".
    [[noreturn]] void fail(std::string_view cause) const;
};

/// Thrown where a file ends before it should. What came before can still be used.
struct CutOff : std::exception {};

/// The numbers from `first` to `last`, both included.
struct Range {
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    std::uint64_t size() const { return last - first + 1; }

    friend bool operator==(const Range&, const Range&) = default;
};

using NumberList = std::vector<Range>;

std::uint64_t list_size(const NumberList& list);

/// Scans a file line by line, in memory that follows its longest line. `path` must outlive it and its places.
class TextFile : public Scanner {
public:
    explicit TextFile(const std::filesystem::path& path);

    /// Moves to the next line that is not blank; false at the end of the file.
    bool next_line();
    /// Likewise, where the file must go on.
    void require_line();

    void expect(std::string_view phrase);
    void expect_end();
    /// `what` names it in messages, as in "a rank".
    std::uint64_t number(std::string_view what, std::uint64_t largest);
    /// Reads "4, 0-2".
    NumberList list(std::string_view what, std::uint64_t largest);
    /// Reads a whole line of `label`, a colon and a number.
    std::uint64_t field(std::string_view label, std::string_view what, std::uint64_t largest);
    /// Checks the version line, if this is one, and moves past it.
    void skip_version();

    /// False if the file stops at the line's last character, which may then be the middle of a word.
    bool last_word_is_whole() const { return last_word_is_whole_; }
    /// Once `next_line` has returned false.
    bool ends_with_blank_line() const { return lines_read_ > place_.line; }
    const Place& place() const { return place_; }

    /// Throws `Error`, or `CutOff` if the file ends inside this line.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view what, std::string_view found) const;

private:
    std::optional<std::string_view> read_line();
    bool refill();

    File file_;
    Place place_;
    std::vector<char> buffer_;
    std::string_view unread_;
    std::uint64_t offset_ = 0;
    std::uint64_t lines_read_ = 0;
    bool line_is_ended_ = true;
    bool last_word_is_whole_ = true;
    bool has_inner_return_ = false;
};

}  // namespace a2ascope::importing
