#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "journal/log_format.hpp"

// The merge is a tree of sorted sequences of items. A leaf makes its rank's items from the journal, an inner node joins
// items of equal keys, and the root turns them into a profile. No node holds more than one item of each child.
//
//   stream            index       bytes
//   rank_items        rank        `RunInfo`, `RankInfo`, and the rows of point-to-point bytes and messages
//   stack_items       its hash    a stack, from `StackEncoder`
//   finding_items     rank        its `FindingShare`s, if it was checked
//   a stream of calls 0           its `Group`
//   a stream of calls 1 + slice   for each member whose part begins there: group size, position, steps as a text

namespace a2ascope {

inline constexpr StreamKey rank_items{0, 0};
inline constexpr StreamKey stack_items{0, 1};
inline constexpr StreamKey finding_items{0, 2};

struct ItemKey {
    StreamKey stream;
    std::uint64_t index = 0;

    /// The ranks' parts of a slice are laid end to end. Of any other item they all have the same, and one is kept.
    bool is_slice() const { return stream.communicator != 0 && index != 0; }

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 objects to the code that the compiler generates.
    friend auto operator<=>(const ItemKey&, const ItemKey&) = default;
};

struct Item {
    ItemKey key;
    std::string_view bytes;
};

class ItemSource {
public:
    virtual ~ItemSource() = default;
    /// Items come by rising key, a large slice as several. Each is valid until the next call. Null at the end.
    virtual const Item* next() = 0;
};

/// A member's steps in a slice begin with one of these, or with `first_call + slot`.
namespace step {
inline constexpr std::uint64_t define = 0;      ///< A slot, the signature's balance as a word, the signature as a text.
inline constexpr std::uint64_t skip = 1;        ///< A number of calls.
inline constexpr std::uint64_t first_call = 2;  ///< The step from the previous start, and the duration plus 1 or 0.
}  // namespace step

/// Parts of a slice are joined up to this size only, so that no node ever holds the matrix of a large job.
inline constexpr std::size_t max_joined_bytes = 256 << 10;

/// A slice is so many calls of a stream, chosen to stay near a megabyte even if every call has a new dense matrix.
constexpr std::uint64_t calls_per_slice(std::uint64_t ranks) {
    return 1 + (std::uint64_t{1} << 17) / (ranks * (ranks + 32));
}

/// A member's part ends with a slice, but runs on into any next one that begins with a repeated call, within a stretch
/// of so many calls. Otherwise a large job, whose slices are single calls, would spend its time on passing items.
inline constexpr std::uint64_t calls_per_stretch = 32;

}  // namespace a2ascope
