#pragma once

#include "mpi/check/read_datatype.hpp"
#include "mpi/intercept/collective_checks.hpp"

// These follow datatypes, operations and groups from their making to their end.

namespace a2ascope::checks {

using check::Handles;

struct HandleCheck {
    static constexpr bool sees_all = true;

    static Handles& handles(const Context& context, HandleKind kind) { return context.checker->objects.handles(kind); }
    static check::Birth birth(const Context& context) {
        return context.is_own ? context.checker->birth(context) : check::Birth{};
    }

    /// The library commits and frees its own types where that cannot be seen.
    static void note_type(const Context& context, MPI_Datatype type, Handles::State state) {
        context.checker->objects.forget_datatype(type);
        Handles& types = handles(context, HandleKind::datatype);
        context.is_from_library ? types.forget(key_of(type)) : types.add(key_of(type), birth(context), state);
    }
    /// For a type that may be predefined, a copy, or one that the application has.
    static void note_given_type(const Context& context, MPI_Datatype type) {
        Handles& types = handles(context, HandleKind::datatype);
        if (!context.is_from_library && !check::Envelope(type).is_predefined())
            return types.share(key_of(type), birth(context));
        if (types.state(key_of(type)) == Handles::State::freed) types.forget(key_of(type));
    }
};

struct NewTypeCheck : HandleCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        const int error = real(arguments...);
        if (error == MPI_SUCCESS) note_type(context, *last_of(arguments...), Handles::State::uncommitted);
        return error;
    }
};

struct TypeDupCheck : HandleCheck {
    static int run(const Context& context, auto real, MPI_Datatype old, MPI_Datatype* made) {
        const int error = real(old, made);
        const bool is_uncommitted =
            handles(context, HandleKind::datatype).state(key_of(old)) == Handles::State::uncommitted;
        if (error == MPI_SUCCESS)
            note_type(context, *made, is_uncommitted ? Handles::State::uncommitted : Handles::State::usable);
        return error;
    }
};

struct GivenTypeCheck : HandleCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        const int error = real(arguments...);
        if (error == MPI_SUCCESS) note_given_type(context, *last_of(arguments...));
        return error;
    }
};

struct TypeContentsCheck : HandleCheck {
    static int run(const Context& context, auto real, MPI_Datatype type, auto... rest) {
        const int error = real(type, rest...);
        if (error != MPI_SUCCESS) return error;
        for (MPI_Datatype part : std::span(last_of(rest...), static_cast<std::size_t>(check::Envelope(type).types)))
            note_given_type(context, part);
        return error;
    }
};

struct FileViewCheck : HandleCheck {
    static int run(const Context& context, auto real, MPI_File file, MPI_Offset* start, MPI_Datatype* element,
                   MPI_Datatype* view, char* format) {
        const int error = real(file, start, element, view, format);
        if (error != MPI_SUCCESS) return error;
        note_given_type(context, *element);
        note_given_type(context, *view);
        return error;
    }
};

struct CommitCheck : HandleCheck {
    static int run(const Context& context, auto real, MPI_Datatype* type) {
        const int error = real(type);
        if (error == MPI_SUCCESS) handles(context, HandleKind::datatype).commit(key_of(*type));
        return error;
    }
};

struct NewOperationCheck : HandleCheck {
    static int run(const Context& context, auto real, auto function, int commutes, MPI_Op* made) {
        const int error = real(function, commutes, made);
        if (error == MPI_SUCCESS) handles(context, HandleKind::operation).add(key_of(*made), birth(context));
        return error;
    }
};

struct NewGroupCheck : HandleCheck {
    static int run(const Context& context, auto real, auto... arguments) {
        const int error = real(arguments...);
        if (error != MPI_SUCCESS || context.is_from_library) return error;
        MPI_Group group = *last_of(arguments...);
        if (group != MPI_GROUP_EMPTY && group != MPI_GROUP_NULL)
            handles(context, HandleKind::group).share(key_of(group), birth(context));
        return error;
    }
};

template <HandleKind kind>
struct FreeCheck : HandleCheck {
    static constexpr bool calls_back = true;

    static int run(const Context& context, auto real, auto* variable) {
        if (variable == nullptr || context.is_from_library) return real(variable);
        const auto handle = *variable;
        const std::uint64_t generation = handles(context, kind).generation(key_of(handle));
        if constexpr (kind == HandleKind::datatype) context.checker->objects.forget_datatype(handle);
        if (kind == HandleKind::datatype || kind == HandleKind::operation) context.checker->objects.advance_epoch();
        const int error = real(variable);
        if (error == MPI_SUCCESS) handles(context, kind).release(key_of(handle), generation);
        return error;
    }
};

}  // namespace a2ascope::checks
