#include "merge/call_joiner.hpp"

#include <algorithm>

#include "journal/signature.hpp"
#include "model/hash.hpp"
#include "store/codec.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t no_call = UINT64_MAX;

}  // namespace

CallJoiner::CallJoiner(Job job, ProfileWriter& writer, Scratch& scratch)
    : job_(std::move(job)), writer_(writer), scratch_(scratch) {}

void CallJoiner::add(const Item& item) {
    if (std::exchange(latest_key_, item.key) != item.key) {
        join_calls_before(item.key.is_slice() ? first_call_of(item.key) : no_call);
    }
    item.key.is_slice() ? add_parts(item) : open_stream(item);
}

std::uint64_t CallJoiner::finish() {
    join_calls_before(no_call);
    return clock_violation_ns_;
}

void CallJoiner::open_stream(const Item& item) {
    ByteReader in(item.bytes);
    const Group group = decode_group(in, job_.rank_count);
    if (item.key.stream.communicator != stream_.communicator) ++communicator_count_;
    stream_ = item.key.stream;
    group_ = writer_.add_group(group);
    is_intra_ = group.first_side == 0;
    ranks_ = sorted_ranks(group);
    members_.resize(std::max(members_.size(), ranks_.size()));
    for (Member& member : std::span(members_).first(ranks_.size())) {
        // A damaged log may use a slot that it has not defined, and must not get another stream's rows for it.
        member.side_number.fill(0);
        member.sides.clear();
    }
    call_sides_.resize(ranks_.size());
    samples_.resize(ranks_.size());
    rows_.resize(ranks_.size());
}

std::uint64_t CallJoiner::first_call_of(ItemKey slice) const {
    return (slice.index - 1) * calls_per_slice(ranks_.size());
}

// In a large job only a part's first call can be new, so its rows are written at once and only times are kept.
void CallJoiner::add_parts(const Item& item) {
    const std::uint64_t first_number = first_call_of(item.key);
    for (ByteReader in(item.bytes); !in.done();) {
        const std::uint64_t group_size = in.number();
        const std::uint32_t position = in.index(group_size);
        const std::string_view steps = in.text();
        if (group_size != ranks_.size()) continue;  // A log is damaged, and this one's rows would not fit.
        Member& member = members_[position];
        if (std::exchange(member.has_cursor, true)) continue;  // A log is damaged.
        Cursor& cursor = cursors_.emplace_back(Cursor{ByteReader(steps), position, first_number});
        advance(cursor);
        cursor.steps = cursor.steps.done() ? ByteReader() : ByteReader(member.later_steps = cursor.steps.rest());
    }
}

// Thousands of members do not fit the cache, and each call reads a little of every one.
[[gnu::always_inline]] inline void CallJoiner::prefetch_after(std::size_t index) const {
    constexpr std::size_t distance = 8;
    if (index + 2 * distance >= cursors_.size()) return;
    __builtin_prefetch(cursors_[index + 2 * distance].steps.rest().data());
    ByteReader steps = cursors_[index + distance].steps;
    if (steps.done()) return;
    const Member& member = members_[cursors_[index + distance].position];
    __builtin_prefetch(&member.sides);
    __builtin_prefetch(&member.side_number[(steps.number() - step::first_call) % signature_slots]);
}

void CallJoiner::join_calls_before(std::uint64_t end) {
    std::uint64_t number = no_call;
    for (const Cursor& cursor : cursors_) number = std::min(number, cursor.number);
    while (number < end) {
        join_call(number);
        const std::uint64_t joined = std::exchange(number, no_call);
        for (std::size_t index = 0; index < cursors_.size(); ++index) {
            prefetch_after(index);
            Cursor& cursor = cursors_[index];
            if (cursor.number == joined) {
                ++cursor.number;
                advance(cursor);
            }
            number = std::min(number, cursor.number);
        }
    }
    for (const Cursor& cursor : cursors_) members_[cursor.position].has_cursor = cursor.number != no_call;
    std::erase_if(cursors_, [](const Cursor& cursor) { return cursor.number == no_call; });
}

void CallJoiner::advance(Cursor& cursor) {
    while (!cursor.steps.done()) {
        const std::uint32_t token = cursor.steps.index(step::first_call + signature_slots);
        if (token >= step::first_call) [[likely]] {
            const Member& member = members_[cursor.position];
            const std::uint16_t side_number = member.side_number[token - step::first_call];
            if (side_number == 0) throw Error("a log has a call that it does not describe");
            cursor.side = &member.sides[side_number - 1U];
            __builtin_prefetch(cursor.side);
            cursor.start_ns = after_step(cursor.start_ns, cursor.steps.number());
            cursor.duration_ns = cursor.steps.number() - 1;
            return;
        }
        if (token == step::define) {
            define(cursor);
        } else {
            cursor.number += cursor.steps.number();
        }
    }
    cursor.number = no_call;
}

