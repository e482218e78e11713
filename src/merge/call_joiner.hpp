#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "merge/item.hpp"
#include "merge/scratch.hpp"
#include "model/bounded_map.hpp"
#include "store/profile_writer.hpp"

namespace a2ascope {

/// Joins the members' sides of each call into a kind and its times, and hands them to the writer.
class CallJoiner {
public:
    struct Job {
        std::uint32_t rank_count;
        std::uint64_t started_unix_ns;
        std::vector<std::uint64_t> stack_hashes;  ///< Rising, as the profile's stacks are numbered.
    };

    CallJoiner(Job job, ProfileWriter& writer, Scratch& scratch);

    /// Takes the items of the streams of calls, in order.
    void add(const Item& item);
    /// Returns the most by which a rank seemed to leave a call before another had arrived.
    std::uint64_t finish();

private:
    /// What is kept of a signature. Its receive row is needed only if a call's members disagree, so it is in scratch.
    struct Side {
        std::uint64_t hash;
        std::uint64_t balance;
        std::uint64_t send_size;  // Of the type in the all-to-all family, else of the buffer.
        std::uint64_t receive_size;
        std::uint64_t receive_row_offset;
        std::uint32_t receive_row_bytes;
        RowId send_row;
        std::uint32_t stack_number;
        Rank root;
        ServedBy served_by;
        Operation operation;
    };
    struct Member {
        std::array<std::uint16_t, signature_slots> side_number{};  // From 1, so that few signatures take little room.
        std::vector<Side> sides;
        bool has_cursor = false;
        std::string later_steps;  // Of its part, after the first call.
    };
    /// A member's place in its part, and its next call.
    struct Cursor {
        ByteReader steps;
        std::uint32_t position;
        std::uint64_t number;
        std::uint64_t start_ns = 0;
        std::uint64_t duration_ns = 0;
        const Side* side = nullptr;
    };

    void open_stream(const Item& item);
    void add_parts(const Item& item);
    std::uint64_t first_call_of(ItemKey slice) const;
    void join_calls_before(std::uint64_t end);
    void prefetch_after(std::size_t index) const;
    void advance(Cursor& cursor);
    void define(Cursor& cursor);
    /// Writes the call from the cursors that are at it.
    void join_call(std::uint64_t number);
    std::uint32_t add_kind(Operation operation, bool unfinished);
    template <class Number>
    RowId add_row_of(Number Side::*field);
    MatrixId add_expected_matrix();

    Job job_;
    ProfileWriter& writer_;
    Scratch& scratch_;
    BoundedMap recent_kinds_{16384};
    std::uint64_t clock_violation_ns_ = 0;

    StreamKey stream_;
    std::uint64_t communicator_count_ = 0;
    std::uint32_t group_ = 0;
    bool is_intra_ = false;
    std::vector<Rank> ranks_;
    std::vector<Member> members_;

    ItemKey latest_key_;
    std::vector<Cursor> cursors_;
    std::vector<const Side*> call_sides_;
    std::vector<Sample> samples_;
    std::vector<RowId> rows_;
    RowBuilder row_;
};

}  // namespace a2ascope
