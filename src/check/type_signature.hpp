#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/bytes.hpp"

namespace a2ascope::check {

class TypeSignature;
using SignaturePointer = std::shared_ptr<const TypeSignature>;

/// So many of a datatype.
struct Repeated {
    SignaturePointer type;
    std::uint64_t count = 0;
};

/// The sequence of basic types in a datatype, as a tree, since it may have billions of elements.
///
/// A sequence is hashed as a polynomial H in x, modulo 2^61 - 1. For a length L, H / (1 - x^L) is the same for any
/// repetition of the sequence, so that number and the length identify a block however its type was built.
class TypeSignature {
public:
    static SignaturePointer basic(std::string name, std::uint64_t bytes);
    static SignaturePointer of(const std::vector<Repeated>& parts);

    std::uint64_t length() const { return hash_.length; }
    std::uint64_t bytes() const { return bytes_; }
    bool has_packed() const { return has_packed_; }
    /// Count × weight is equal for two blocks if their signatures are, and otherwise almost never.
    std::uint64_t weight() const;
    const std::string& name_at(std::uint64_t index) const;

    friend std::optional<std::uint64_t> first_difference(const Repeated& one, const Repeated& other);
    friend std::string describe(const Repeated& block);
    friend void encode(const Repeated& block, ByteWriter& out);

private:
    struct Hash {
        std::uint64_t value = 0;
        std::uint64_t power = 1;  // x^length
        std::uint64_t length = 0;

        Hash then(const Hash& next) const;
        Hash times(std::uint64_t count) const;
    };

    /// Of the first elements of the endless repetition.
    Hash prefix(std::uint64_t elements) const;
    void append_to(std::string& text, std::uint64_t count) const;

    std::string name_;             // Of a basic type.
    std::vector<Repeated> parts_;  // Of any other; none is empty.
    Hash hash_;
    std::uint64_t bytes_ = 0;
    bool has_packed_ = false;
};

/// The index of the first element in which two blocks differ, within the shorter.
std::optional<std::uint64_t> first_difference(const Repeated& one, const Repeated& other);
/// "40 × MPI_DOUBLE", "3 × {MPI_INT, 2 × MPI_DOUBLE}" or "nothing". A long one is cut short.
std::string describe(const Repeated& block);
void encode(const Repeated& block, ByteWriter& out);
Repeated decode_repeated(ByteReader& in);

}  // namespace a2ascope::check
