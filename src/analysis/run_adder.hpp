#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/row.hpp"

namespace a2ascope {

/// Adds up runs in a difference array, and visits only the places where one began or ended.
class RunAdder {
public:
    explicit RunAdder(std::uint32_t size)
        : steps_(size + 1), edges_(size / word_bits + 1), used_words_(size / word_bits / word_bits + 1) {}

    void add(Run run) {
        step(run.begin, run.value);
        step(run.end, 0 - run.value);
    }

    /// Returns the sum as a `Row`, and starts again from zero.
    std::string take() {
        builder_.clear();
        std::uint64_t value = 0;
        std::uint32_t position = 0;
        for (std::uint32_t group = 0; group < used_words_.size(); ++group) {
            drain_bits(used_words_, group, [&](std::uint32_t word) {
                drain_bits(edges_, word, [&](std::uint32_t edge) {
                    builder_.append(value, edge - position);
                    value += std::exchange(steps_[edge], 0);
                    position = edge;
                });
            });
        }
        return std::string(builder_.finish());
    }

private:
    using Bits = std::vector<std::uint64_t>;
    static constexpr std::uint32_t word_bits = 64;

    static void set_bit(Bits& bits, std::uint32_t index) {
        bits[index / word_bits] |= std::uint64_t{1} << (index % word_bits);
    }

    /// Clears one word, and calls `visit(index)` for each bit that it had, rising.
    static void drain_bits(Bits& bits, std::uint32_t word, const auto& visit) {
        for (std::uint64_t left = std::exchange(bits[word], 0); left != 0; left &= left - 1) {
            visit(word * word_bits + static_cast<std::uint32_t>(std::countr_zero(left)));
        }
    }

    void step(std::uint32_t position, std::uint64_t amount) {
        if (edges_[position / word_bits] == 0) set_bit(used_words_, position / word_bits);
        set_bit(edges_, position);
        steps_[position] += amount;
    }

    std::vector<std::uint64_t> steps_;
    Bits edges_;       // A bit for each step.
    Bits used_words_;  // A bit for each word of `edges_`.
    RowBuilder builder_;
};

}  // namespace a2ascope
