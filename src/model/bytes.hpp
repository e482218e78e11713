#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "model/error.hpp"

namespace a2ascope {

static_assert(std::endian::native == std::endian::little, "the file formats are little-endian");

inline constexpr std::size_t max_varint_bytes = 10;

constexpr std::uint64_t zigzag(std::int64_t value) {
    return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

constexpr std::int64_t unzigzag(std::uint64_t value) {
    return static_cast<std::int64_t>((value >> 1) ^ (0 - (value & 1)));
}

/// The step from `from` to `to`, small when they are close. Wraps, so any two values have one.
constexpr std::uint64_t step_between(std::uint64_t from, std::uint64_t to) {
    return zigzag(static_cast<std::int64_t>(to - from));
}

constexpr std::uint64_t after_step(std::uint64_t from, std::uint64_t step) {
    return from + static_cast<std::uint64_t>(unzigzag(step));
}

/// Writes LEB128 where there is room for `max_varint_bytes`, and returns the end.
[[gnu::always_inline]] inline char* put_varint(char* out, std::uint64_t value) {
    if (value >= 0x80 && value < (1U << 28)) {  // Counts and times: their lengths are too random for a loop's branch.
        const auto bits = static_cast<std::uint32_t>(value);
        const std::uint32_t third = bits >> 14 != 0 ? 1 : 0;
        const std::uint32_t fourth = bits >> 21 != 0 ? 1 : 0;
        const std::uint32_t groups = bits + (bits & ~0x7fU) + 2 * (bits & ~0x3fffU) + 4 * (bits & ~0x1fffffU);
        const std::uint32_t bytes = groups | 0x80 | third << 15 | fourth << 23;
        std::memcpy(out, &bytes, sizeof bytes);
        return out + 2 + third + fourth;
    }
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
    *out++ = static_cast<char>(value);
    return out;
}

/// A growing buffer of varints, 64-bit words and texts.
class ByteWriter {
public:
    void number(std::uint64_t value) { commit(put_varint(room(max_varint_bytes), value)); }
    void word(std::uint64_t value) { raw({reinterpret_cast<const char*>(&value), sizeof value}); }
    void text(std::string_view bytes) {
        number(bytes.size());
        raw(bytes);
    }
    void raw(std::string_view bytes) {
        if (bytes.empty()) return;
        std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
        size_ += bytes.size();
    }

    /// For inner loops: write at most `bytes` at the pointer, then pass the end to `commit`.
    char* room(std::size_t bytes) {
        if (buffer_.size() - size_ < bytes) grow(bytes);
        return buffer_.data() + size_;
    }
    void commit(const char* end) { size_ = static_cast<std::size_t>(end - buffer_.data()); }

    std::string_view view() const { return {buffer_.data(), size_}; }
    std::size_t size() const { return size_; }
    void clear() { size_ = 0; }

private:
    [[gnu::noinline]] void grow(std::size_t bytes) { buffer_.resize(size_ + size_ / 2 + bytes + 48); }

    std::vector<char> buffer_;
    std::size_t size_ = 0;
};

/// Reads what `ByteWriter` wrote, and throws `Error` instead of reading past the end.
class ByteReader {
public:
    ByteReader() = default;
    explicit ByteReader(std::string_view bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    [[gnu::always_inline]] std::uint64_t number() {
        if (end_ - next_ >= 2) [[likely]] {
            const std::uint64_t first = static_cast<std::uint8_t>(next_[0]);
            const std::uint64_t second = static_cast<std::uint8_t>(next_[1]);
            if ((first & second) < 0x80) [[likely]] {  // One byte or two, with no branch between them.
                const std::uint64_t more = first >> 7;
                next_ += 1 + more;
                return (first & 0x7f) | ((second << 7) & (0 - more));
            }
        }
        return long_number();
    }
    template <class T>
    T number_as() {
        return narrow<T>(number());
    }
    /// A number that must be less than `limit`, as an index is.
    std::uint32_t index(std::size_t limit) {
        const std::uint64_t value = number();
        if (value >= limit) fail();
        return static_cast<std::uint32_t>(value);
    }
    /// The length of a list whose items take a byte or more, so a damaged one cannot ask for much memory.
    std::size_t count() {
        const std::uint64_t value = number();
        if (value > rest().size()) fail();
        return value;
    }
    std::uint64_t word() {
        std::uint64_t value = 0;
        std::memcpy(&value, raw(sizeof value).data(), sizeof value);
        return value;
    }
    std::string_view text() { return raw(number()); }
    std::string_view raw(std::size_t bytes) {
        if (bytes > rest().size()) fail();
        next_ += bytes;
        return {next_ - bytes, bytes};
    }

    std::string_view rest() const { return {next_, static_cast<std::size_t>(end_ - next_)}; }
    bool done() const { return next_ == end_; }

private:
    [[gnu::noinline]] std::uint64_t long_number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && next_ != end_; shift += 7) {
            const auto byte = static_cast<std::uint8_t>(*next_++);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        fail();
    }
    [[noreturn, gnu::noinline]] static void fail() { throw Error("the data is malformed"); }

    const char* next_ = nullptr;
    const char* end_ = nullptr;
};

}  // namespace a2ascope
