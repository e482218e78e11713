#include "check/type_signature.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/hash.hpp"

namespace a2ascope::check {
namespace {

constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;
constexpr std::uint64_t hash_base = 0x0b7e151628aed2a7;
constexpr std::size_t longest_description = 100;

std::uint64_t product(std::uint64_t first, std::uint64_t second) {
    const Uint128 wide = Uint128{first} * second;
    return ((static_cast<std::uint64_t>(wide) & prime) + static_cast<std::uint64_t>(wide >> 61)) % prime;
}

std::uint64_t inverse(std::uint64_t value) {
    std::uint64_t result = 1;
    for (std::uint64_t exponent = prime - 2; exponent != 0; exponent >>= 1, value = product(value, value)) {
        if ((exponent & 1) != 0) result = product(result, value);
    }
    return result;
}

}  // namespace

TypeSignature::Hash TypeSignature::Hash::then(const Hash& next) const {
    return {(value + product(power, next.value)) % prime, product(power, next.power), length + next.length};
}

TypeSignature::Hash TypeSignature::Hash::times(std::uint64_t count) const {
    Hash result;
    for (Hash doubled = *this; count != 0; count >>= 1, doubled = doubled.then(doubled)) {
        if ((count & 1) != 0) result = result.then(doubled);
    }
    return result;
}

SignaturePointer TypeSignature::basic(std::string name, std::uint64_t bytes) {
    auto type = std::make_shared<TypeSignature>();
    if (bytes == 0) return type;
    type->hash_ = {hash_bytes(name) % prime, hash_base, 1};
    type->bytes_ = bytes;
    type->has_packed_ = name == "MPI_PACKED";
    type->name_ = std::move(name);
    return type;
}

SignaturePointer TypeSignature::of(const std::vector<Repeated>& parts) {
    auto type = std::make_shared<TypeSignature>();
    std::vector<Repeated>& kept = type->parts_;
    for (Repeated part : parts) {
        if (part.count == 0 || part.type->length() == 0) continue;
        if (const auto& inner = part.type->parts_; inner.size() == 1) {
            part = Repeated{inner.front().type, inner.front().count * part.count};
        }
        type->hash_ = type->hash_.then(part.type->hash_.times(part.count));
        type->bytes_ += part.count * part.type->bytes_;
        type->has_packed_ = type->has_packed_ || part.type->has_packed_;
        if (kept.empty() || kept.back().type != part.type) kept.push_back({part.type, 0});
        kept.back().count += part.count;
    }
    return type;
}

std::uint64_t TypeSignature::weight() const {
    return (mix_well(product(hash_.value, inverse((prime + 1 - hash_.power) % prime)), 0) | 1) * length();
}

const std::string& TypeSignature::name_at(std::uint64_t index) const {
    index %= length();
    for (const auto& [type, count] : parts_) {
        if (index < count * type->length()) return type->name_at(index);
        index -= count * type->length();
    }
    return name_;
}

TypeSignature::Hash TypeSignature::prefix(std::uint64_t elements) const {
    Hash hash = hash_.times(elements / length());
    for (auto part = parts_.begin(); hash.length < elements; ++part) {
        hash = hash.then(part->type->prefix(std::min(elements - hash.length, part->count * part->type->length())));
    }
    return hash;
}

std::optional<std::uint64_t> first_difference(const Repeated& one, const Repeated& other) {
    const auto agree = [&](std::uint64_t elements) {
        return elements == 0 || one.type->prefix(elements).value == other.type->prefix(elements).value;
    };
    std::uint64_t same = 0;
    std::uint64_t different = std::min(one.count * one.type->length(), other.count * other.type->length());
    if (agree(different)) return std::nullopt;
    while (different - same > 1) {
        const std::uint64_t middle = same + (different - same) / 2;
        (agree(middle) ? same : different) = middle;
    }
    return same;
}

void TypeSignature::append_to(std::string& text, std::uint64_t count) const {
    if (parts_.size() == 1) return parts_.front().type->append_to(text, count * parts_.front().count);
    if (count > 1 || text.empty()) text += std::to_string(count) + " × ";
    text += name_;
    if (parts_.empty()) return;
    for (const Repeated& part : parts_) {
        text += &part == parts_.data() ? "{" : ", ";
        if (text.size() > longest_description) {
            text += "...";
            break;
        }
        part.type->append_to(text, part.count);
    }
    text += '}';
}

std::string describe(const Repeated& block) {
    if (block.count == 0 || block.type->length() == 0) return "nothing";
    std::string text;
    block.type->append_to(text, block.count);
    return text;
}

// The count, then each distinct node after those that it refers to.
void encode(const Repeated& block, ByteWriter& out) {
    std::unordered_map<const TypeSignature*, std::size_t> numbers;
    ByteWriter nodes;
    const auto add = [&](const auto& self, const TypeSignature& type) -> void {
        if (numbers.contains(&type)) return;
        for (const Repeated& part : type.parts_) self(self, *part.type);
        nodes.text(type.name_);
        nodes.number(type.bytes_);
        nodes.number(type.parts_.size());
        for (const Repeated& part : type.parts_) {
            nodes.number(numbers.at(part.type.get()));
            nodes.number(part.count);
        }
        numbers.emplace(&type, numbers.size());
    };
    add(add, *block.type);
    out.number(block.count);
    out.text(nodes.view());
}

Repeated decode_repeated(ByteReader& in) {
    const std::uint64_t count = in.number();
    std::vector<SignaturePointer> types;
    for (ByteReader nodes(in.text()); !nodes.done();) {
        const std::string name(nodes.text());
        const std::uint64_t bytes = nodes.number();
        std::vector<Repeated> parts(nodes.count());
        for (Repeated& part : parts) part = {types[nodes.index(types.size())], nodes.number()};
        types.push_back(parts.empty() ? TypeSignature::basic(name, bytes) : TypeSignature::of(parts));
    }
    return {types.at(types.size() - 1), count};
}

}  // namespace a2ascope::check
