#include "mpi/check/read_datatype.hpp"

#include <array>
#include <span>
#include <unordered_map>

#include "mpi/check/predefined.hpp"
#include "mpi/common/library.hpp"

namespace a2ascope::check {
namespace {

using TypePointer = std::shared_ptr<const Datatype>;
using Integers = std::span<const std::int64_t>;

/// A constructor's arguments.
struct Contents {
    std::vector<std::int64_t> numbers;  ///< In the order of its parameters.
    std::vector<TypePointer> types;
};

struct Dimension {
    std::int64_t size;
    std::vector<Segment> taken;
};

class TypeReader {
public:
    TypePointer read(MPI_Datatype handle);

private:
    Contents contents_of(MPI_Datatype handle, const Envelope& envelope);
    TypePointer read_predefined(MPI_Datatype handle, int combiner);

    std::unordered_map<MPI_Datatype, TypePointer> predefined_;
};

std::uint64_t size_of(MPI_Datatype handle) {
    MPI_Count size = 0;
    PMPI_Type_size_x(handle, &size);
    return static_cast<std::uint64_t>(size);
}

Segment bounds_of(MPI_Datatype handle) {
    MPI_Count begin = 0;
    MPI_Count bytes = 0;
    PMPI_Type_get_true_extent_x(handle, &begin, &bytes);
    return {begin, begin + bytes};
}

TypePointer make_type(MPI_Datatype handle, SignaturePointer signature, Layout layout, unsigned classes) {
    MPI_Count lower_bound = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_extent_x(handle, &lower_bound, &extent);
    return std::make_shared<Datatype>(std::move(signature), std::move(layout), bounds_of(handle), extent, classes);
}

Layout array_layout(std::vector<Dimension> dimensions, std::int64_t order, const Datatype& element) {
    if (order == MPI_ORDER_C) std::ranges::reverse(dimensions);
    Layout layout = element.layout;
    std::int64_t stride = element.extent;
    for (const auto& [size, taken] : dimensions) {
        Layout outer;
        for (const Segment& range : taken) outer.add(layout, range.begin * stride, range.end - range.begin, stride);
        layout = std::move(outer);
        stride *= size;
    }
    return layout;
}

Layout subarray_layout(Integers numbers, const Datatype& element) {
    const auto count = static_cast<std::size_t>(numbers[0]);
    std::vector<Dimension> dimensions;
    for (std::size_t axis = 1; axis <= count; ++axis) {
        const std::int64_t start = numbers[axis + 2 * count];
        dimensions.push_back({numbers[axis], {{start, start + numbers[axis + count]}}});
    }
    return array_layout(std::move(dimensions), numbers.back(), element);
}

Layout darray_layout(Integers numbers, const Datatype& element) {
    const auto count = static_cast<std::size_t>(numbers[2]);
    std::vector<Dimension> dimensions(count);
    std::int64_t rank = numbers[1];
    for (std::size_t axis = count; axis-- > 0;) {
        const auto argument = [&](std::size_t array) { return numbers[3 + array * count + axis]; };
        const std::int64_t size = argument(0);
        const std::int64_t processes = argument(3);
        std::int64_t block = argument(2);
        if (argument(1) == MPI_DISTRIBUTE_NONE || block == MPI_DISTRIBUTE_DFLT_DARG) {
            block = argument(1) == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + processes - 1) / processes;
        }
        auto& taken = (dimensions[axis] = {size, {}}).taken;
        for (std::int64_t start = rank % processes * block;
             start < size && taken.size() <= Layout::most_segments_of_type; start += block * processes) {
            taken.push_back({start, std::min(size, start + block)});
        }
        rank /= processes;
    }
    return array_layout(std::move(dimensions), numbers.back(), element);
}

Layout layout_of(int combiner, const Contents& contents) {
    const Integers numbers = contents.numbers;
    const Datatype& old = *contents.types.front();
    Layout layout;
    switch (combiner) {
        case MPI_COMBINER_DUP:
        case MPI_COMBINER_RESIZED:
            return old.layout;
        case MPI_COMBINER_SUBARRAY:
            return subarray_layout(numbers, old);
        case MPI_COMBINER_DARRAY:
            return darray_layout(numbers, old);
        case MPI_COMBINER_CONTIGUOUS:
            layout.add(old.layout, 0, numbers[0], old.extent);
            return layout;
        case MPI_COMBINER_VECTOR:
        case MPI_COMBINER_HVECTOR: {
            Layout block;
            block.add(old.layout, 0, numbers[1], old.extent);
            layout.add(block, 0, numbers[0], numbers[2] * (combiner == MPI_COMBINER_VECTOR ? old.extent : 1));
            return layout;
        }
        case MPI_COMBINER_INDEXED:
        case MPI_COMBINER_HINDEXED:
        case MPI_COMBINER_INDEXED_BLOCK:
        case MPI_COMBINER_HINDEXED_BLOCK:
        case MPI_COMBINER_STRUCT: {
            const bool has_one_length =
                combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
            const bool is_in_extents = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
            const Integers places = numbers.last(static_cast<std::size_t>(numbers[0]));
            for (std::size_t block = 0; block < places.size() && layout.is_known(); ++block) {
                const Datatype& type = combiner == MPI_COMBINER_STRUCT ? *contents.types[block] : old;
                layout.add(type.layout, places[block] * (is_in_extents ? old.extent : 1),
                           numbers[has_one_length ? 1 : 1 + block], type.extent);
            }
            return layout;
        }
        default:
            layout.forget();
            return layout;
    }
}

Contents TypeReader::contents_of(MPI_Datatype handle, const Envelope& envelope) {
    std::vector<int> integers(static_cast<std::size_t>(envelope.integers));
    std::vector<MPI_Aint> addresses(static_cast<std::size_t>(envelope.addresses));
    std::vector<MPI_Count> large(static_cast<std::size_t>(envelope.large_counts));
    std::vector<MPI_Datatype> types(static_cast<std::size_t>(envelope.types));
#if MPI_VERSION >= 4
    LIBRARY(PMPI_Type_get_contents_c)
    (handle, envelope.integers, envelope.addresses, envelope.large_counts, envelope.types, integers.data(),
     addresses.data(), large.data(), types.data());
#else
    LIBRARY(PMPI_Type_get_contents)
    (handle, narrow<int>(integers.size()), narrow<int>(addresses.size()), narrow<int>(types.size()), integers.data(),
     addresses.data(), types.data());
#endif
    Contents contents{{integers.begin(), integers.end()}, {}};
    const int before_large = envelope.combiner == MPI_COMBINER_SUBARRAY ? 1
                             : envelope.combiner == MPI_COMBINER_DARRAY ? 3
                                                                        : 0;
    contents.numbers.insert(contents.numbers.begin() + before_large, large.begin(), large.end());
    contents.numbers.insert(contents.numbers.end(), addresses.begin(), addresses.end());
    for (std::size_t index = 0; index < types.size(); ++index) {
        contents.types.push_back(index > 0 && types[index] == types[index - 1] ? contents.types.back()
                                                                               : read(types[index]));
    }
    for (MPI_Datatype type : types) {
        if (!predefined_.contains(type)) LIBRARY(PMPI_Type_free)(&type);
    }
    return contents;
}

TypePointer TypeReader::read_predefined(MPI_Datatype handle, int combiner) {
    const PredefinedType* known = find_predefined(handle);
    const auto size = static_cast<std::int64_t>(size_of(handle));
    Layout layout;
    if (known != nullptr && known->classes == type_class::pair) {
        const auto first_size = static_cast<std::int64_t>(size_of(known->first));
        layout.add({0, first_size});
        layout.add({bounds_of(handle).end - (size - first_size), bounds_of(handle).end});
        const auto members =
            TypeSignature::of({{read(known->first)->signature, 1}, {read(known->second)->signature, 1}});
        return make_type(handle, members, layout, known->classes);
    }
    std::string name(known != nullptr ? known->name : "");
    unsigned classes = known != nullptr ? known->classes : type_class::any;
    if (combiner != MPI_COMBINER_NAMED) {
        const bool is_integer = combiner == MPI_COMBINER_F90_INTEGER;
        const bool is_real = combiner == MPI_COMBINER_F90_REAL;
        name = std::string("Fortran ") +
               (is_integer ? "integer*"
                : is_real  ? "real*"
                           : "complex*") +
               std::to_string(size);
        classes = is_integer ? type_class::other_integer : is_real ? type_class::floating : type_class::complex;
    } else if (known == nullptr) {
        std::array<char, MPI_MAX_OBJECT_NAME> text{};
        int length = 0;
        PMPI_Type_get_name(handle, text.data(), &length);
        name = text.data();
    }
    layout.add({0, size});
    return make_type(handle, TypeSignature::basic(name, size_of(handle)), layout, classes);
}

TypePointer TypeReader::read(MPI_Datatype handle) {
    if (const auto known = predefined_.find(handle); known != predefined_.end()) return known->second;
    const Envelope envelope(handle);
    if (envelope.is_predefined()) {
        TypePointer type = read_predefined(handle, envelope.combiner);
        return predefined_[handle] = std::move(type);
    }
    const std::uint64_t size = size_of(handle);
    if (size == 0) return make_type(handle, TypeSignature::of({}), Layout(), type_class::any);

    const Contents contents = contents_of(handle, envelope);
    const Datatype& old = *contents.types.front();
    std::vector<Repeated> parts;
    if (contents.types.size() == 1) {
        parts.push_back({old.signature, size / old.signature->bytes()});
    } else {
        for (const TypePointer& type : contents.types) {
            parts.push_back({type->signature, static_cast<std::uint64_t>(contents.numbers[1 + parts.size()])});
        }
    }
    return make_type(handle, TypeSignature::of(parts), layout_of(envelope.combiner, contents),
                     envelope.combiner == MPI_COMBINER_DUP ? old.classes : type_class::none);
}

}  // namespace

Envelope::Envelope(MPI_Datatype handle) {
#if MPI_VERSION >= 4
    PMPI_Type_get_envelope_c(handle, &integers, &addresses, &large_counts, &types, &combiner);
#else
    std::array<int, 3> counts{};
    PMPI_Type_get_envelope(handle, &counts[0], &counts[1], &counts[2], &combiner);
    integers = counts[0];
    addresses = counts[1];
    types = counts[2];
#endif
}

std::shared_ptr<const Datatype> read_datatype(MPI_Datatype handle) {
    return TypeReader().read(handle);
}

}  // namespace a2ascope::check