void CallJoiner::define(Cursor& cursor) {
    Member& member = members_[cursor.position];
    std::uint16_t& side_number = member.side_number[cursor.steps.index(signature_slots)];
    if (side_number == 0) {
        member.sides.emplace_back();
        side_number = static_cast<std::uint16_t>(member.sides.size());
    }
    const std::uint64_t balance = cursor.steps.word();
    const std::string_view bytes = cursor.steps.text();
    const Signature signature = decode_signature(bytes);
    const std::vector<std::uint64_t>& hashes = job_.stack_hashes;
    const auto stack = std::lower_bound(hashes.begin(), hashes.end(), signature.stack_hash);
    if (stack == hashes.end() || *stack != signature.stack_hash) throw Error("a log names a stack that it lacks");

    member.sides[side_number - 1U] = {
        .hash = mix_well(hash_bytes(bytes), cursor.position),
        .balance = balance,
        .send_size = signature.send_size,
        .receive_size = signature.receive_size,
        .receive_row_offset = scratch_.append(signature.receive_row),
        .receive_row_bytes = narrow<std::uint32_t>(signature.receive_row.size()),
        .send_row = writer_.add_row(signature.send_row),
        .stack_number = static_cast<std::uint32_t>(stack - hashes.begin()) + 1,
        .root = signature.root,
        .served_by = signature.served_by,
        .operation = signature.operation,
    };
}

void CallJoiner::join_call(std::uint64_t number) {
    std::uint64_t last_arrival_ns = 0;
    std::uint64_t first_exit_ns = no_time;
    std::uint64_t hash = 0;
    std::size_t present = 0;
    for (const Cursor& cursor : cursors_) {
        if (cursor.number != number) continue;
        ++present;
        hash += cursor.side->hash;
        last_arrival_ns = std::max(last_arrival_ns, cursor.start_ns);
        if (cursor.duration_ns != no_time)
            first_exit_ns = std::min(first_exit_ns, cursor.start_ns + cursor.duration_ns);
    }
    if (present != ranks_.size()) {
        std::fill(samples_.begin(), samples_.end(), Sample{});
        std::fill(call_sides_.begin(), call_sides_.end(), nullptr);
    }
    for (const Cursor& cursor : cursors_) {
        if (cursor.number != number) continue;
        samples_[cursor.position] = {last_arrival_ns - cursor.start_ns, cursor.duration_ns};
        call_sides_[cursor.position] = cursor.side;
    }
    const auto is_present = [](const Side* side) { return side != nullptr; };
    const Side& lead = **std::find_if(call_sides_.begin(), call_sides_.end(), is_present);

    const bool unfinished = first_exit_ns == no_time;
    hash = mix(hash, std::uint64_t{group_} << 1 | (unfinished ? 1 : 0));
    std::uint32_t kind = recent_kinds_.find(hash);
    if (kind == BoundedMap::missing) {
        kind = add_kind(lead.operation, unfinished);
        recent_kinds_.set(hash, kind);
    }
    if (unfinished) return;

    // No rank can leave these before all have arrived, so any that seems to shows how far the clocks are off.
    const Collective collective = lead.operation.collective;
    const bool synchronises =
        collective == Collective::barrier || (collective == Collective::allreduce && lead.send_size > 0);
    if (synchronises && is_intra_ && last_arrival_ns > first_exit_ns) {
        clock_violation_ns_ = std::max(clock_violation_ns_, last_arrival_ns - first_exit_ns);
    }
    const std::uint64_t since_start_ns = std::max(last_arrival_ns, job_.started_unix_ns) - job_.started_unix_ns;
    writer_.add_call({kind, communicator_count_ - 1, number, since_start_ns}, lead.operation, ranks_, samples_);
}

template <class Number>
RowId CallJoiner::add_row_of(Number Side::*field) {
    row_.clear();
    for (const Side* side : call_sides_) row_.append(side == nullptr ? 0 : side->*field);
    return writer_.add_row(row_.finish());
}

std::uint32_t CallJoiner::add_kind(Operation operation, bool unfinished) {
    CallKind kind{.operation = operation, .unfinished = unfinished, .group = group_};
    std::uint64_t balance = 0;
    for (std::size_t position = 0; position < ranks_.size(); ++position) {
        const Side*& side = call_sides_[position];
        // A rank that made another call here is wrong, and its sizes mean something else.
        if (side != nullptr && side->operation != operation) side = nullptr;
        kind.partial = kind.partial || side == nullptr;
        rows_[position] = side == nullptr ? empty_row : side->send_row;
        if (side == nullptr) continue;
        balance += side->balance;
        kind.root = std::min(kind.root, side->root);
        if (samples_[position].duration_ns != no_time) kind.served_by = side->served_by;
    }
    kind.stacks = add_row_of(&Side::stack_number);
    if (operation.is_all_to_all()) {
        kind.pattern = writer_.add_matrix(group_, rows_);
        kind.send_type_sizes = add_row_of(&Side::send_size);
        kind.receive_type_sizes = add_row_of(&Side::receive_size);
        if (balance != 0 && !kind.partial) kind.expected = add_expected_matrix();
    } else {
        kind.sent = add_row_of(&Side::send_size);
        kind.received = add_row_of(&Side::receive_size);
    }
    return writer_.add_kind(kind);
}

MatrixId CallJoiner::add_expected_matrix() {
    std::string row;
    for (std::size_t position = 0; position < ranks_.size(); ++position) {
        row.resize(call_sides_[position]->receive_row_bytes);
        scratch_.read(call_sides_[position]->receive_row_offset, row);
        rows_[position] = writer_.add_row(row);
    }
    return writer_.add_matrix(group_, rows_);
}

}  // namespace a2ascope
