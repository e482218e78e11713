#include "convert/import/text_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "analysis/text.hpp"
#include "model/error.hpp"

namespace a2ascope::importing {
namespace {

constexpr std::uint64_t known_version = 9;
constexpr std::uint64_t chunk_bytes = 128 << 10;
constexpr std::size_t longest_line_bytes = 128 << 20;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

}  // namespace

std::string Place::name() const {
    return fmt::format("{}:{}", file->filename().string(), line);
}

void Place::fail(std::string_view cause) const {
    throw Error(printable(fmt::format("{}:{}: {}", file->string(), line, cause)));
}

std::uint64_t list_size(const NumberList& list) {
    std::uint64_t size = 0;
    for (const Range& range : list) size += range.size();
    return size;
}

TextFile::TextFile(const std::filesystem::path& path)
    : file_(path, O_RDONLY), place_{&path}, buffer_(std::min(file_.size() + 1, chunk_bytes)) {
    refill();
    if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
}

bool TextFile::refill() {
    const std::size_t kept = unread_.size();
    if (kept >= longest_line_bytes) Place{place_.file, lines_read_ + 1}.fail("the line is longer than 128 MiB");
    if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
    if (kept == buffer_.size()) buffer_.resize(2 * kept);
    const std::size_t added = file_.read_at(offset_, std::span(buffer_).subspan(kept));
    offset_ += added;
    unread_ = {buffer_.data(), kept + added};
    return added > 0;
}

std::optional<std::string_view> TextFile::read_line() {
    std::size_t length = unread_.find('\n');
    while (length == std::string_view::npos && refill()) length = unread_.find('\n');
    if (unread_.empty()) return std::nullopt;
    const std::string_view line = unread_.substr(0, length);
    line_is_ended_ = length != std::string_view::npos;
    unread_.remove_prefix(line.size() + (line_is_ended_ ? 1 : 0));
    ++lines_read_;
    return line;
}

bool TextFile::next_line() {
    while (std::optional<std::string_view> line = read_line()) {
        last_word_is_whole_ = line_is_ended_ || is_space(line->back());
        while (!line->empty() && is_space(line->back())) line->remove_suffix(1);
        if (line->empty()) continue;
        has_inner_return_ = !line_is_ended_ && line->find('\r') != std::string_view::npos;
        scan(*line);
        place_.line = lines_read_;
        return true;
    }
    scan({});
    return false;
}

void TextFile::require_line() {
    if (!next_line()) throw CutOff();
}

void TextFile::expect(std::string_view phrase) {
    if (!take(phrase)) fail_expecting(fmt::format("'{}'", phrase), rest());
}

void TextFile::expect_end() {
    if (!done()) fail_expecting("the end of the line", rest());
}

std::uint64_t TextFile::number(std::string_view what, std::uint64_t largest) {
    const std::string_view text = rest();
    const std::optional<std::uint64_t> value = take_number();
    if (!value) fail_expecting(what, text);
    if (*value > largest) fail_expecting(fmt::format("{} of at most {}", what, largest), text);
    return *value;
}

NumberList TextFile::list(std::string_view what, std::uint64_t largest) {
    NumberList ranges;
    do {
        const std::uint64_t first = number(what, largest);
        const std::uint64_t last = take("-") ? number(what, largest) : first;
        if (last < first) fail(fmt::format("the range {}-{} runs backwards", first, last));
        ranges.push_back({first, last});
    } while (take(","));
    return ranges;
}

std::uint64_t TextFile::field(std::string_view label, std::string_view what, std::uint64_t largest) {
    expect(label);
    expect(":");
    const std::uint64_t value = number(what, largest);
    expect_end();
    if (!last_word_is_whole_) throw CutOff();
    return value;
}

void TextFile::skip_version() {
    if (!Scanner(rest()).take("FORMAT_VERSION")) return;
    const std::uint64_t version = field("FORMAT_VERSION", "a version", UINT32_MAX);
    if (version != known_version) {
        fail(fmt::format("this is format version {}, and only version {} can be read", version, known_version));
    }
    require_line();
}

void TextFile::fail(std::string_view cause) const {
    if (has_inner_return_) place_.fail("its lines end in a carriage return alone; convert them to LF or CRLF");
    if (!line_is_ended_) throw CutOff();
    place_.fail(cause);
}

void TextFile::fail_expecting(std::string_view what, std::string_view found) const {
    if (found.empty()) fail(fmt::format("expected {}, but the line ends", what));
    fail(fmt::format("expected {}, but found '{}{}'", what, found.substr(0, quoted_bytes),
                     found.size() > quoted_bytes ? "..." : ""));
}

}  // namespace a2ascope::importing
