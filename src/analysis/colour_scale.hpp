#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace a2ascope {

/// 0xRRGGBB.
using Colour = std::uint32_t;

inline constexpr Colour empty_cell_colour = 0xffffff;

enum class ScaleKind : std::uint8_t { decades, linear, log, quantile };

std::string_view scale_name(ScaleKind kind);
/// Throws an `Error` that lists the names.
ScaleKind parse_scale(std::string_view name);

/// How many cells hold a value.
struct ValueCount {
    std::uint64_t value = 0;
    std::uint64_t cells = 0;
};

/// The non-empty cells of one or more maps, by rising value.
using Distribution = std::vector<ValueCount>;

/// Sorts `counts` and joins those of equal value.
Distribution distribution_of(std::vector<ValueCount> counts);

/// Adds up many counts, in memory that grows only with the number of distinct values.
class DistributionBuilder {
public:
    /// It is quicker for few counts if it knows about how many will come.
    explicit DistributionBuilder(std::size_t expected_counts = SIZE_MAX)
        : slot_bits_(std::clamp(static_cast<unsigned>(std::bit_width(expected_counts)), 1U, max_slot_bits)) {}

    void add(ValueCount count) {
        ValueCount& slot = recent_[count.value * 0x9e3779b97f4a7c15 >> (64 - slot_bits_)];
        if (slot.value != count.value) set_aside(std::exchange(slot, {count.value, 0}));
        slot.cells += count.cells;
    }
    Distribution take();

private:
    static constexpr unsigned max_slot_bits = 15;

    void set_aside(ValueCount count);

    unsigned slot_bits_;
    // Most values recur, and are counted in this hash table. Only those that lose their slot need sorting.
    std::vector<ValueCount> recent_ = std::vector<ValueCount>(1U << slot_bits_);
    std::vector<ValueCount> counts_;
    std::size_t joined_size_ = 0;
};

/// A label beside a legend's bar, on which every colour is equally long.
struct LegendTick {
    double position = 0;  ///< From 0, before the first colour, to 1, after the last.
    std::string label;
};

struct ColourScale {
    std::vector<Colour> colours;
    /// For each colour the least value that gets it or a later one, so never falling. The first is 1.
    std::vector<std::uint64_t> edges;
    std::vector<LegendTick> ticks;  ///< Rising, and few enough for a bar that is 12 lines of text long.

    /// Of the last edge at or below `bytes`, which must not be 0.
    std::size_t index_of(std::uint64_t bytes) const;
    /// That of the last edge at or below `bytes`; white for 0.
    Colour colour_of(std::uint64_t bytes) const;
};

/// Whether `make_scale` reads its values, which may take long to count.
constexpr bool follows_values(ScaleKind kind, bool fit) {
    return kind == ScaleKind::quantile || (fit && kind != ScaleKind::decades);
}

/// `fit` stretches `linear` and `log` over the range of `values`, and changes nothing for the others. A scale that
/// follows the values has a single colour if they are all equal, and is the fixed `linear` or `log` if there are none.
ColourScale make_scale(ScaleKind kind, bool fit, const Distribution& values);

}  // namespace a2ascope
