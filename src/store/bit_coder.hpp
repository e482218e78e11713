#pragma once

#include <cstdint>
#include <string_view>

#include "model/bytes.hpp"

// Binary arithmetic coding. Both directions have the same `code`, so that a model is written once.

namespace a2ascope {

/// Chances are of a 1, and lie strictly between 0 and this.
inline constexpr int certain = 1 << 12;

/// The numbers that are still possible, given the bits so far.
class CodeInterval {
protected:
    std::uint32_t split(int chance) const {
        const std::uint64_t width = high_ - low_;
        return low_ + static_cast<std::uint32_t>(width * static_cast<unsigned>(chance) / certain);
    }
    /// Calls `settled(byte)` for each leading byte that can no longer change.
    template <class Settled>
    void keep(bool bit, std::uint32_t middle, Settled&& settled) {
        high_ = bit ? middle : high_;
        low_ = bit ? low_ : middle + 1;
        for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 0xff) settled(static_cast<char>(low_ >> 24));
    }

    std::uint32_t low_ = 0;
    std::uint32_t high_ = UINT32_MAX;
};

class BitEncoder : CodeInterval {
public:
    bool code(bool bit, int chance) {
        keep(bit, split(chance), [this](char byte) { bytes_.raw({&byte, 1}); });
        return bit;
    }
    std::string_view finish() {
        high_ = low_;
        keep(true, low_, [this](char byte) { bytes_.raw({&byte, 1}); });
        return bytes_.view();
    }

private:
    ByteWriter bytes_;
};

/// Throws `Error` instead of reading past the end.
class BitDecoder : CodeInterval {
public:
    explicit BitDecoder(std::string_view bytes) : in_(bytes) {
        for (unsigned byte = 0; byte < sizeof point_; ++byte) read_byte();
    }
    bool code(bool /*unknown*/, int chance) {
        const std::uint32_t middle = split(chance);
        const bool bit = point_ <= middle;
        keep(bit, middle, [this](char) { read_byte(); });
        return bit;
    }

private:
    void read_byte() { point_ = point_ << 8 | static_cast<std::uint8_t>(in_.raw(1).front()); }

    ByteReader in_;
    std::uint32_t point_ = 0;
};

}  // namespace a2ascope
