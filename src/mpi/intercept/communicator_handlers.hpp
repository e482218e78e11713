#pragma once

#include "model/hash.hpp"
#include "mpi/intercept/scope.hpp"

namespace a2ascope {

/// For a constructor that is collective over its first argument.
template <std::size_t child_index, Kinship kinship = Kinship::child>
struct ChildHandler {
    static int handle(auto real, Caller caller, auto... arguments) {
        const Scope scope(caller);
        const int error = real(arguments...);
        Recording* recording = scope.recording();
        if (recording == nullptr || error != MPI_SUCCESS) return error;
        recording->recorder.attempt([&] {
            recording->communicators.add_child(argument<0>(arguments...), *argument<child_index>(arguments...),
                                               kinship);
        });
        return error;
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
        const Scope scope(caller);
        const int error = real(arguments...);
        Recording* recording = scope.recording();
        if (recording == nullptr || error != MPI_SUCCESS) return error;
        const std::tuple all(arguments...);
        const std::uint64_t tag = (hash_of_tag(std::get<tag_index>(all)) + ... + 0);
        recording->recorder.attempt([&] { recording->communicators.add_orphan(*std::get<comm_index>(all), tag); });
        return error;
    }
};

/// Threads may call it at once with one group and one tag, on different parents.
struct CreateGroupHandler {
    static int handle(auto real, Caller caller, MPI_Comm parent, MPI_Group group, int tag, MPI_Comm* comm) {
        const Scope scope(caller);
        const int error = real(parent, group, tag, comm);
        Recording* recording = scope.recording();
        const Communicator* elder = recording != nullptr && error == MPI_SUCCESS ? recording->find(parent) : nullptr;
        if (elder == nullptr) return error;
        const std::uint64_t family = mix(elder->stream.key.communicator, hash_of_tag(tag));
        recording->recorder.attempt([&] { recording->communicators.add_orphan(*comm, family); });
        return error;
    }
};

}  // namespace a2ascope
