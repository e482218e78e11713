#include "measure/payload.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "model/hash.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t word_step = 0x9e3779b97f4a7c15;

/// The call is added, not hashed, so that even a block of one byte differs from the last 255 calls'.
std::uint64_t first_word(BlockIdentity identity) {
    return mix_well(identity.sender, identity.receiver) + identity.call * 0xd1b54a32d192ed03;
}

/// Returns the word that would come next.
std::uint64_t fill_words(std::span<char> bytes, std::uint64_t word) {
    const std::size_t whole_words = bytes.size() / sizeof word;
    for (std::size_t index = 0; index < whole_words; ++index, word += word_step) {
        std::memcpy(bytes.data() + index * sizeof word, &word, sizeof word);
    }
    std::memcpy(bytes.data() + whole_words * sizeof word, &word, bytes.size() % sizeof word);
    return word;
}

}  // namespace

void fill_block(std::span<char> block, BlockIdentity identity) {
    fill_words(block, first_word(identity));
}

std::optional<std::size_t> first_wrong_byte(std::span<const char> block, BlockIdentity identity) {
    std::array<char, 4096> expected;
    std::uint64_t word = first_word(identity);
    for (std::size_t done = 0; done < block.size(); done += expected.size()) {
        const std::span piece = block.subspan(done, std::min(expected.size(), block.size() - done));
        word = fill_words({expected.data(), piece.size()}, word);
        if (std::memcmp(piece.data(), expected.data(), piece.size()) == 0) continue;
        const auto wrong = std::mismatch(piece.begin(), piece.end(), expected.begin()).first;
        return done + static_cast<std::size_t>(wrong - piece.begin());
    }
    return std::nullopt;
}

}  // namespace a2ascope
