#include "present/json_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "analysis/text.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t flush_bytes = 1 << 16;

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
    separate(depth_ == 1);
    buffer_ += '"';
    buffer_ += name;
    buffer_ += "\": ";
    after_key_ = true;
    return *this;
}

void JsonWriter::value(std::string_view text) {
    literal("\"");
    while (!text.empty()) {
        const Character character = take_character(text);
        if (is_control(character.code)) {
            buffer_ += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character.code));
            continue;
        }
        if (character.code == '"' || character.code == '\\') buffer_ += '\\';
        buffer_ += character.utf8;
    }
    buffer_ += '"';
}

void JsonWriter::value(double number) {
    literal(std::isfinite(number) ? fmt::to_string(number) : "null");
}

void JsonWriter::integer(std::uint64_t number) {
    const fmt::format_int digits(number);
    literal({digits.data(), digits.size()});
}

void JsonWriter::literal(std::string_view text) {
    separate();
    buffer_ += text;
}

void JsonWriter::open(char bracket) {
    separate(depth_ == 2 && bracket == '{' && !after_key_);
    buffer_ += bracket;
    ++depth_;
    needs_comma_ = false;
}

void JsonWriter::close(char bracket) {
    const bool is_last = --depth_ == 0;
    if (is_last) buffer_ += '\n';
    buffer_ += bracket;
    if (is_last) buffer_ += '\n';
    needs_comma_ = true;
    if (is_last || buffer_.size() >= flush_bytes) {
        out_ << buffer_;
        buffer_.clear();
    }
}

void JsonWriter::separate(bool on_new_line) {
    if (needs_comma_ && !after_key_) buffer_ += on_new_line ? "," : ", ";
    if (on_new_line) buffer_.append(1, '\n').append(2 * depth_, ' ');
    needs_comma_ = true;
    after_key_ = false;
}

}  // namespace a2ascope
