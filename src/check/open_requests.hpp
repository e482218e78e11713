#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capture/flat_map.hpp"
#include "check/handles.hpp"
#include "check/wait_graph.hpp"

namespace a2ascope::check {

/// What a request is for.
struct Purpose {
    enum class Kind : std::uint8_t {
        unknown,  ///< Nothing that a wait could be blamed on.
        transfer,
        opaque,  ///< Sends or receives, with any rank.
        collective,
    };

    Kind kind = Kind::unknown;
    Transfer transfer = {};
    std::uint64_t round = 0;
    std::uint64_t first_round = 0;  ///< For the start of a persistent collective, that of its making.
};

/// The requests that were started and not yet completed.
class OpenRequests {
public:
    struct Request {
        std::uintptr_t handle;
        const void* variable;  ///< Where the application keeps the handle.
        Birth birth;
        Purpose purpose;
        std::uint64_t holders = 1;
    };

    void add(const Request& request);
    void complete(std::uintptr_t handle, const void* variable);
    Request* find(std::uintptr_t handle) { return requests_.find(handle); }

    template <class Visit>
    void for_each(Visit&& visit) const {
        requests_.for_each(visit);
    }

private:
    FlatMap<Request> requests_;
    // Libraries give one handle to all requests that were complete at once. Only their variables tell those apart.
    std::vector<Request> sharers_;
};

}  // namespace a2ascope::check
