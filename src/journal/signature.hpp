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

    // In the all-to-all family. Rows hold bytes by position.
    std::uint64_t send_type_size = 0;
    std::uint64_t receive_type_size = 0;
    Row send_row;
    Row receive_row;

    // Outside it.
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
};

inline void encode(const Signature& signature, ByteWriter& out) {
    const bool has_rows = signature.operation.is_all_to_all();
    out.word(signature.stack_hash);
    char* next = out.room(4 * max_varint_bytes);
    next = put_varint(next, signature.operation.index());
    next = put_varint(next, Rank{signature.root + 1});
    next = put_varint(next, has_rows ? signature.send_type_size : signature.sent);
    out.commit(put_varint(next, has_rows ? signature.receive_type_size : signature.received));
    if (!has_rows) return;
    out.text(signature.send_row);
    out.text(signature.receive_row);
}

/// The rows point into the reader's bytes.
inline Signature decode_signature(ByteReader& in) {
    Signature signature;
    signature.stack_hash = in.word();
    signature.operation = Operation::from_index(in.index(Operation::count));
    signature.root = in.number_as<Rank>() - 1;
    const bool has_rows = signature.operation.is_all_to_all();
    (has_rows ? signature.send_type_size : signature.sent) = in.number();
    (has_rows ? signature.receive_type_size : signature.received) = in.number();
    if (!has_rows) return signature;
    signature.send_row = in.text();
    signature.receive_row = in.text();
    return signature;
}

}  // namespace a2ascope
