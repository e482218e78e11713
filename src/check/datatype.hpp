#pragma once

#include <cstdint>
#include <memory>

#include "check/layout.hpp"
#include "check/type_signature.hpp"
#include "model/hash.hpp"

namespace a2ascope::check {

/// The standard's groups of types for predefined reductions, as bits.
namespace type_class {
inline constexpr unsigned none = 0;
inline constexpr unsigned c_integer = 1;
inline constexpr unsigned other_integer = 2;  ///< Fortran's, and those of all languages.
inline constexpr unsigned floating = 4;
inline constexpr unsigned logical = 8;
inline constexpr unsigned complex = 16;
inline constexpr unsigned byte = 32;
inline constexpr unsigned pair = 64;
inline constexpr unsigned any = 127;
}  // namespace type_class

/// All that the checker knows of a datatype.
struct Datatype : std::enable_shared_from_this<Datatype> {
    /// `span` runs from its first byte to its last.
    Datatype(SignaturePointer its_signature, Layout its_layout, Segment span, std::int64_t its_extent,
             unsigned its_classes = type_class::none)
        : signature(std::move(its_signature)),
          layout(std::move(its_layout)),
          bounds(span),
          extent(its_extent),
          classes(its_classes) {}

    /// Stands in where a block is empty, whatever type was passed.
    static const Datatype& empty() {
        static const auto* const type = new Datatype(TypeSignature::of({}), Layout(), {}, 0, type_class::any);
        return *type;
    }

    SignaturePointer signature;
    Layout layout;
    Segment bounds;
    std::int64_t extent;
    unsigned classes;

    std::uint64_t weight = signature->weight();
    bool is_empty = signature->length() == 0;
    bool overlaps_itself = layout.overlaps_itself();
    std::uint64_t layout_hash = mix(XXH3_64bits(layout.segments().data(), layout.segments().size() * sizeof(Segment)),
                                    mix(XXH3_64bits(&bounds, sizeof bounds), static_cast<std::uint64_t>(extent)));
};

/// An array of the application's, of ints or of 64-bit integers, or one number for every index.
struct Numbers {
    const void* values = nullptr;
    std::uint32_t width = 0;
    std::int64_t same = 0;

    std::int64_t operator[](std::uint32_t index) const {
        if (values == nullptr) return same;
        if (width == sizeof(int)) return static_cast<const int*>(values)[index];
        std::int64_t value = 0;
        std::memcpy(&value, static_cast<const char*>(values) + index * sizeof value, sizeof value);
        return value;
    }
};

/// A count and a type for each of several blocks.
struct Amounts {
    Numbers counts;
    const Datatype* type = nullptr;
    const Datatype* const* types = nullptr;  ///< Null if every block is of `type`.

    bool is_uniform() const { return counts.values == nullptr && types == nullptr; }
    const Datatype& type_of(std::uint32_t block) const { return types != nullptr ? *types[block] : *type; }
};

}  // namespace a2ascope::check
