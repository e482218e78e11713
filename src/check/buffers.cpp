#include "check/buffers.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

namespace a2ascope::check {
namespace {

constexpr std::int64_t lowest_address = 1 << 16;  // Linux maps nothing below.
constexpr std::size_t most_segments_of_buffer = 1 << 18;

/// Calls `visit(block, type, count, address)` for each block in use, or once for all if they are alike and adjacent.
template <class Visit>
[[gnu::always_inline]] inline void for_each_block(const Buffer& buffer, Visit&& visit) {
    const Amounts& amounts = buffer.amounts;
    const bool is_placed = buffer.displacements.values != nullptr;
    const bool is_one = amounts.is_uniform() && !is_placed && buffer.neighbors == nullptr && amounts.counts.same >= 0;
    const std::uint32_t blocks = is_one ? std::min(buffer.blocks, 1U) : buffer.blocks;
    std::int64_t next = 0;
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::int64_t count = amounts.counts[block] * (is_one ? buffer.blocks : 1);
        const std::int64_t place = is_placed ? buffer.displacements[block] : std::exchange(next, next + count);
        if (count == 0 || (buffer.neighbors != nullptr && buffer.neighbors[block] < 0)) continue;
        const Datatype& type = amounts.type_of(block);
        visit(block, type, count, buffer.address + place * (amounts.types != nullptr ? 1 : type.extent));
    }
}

struct Reach {
    Segment bounds{INT64_MAX, INT64_MIN};
    bool may_overlap = false;
    bool has_negative_count = false;
};

[[gnu::always_inline]] inline Reach reach_of(const Buffer& buffer) {
    Reach reach;
    for_each_block(buffer, [&](std::uint32_t, const Datatype& type, std::int64_t count, std::int64_t address) {
        reach.has_negative_count |= count < 0;
        if (type.is_empty) return;
        const std::int64_t last = (count - 1) * type.extent;
        const std::int64_t begin = address + type.bounds.begin + std::min<std::int64_t>(last, 0);
        const std::int64_t end = address + type.bounds.end + std::max<std::int64_t>(last, 0);
        reach.may_overlap |= begin < reach.bounds.end || type.overlaps_itself ||
                             (count > 1 && type.extent < type.bounds.end - type.bounds.begin);
        reach.bounds = {std::min(reach.bounds.begin, begin), std::max(reach.bounds.end, end)};
    });
    return reach;
}

[[gnu::cold]] Fault negative_count(const Buffer& buffer, const char* side) {
    std::string text;
    for_each_block(buffer, [&](std::uint32_t block, const Datatype&, std::int64_t count, std::int64_t) {
        if (count >= 0 || !text.empty()) return;
        text = "passes a count of " + std::to_string(count);
        if (buffer.amounts.counts.values != nullptr)
            text.append(" for ").append(side).append(" block ") += std::to_string(block);
    });
    return {FindingKind::negative_count, text};
}

struct Piece : Segment {
    std::uint32_t block;
    bool is_sent;
};

/// Of a block that is too intricate to list, it adds the first and the last byte.
void add_pieces(const Buffer& buffer, bool is_sent, std::vector<Piece>& pieces) {
    std::size_t room = most_segments_of_buffer;
    for_each_block(buffer, [&](std::uint32_t block, const Datatype& type, std::int64_t count, std::int64_t address) {
        Layout layout(room);
        layout.add(type.layout, address, count, type.extent);
        room = layout.is_known() ? room - layout.segments().size() : room / 2;
        for (const Segment& segment : layout.segments()) pieces.push_back({segment, block, is_sent});
        if (layout.is_known() || type.is_empty) return;
        const std::int64_t first = address + type.bounds.begin;
        const std::int64_t last = address + (count - 1) * type.extent + type.bounds.end - 1;
        pieces.push_back({{first, first + 1}, block, is_sent});
        if (last != first) pieces.push_back({{last, last + 1}, block, is_sent});
    });
}

std::optional<Fault> find_overlap(const Buffer& send, const Buffer& receive) {
    std::vector<Piece> pieces;
    add_pieces(send, true, pieces);
    add_pieces(receive, false, pieces);
    std::ranges::stable_sort(pieces, {}, &Piece::begin);
    std::int64_t sent_end = INT64_MIN;
    Piece received{{INT64_MIN, INT64_MIN}, 0, false};
    for (const Piece& piece : pieces) {
        const auto where = [&] {
            return "byte " + std::to_string(piece.begin - receive.address) + " of its receive buffer";
        };
        if (piece.begin < (piece.is_sent ? received.end : sent_end)) {
            return Fault{FindingKind::aliased_buffers, "both sends and receives " + where() + ", without MPI_IN_PLACE"};
        }
        if (piece.is_sent) {
            sent_end = std::max(sent_end, piece.end);
        } else if (piece.begin >= received.end) {
            received = piece;
        } else if (piece.block == received.block) {
            return Fault{FindingKind::overlapping_receive, "receives twice into " + where() + ", by its datatype"};
        } else {
            return Fault{FindingKind::overlapping_receive, "receives both block " + std::to_string(received.block) +
                                                               " and block " + std::to_string(piece.block) + " into " +
                                                               where()};
        }
    }
    return std::nullopt;
}

/// Listing every piece is slow, so arrangements that passed are remembered.
[[gnu::noinline]] std::optional<Fault> find_overlap_once(const Buffer& send, const Buffer& receive) {
    static std::array<std::atomic<std::uint64_t>, 4096> passed;
    std::uint64_t hash = 0;
    for (const Buffer* buffer : {&send, &receive}) {
        for_each_block(*buffer, [&](std::uint32_t, const Datatype& type, std::int64_t count, std::int64_t address) {
            const auto offset = static_cast<std::uint64_t>(address - receive.address);
            hash = mix(hash + type.layout_hash, mix(static_cast<std::uint64_t>(count), offset));
        });
        hash = mix_well(hash, 1);
    }
    std::atomic<std::uint64_t>& known = passed[hash % passed.size()];
    if (known.load(std::memory_order_relaxed) == hash) return std::nullopt;
    std::optional<Fault> fault = find_overlap(send, receive);
    if (!fault) known.store(hash, std::memory_order_relaxed);
    return fault;
}

}  // namespace

std::optional<Fault> check_buffers(const Buffer& send, const Buffer& receive) {
    const Reach sent = reach_of(send);
    const Reach received = reach_of(receive);
    if (sent.has_negative_count) return negative_count(send, "send");
    if (received.has_negative_count) return negative_count(receive, "receive");
    // MPI_BOTTOM is null too, but then the datatype has addresses.
    if (send.address == 0 && sent.bounds.begin < lowest_address) {
        return Fault{FindingKind::null_buffer, "passes a null buffer to send from"};
    }
    if (receive.address == 0 && received.bounds.begin < lowest_address) {
        return Fault{FindingKind::null_buffer, "passes a null buffer to receive into"};
    }
    const bool may_alias = sent.bounds.begin < received.bounds.end && received.bounds.begin < sent.bounds.end;
    if (!may_alias && !received.may_overlap) return std::nullopt;
    return find_overlap_once(may_alias ? send : Buffer{}, receive);
}

}  // namespace a2ascope::check
