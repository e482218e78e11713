#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace a2ascope::importing {

constexpr bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r';
}

/// Takes phrases and numbers off the front of some text. Neither case nor spacing matters.
class Scanner {
public:
    explicit Scanner(std::string_view text = {}) { scan(text); }

    /// Takes nothing unless all of `phrase` is there.
    bool take(std::string_view phrase);
    /// A number too large for 64 bits comes back as the largest that fits.
    std::optional<std::uint64_t> take_number();

    /// Starts with no space.
    std::string_view rest() const { return rest_; }
    bool done() const { return rest_.empty(); }

protected:
    void scan(std::string_view text) {
        while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
        rest_ = text;
    }

private:
    std::string_view rest_;
};

}  // namespace a2ascope::importing
