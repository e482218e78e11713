#include "merge/slicer.hpp"

#include "journal/signature.hpp"
#include "model/hash.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t sorted_read_words = 1024;  // Small, since a recovery holds one reader for every rank.

/// Weighs each byte from i to j by sender_weight(i) × receiver_weight(j), adding it at the sender and taking it off at
/// the receiver. Over all members that comes to 0 if they agree on every count, and otherwise only by a 2^-60 chance.
/// Weights are differences of a hash, so a run of any length costs the same.
std::uint64_t balance_of(const Signature& signature, std::uint32_t position, std::uint32_t group_size) {
    constexpr std::uint64_t senders = 1;
    constexpr std::uint64_t receivers = 2;
    const auto weight = [group_size](std::uint64_t side, Run run) {
        if (run.end > group_size) throw Error("a log names a rank that its communicator lacks");
        return run.value * (mix_well(run.end, side) - mix_well(run.begin, side));
    };
    std::uint64_t sent = 0;
    std::uint64_t expected = 0;
    for_each_run(signature.send_row, [&](Run run) { sent += weight(receivers, run); });
    for_each_run(signature.receive_row, [&](Run run) { expected += weight(senders, run); });
    return weight(senders, {position, position + 1, sent}) - weight(receivers, {position, position + 1, expected});
}

}  // namespace

Slicer::Slicer(WordSource sorted_log, const ClockMap& clock, const RankHeader& rank)
    : log_(std::move(sorted_log), sorted_read_words),
      clock_(clock),
      rank_count_(rank.rank_count),
      finished_(rank.state == RankState::finished) {
    advance();
}

void Slicer::advance() {
    do {
        at_record_ = log_.next();
    } while (at_record_ && (log_.tag() == Tag::communicator || log_.tag() == Tag::channel));
}

const Item* Slicer::next() {
    for (; at_record_ && log_.stream() == stream_; advance()) {
        const std::uint64_t word = log_.word();
        // A call that never returned and is not the last was left by an error handler that threw or jumped.
        if (open_call_) close_call(log_.tag() == Tag::exit ? log_word::value(word) : log_word::rejected);
        if (log_.tag() == Tag::exit) continue;
        if (log_.tag() == Tag::skip) {
            number_ += log_word::value(word);
            continue;
        }
        if (number_ >= slice_end_) {
            const std::uint64_t slice_begin = number_ - number_ % slice_calls_;
            if (steps_.size() == 0) {
                stepped_to_ = part_begin_ = slice_begin;
                previous_start_ns_ = 0;
            } else if (log_.tag() != Tag::call || slice_begin / calls_per_stretch != part_begin_ / calls_per_stretch) {
                return close_part();
            }
            slice_end_ = slice_begin + slice_calls_;
        }
        if (log_.tag() == Tag::call) {
            open_call_ = {log_word::slot(word), log_.start_ticks()};
            if (log_word::duration(word) != log_word::open_duration) close_call(log_word::duration(word));
        } else {
            define(log_.blob());
        }
    }
    if (open_call_) close_call(finished_ ? log_word::rejected : log_word::never_returned);
    if (steps_.size() > 0) return close_part();
    return at_record_ ? open_stream() : nullptr;
}

const Item* Slicer::open_stream() {
    if (log_.tag() != Tag::blob || log_word::blob_kind(log_.word()) != BlobKind::members) {
        throw Error("a log has calls on a communicator that it does not describe");
    }
    ByteReader in(log_.blob());
    position_ = in.index(rank_count_);
    part_.clear();
    part_.raw(in.rest());
    group_size_ = in.index(rank_count_ + 1);  // A group begins with its size.
    slice_calls_ = calls_per_slice(std::max(1U, group_size_));
    stream_ = log_.stream();
    number_ = slice_end_ = 0;
    advance();
    item_ = {{stream_, 0}, part_.view()};
    return &item_;
}

const Item* Slicer::close_part() {
    part_.clear();
    part_.number(group_size_);
    part_.number(position_);
    part_.text(steps_.view());
    steps_.clear();
    item_ = {{stream_, 1 + part_begin_ / slice_calls_}, part_.view()};
    return &item_;
}

void Slicer::define(std::string_view blob) {
    ByteReader in(blob);
    steps_.number(step::define);
    steps_.number(static_cast<std::uint8_t>(in.raw(1)[0]));
    const Signature signature = decode_signature(in.rest());
    if (signature.root != no_id && signature.root >= rank_count_) throw Error("a log names a root that the job lacks");
    steps_.word(balance_of(signature, position_, group_size_));
    steps_.text(in.rest());
}

void Slicer::close_call(std::uint64_t duration) {
    const OpenCall call = *std::exchange(open_call_, std::nullopt);
    if (duration == log_word::rejected) return;
    char* out = steps_.room(5 * max_varint_bytes);
    if (number_ != stepped_to_) out = put_varint(put_varint(out, step::skip), number_ - stepped_to_);
    const std::uint64_t start_ns = clock_.time_ns(call.start_ticks);
    out = put_varint(out, step::first_call + call.slot);
    out = put_varint(out, step_between(std::exchange(previous_start_ns_, start_ns), start_ns));
    steps_.commit(put_varint(out, duration == log_word::never_returned ? 0 : clock_.duration_ns(duration) + 1));
    stepped_to_ = ++number_;
}

}  // namespace a2ascope
