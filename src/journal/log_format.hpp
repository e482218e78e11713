#pragma once

#include <compare>
#include <cstdint>

// A rank's log is a sequence of 64-bit words, each with a tag in its low bits. A call that repeats an earlier one
// takes a single word. Journals are read only by the release that wrote them: see docs/format.md.

namespace a2ascope {

/// Calls that every member makes in the same order: a communicator's, or the starts of one persistent request.
struct StreamKey {
    std::uint64_t communicator = 0;  ///< The same on all members. Never 0, and below 2^61.
    std::uint64_t channel = 0;       ///< 0, or the number of the persistent request on the communicator.

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 objects to the code that the compiler generates.
    friend auto operator<=>(const StreamKey&, const StreamKey&) = default;
};

/// A call names its signature by one of this many slots of its stream. A later definition may reuse a slot.
inline constexpr std::size_t signature_slots = 256;

enum class Tag : std::uint8_t {
    call = 1,      ///< A slot, the ticks since the previous start, and a duration.
    time,          ///< Stands for the previous start when the gap does not fit a call's word.
    exit,          ///< The duration of the stream's latest call, where its own word has none.
    communicator,  ///< Later words belong to channel 0 of this communicator.
    channel,
    skip,  ///< So many of the stream's calls were not recorded.
    blob,  ///< A kind and a length in bytes. The bytes follow, padded to whole words.
};

enum class BlobKind : std::uint8_t {
    identity,   ///< `RunInfo`, then `RankInfo`.
    place,      ///< A module or a line of a script, as a stack of one frame. Places are numbered in order.
    stack,      ///< Its hash, then a place and an offset for each frame.
    members,    ///< The rank's position, then the stream's `Group`.
    signature,  ///< A slot in one byte, then a `Signature`.
    finding,    ///< A `FindingShare`, which replaces any earlier of its key. If empty, it says that the checker is on.
};

namespace log_word {

inline constexpr unsigned tag_bits = 3;
inline constexpr unsigned gap_shift = tag_bits + 8;
inline constexpr unsigned duration_shift = gap_shift + 27;
inline constexpr std::uint64_t max_value = UINT64_MAX >> tag_bits;
inline constexpr std::uint64_t max_gap = (std::uint64_t{1} << (duration_shift - gap_shift)) - 1;
/// In a call's word: it has not returned, or an exit word has its duration.
inline constexpr std::uint64_t open_duration = UINT64_MAX >> duration_shift;
/// In an exit word.
inline constexpr std::uint64_t never_returned = max_value;
inline constexpr std::uint64_t rejected = max_value - 1;  ///< MPI refused the arguments, so there was no call.

constexpr std::uint64_t make(Tag tag, std::uint64_t value) {
    return value << tag_bits | static_cast<std::uint64_t>(tag);
}
constexpr std::uint64_t call(std::uint8_t slot, std::uint64_t gap, std::uint64_t duration) {
    return make(Tag::call, slot) | gap << gap_shift | duration << duration_shift;
}
constexpr std::uint64_t blob(BlobKind kind, std::uint64_t bytes) {
    return make(Tag::blob, bytes << 8 | static_cast<std::uint64_t>(kind));
}
constexpr std::uint64_t with_duration(std::uint64_t call_word, std::uint64_t duration) {
    return (call_word & ~(open_duration << duration_shift)) | duration << duration_shift;
}

constexpr Tag tag(std::uint64_t word) {
    return static_cast<Tag>(word & ((1U << tag_bits) - 1));
}
constexpr std::uint64_t value(std::uint64_t word) {
    return word >> tag_bits;
}
constexpr std::uint8_t slot(std::uint64_t call_word) {
    return static_cast<std::uint8_t>(value(call_word));
}
constexpr std::uint64_t gap(std::uint64_t call_word) {
    return (call_word >> gap_shift) & max_gap;
}
constexpr std::uint64_t duration(std::uint64_t call_word) {
    return call_word >> duration_shift;
}
constexpr BlobKind blob_kind(std::uint64_t blob_word) {
    return static_cast<BlobKind>(value(blob_word) & 0xff);
}
constexpr std::uint64_t blob_bytes(std::uint64_t blob_word) {
    return value(blob_word) >> 8;
}
constexpr std::uint64_t words_for(std::uint64_t bytes) {
    return (bytes + 7) / 8;
}

}  // namespace log_word
}  // namespace a2ascope
