#pragma once

#include "model/hash.hpp"
#include "mpi/intercept/scope.hpp"

namespace a2ascope {

/// Runs a function that makes a communicator and then, if that is to be recorded, `note(recording)`.
int make_and_note(auto real, Caller caller, auto note, auto... arguments) {
    const Scope scope(caller);
    const int error = real(arguments...);
    Recording* recording = scope.recording();
    if (recording != nullptr && error == MPI_SUCCESS) recording->recorder.attempt([&] { note(*recording); });
    return error;
}

/// For a constructor that is collective over its first argument.
template <std::size_t child_index, Kinship kinship = Kinship::child>
struct ChildHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const auto note = [&](Recording& recording) {
            recording.communicators.add_child(argument<0>(arguments...), *argument<child_index>(arguments...), kinship);
        };
        return make_and_note(real, caller, note, arguments...);
    }
};

inline std::uint64_t hash_of_tag(int tag) {
    return spread(static_cast<unsigned>(tag));
}
inline std::uint64_t hash_of_tag(const char* tag) {
    return hash_bytes(tag != nullptr ? tag : "");
}

template <std::size_t comm_index, std::size_t... tag_index>
struct OrphanHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const std::tuple all(arguments...);
        const auto note = [&](Recording& recording) {
            const std::uint64_t tag = (hash_of_tag(std::get<tag_index>(all)) + ... + 0);
            recording.communicators.add_orphan(*std::get<comm_index>(all), tag);
        };
        return make_and_note(real, caller, note, arguments...);
    }
};

/// Threads may call it at once with one group and one tag, on different parents.
struct CreateGroupHandler {
    static int handle(auto real, Caller caller, MPI_Comm parent, MPI_Group group, int tag, MPI_Comm* comm) {
        const auto note = [&](Recording& recording) {
            if (const Communicator* elder = recording.communicators.find(parent)) {
                recording.communicators.add_orphan(*comm, mix(elder->stream.key.communicator, hash_of_tag(tag)));
            }
        };
        return make_and_note(real, caller, note, parent, group, tag, comm);
    }
};

}  // namespace a2ascope
