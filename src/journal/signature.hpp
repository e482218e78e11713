#pragma once

#include <cstdint>

#include "model/bytes.hpp"
#include "model/profile.hpp"

namespace a2ascope {

/// One rank's side of a call, less its times.
struct Signature {
    Operation operation;
    Rank root = no_id;
    std::uint64_t stack_hash = 0;

    /// In the all-to-all family the sizes of the datatypes, and outside it those of the buffers.
    std::uint64_t send_size = 0;
    std::uint64_t receive_size = 0;
    Row send_row = {};  ///< Bytes by position, in the all-to-all family.
    Row receive_row = {};
    ServedBy served_by = ServedBy::not_asked;  ///< Until the call has returned, only a guess.
};

inline constexpr std::size_t max_signature_head_bytes = 8 + 4 * max_varint_bytes + 4;

/// Writes `signature`, but with the rows that `put_send_row(out)` and `put_receive_row(out)` write in place. They
/// return their end, as this does. The recorder's speed on new patterns rests on not copying rows.
template <class PutSendRow, class PutReceiveRow>
char* put_signature(char* out, const Signature& signature, PutSendRow&& put_send_row, PutReceiveRow&& put_receive_row) {
    const bool has_rows = signature.operation.is_all_to_all();
    std::memcpy(out, &signature.stack_hash, sizeof signature.stack_hash);
    out += sizeof signature.stack_hash;
    out = put_varint(out,
                     signature.operation.index() | std::uint64_t{static_cast<std::uint32_t>(signature.served_by)} << 7);
    out = put_varint(out, Rank{signature.root + 1});
    out = put_varint(out, signature.send_size);
    out = put_varint(out, signature.receive_size);
    if (!has_rows) return out;
    char* const send_row = out + sizeof(std::uint32_t);
    char* const receive_row = put_send_row(send_row);
    const auto send_row_bytes = static_cast<std::uint32_t>(receive_row - send_row);
    std::memcpy(out, &send_row_bytes, sizeof send_row_bytes);
    return put_receive_row(receive_row);
}

/// The rows point into `bytes`.
inline Signature decode_signature(std::string_view bytes) {
    ByteReader in(bytes);
    Signature signature;
    signature.stack_hash = in.word();
    const std::uint64_t what = in.number();
    static_assert(Operation::count <= 128);
    if (what % 128 >= Operation::count) throw Error("a log names an unknown operation");
    signature.operation = Operation::from_index(what % 128);
    signature.served_by = ServedBy{narrow<std::uint32_t>(what >> 7)};
    signature.root = in.number_as<Rank>() - 1;
    signature.send_size = in.number();
    signature.receive_size = in.number();
    if (!signature.operation.is_all_to_all()) return signature;
    std::uint32_t send_row_bytes = 0;
    std::memcpy(&send_row_bytes, in.raw(sizeof send_row_bytes).data(), sizeof send_row_bytes);
    signature.send_row = in.raw(send_row_bytes);
    signature.receive_row = in.rest();
    return signature;
}

}  // namespace a2ascope
