#pragma once

#include <cstdlib>

#include "mpi/check/checker.hpp"
#include "mpi/intercept/communicator_handlers.hpp"
#include "mpi/intercept/describe.hpp"
#include "mpi/intercept/operands.hpp"

// A check has `run(context, real, arguments...)`, which gets only the application's own calls. It may also declare:
//
//   sees_all     It gets calls from inside others, and from the MPI library, too.
//   calls_back   The function may run the application's callbacks, whose calls count as its own.
//   Begun        What `run` gets in place of the context. It is made before the recorder sees the arguments.

namespace a2ascope::checks {

using check::Context;
using check::HandleKind;
using check::Purpose;

struct NoCheck {
    static int run(const Context&, auto real, auto... arguments) { return real(arguments...); }
};

template <class... Arguments>
A2ASCOPE_INLINE auto last_of(Arguments... arguments) {
    return argument<sizeof...(arguments) - 1>(arguments...);
}

/// A call that all ranks of a communicator make in one order.
class OrderedCall {
public:
    explicit OrderedCall(const Context& its_context) : context(its_context) {}

    /// A blocking call runs only when all ranks agree on it. Any other is checked as it goes.
    template <Form form>
    int run(auto real, auto... arguments) {
        if constexpr (form == Form::blocking) {
            if (comm != nullptr) context.checker->await(context, *comm, round, unread);
            return real(arguments...);
        } else {
            if (!context.is_own) return real(arguments...);
            const check::Birth birth = context.checker->birth(context);
            Purpose purpose;
            if (comm != nullptr)
                purpose = {
                    Purpose::Kind::collective, {}, context.checker->start_kept(comm->channel, round.call, birth.site)};
            const int error = real(arguments...);
            if (error == MPI_SUCCESS) follow(form, last_of(arguments...), birth, purpose);
            return error;
        }
    }

    const Context& context;
    check::CheckedCommunicator* comm = nullptr;  ///< Null if the ranks do not compare this call.
    check::Round round;
    const check::Arguments* unread = nullptr;  ///< If `round` has only the name of its call.

private:
    void follow(Form form, const MPI_Request* request, check::Birth birth, const Purpose& purpose) const {
        check::RequestBook& requests = context.checker->requests;
        if (form == Form::nonblocking) return requests.add(request, birth, purpose);
        requests.add_persistent(*request, {purpose, comm != nullptr ? comm->channel : nullptr, round.call.name});
    }
};

template <Collective collective, Form form>
struct CollectiveCheck {
    struct Begun : OrderedCall {
        Begun(const Context& its_context, auto... arguments)
            : OrderedCall(its_context),
              handle(argument<sizeof...(arguments) - 1 - static_cast<std::size_t>(form)>(arguments...)),
              known(context.is_own ? context.checker->objects.communicator(handle) : nullptr),
              all{{collective, form},
                  known != nullptr ? describe(Of<collective>{}, known->shape, arguments...) : Description{},
                  operands_of<collective>(arguments...)} {
            if (!context.is_own) return;
            check::Checker& checker = *context.checker;
            if (form != Form::blocking || known == nullptr) {
                comm = checker.prepare(context, handle, all, round.call);
                return;
            }
            const std::uint64_t hash = check::hash_of(all, checker.objects.epoch());
            if (checker.start_again(*known, hash, round)) {
                comm = known;
                unread = &all;
            } else if ((comm = checker.prepare(context, handle, all, round.call)) != nullptr) {
                checker.start(*comm, round, hash);
            }
        }

        MPI_Comm handle;
        check::CheckedCommunicator* known;
        check::Arguments all;
    };

    static int run(Begun& begun, auto real, auto... arguments) { return begun.template run<form>(real, arguments...); }
};

inline void note_communicator(const Context& context, MPI_Comm made) {
    if (made == MPI_COMM_NULL) return;
    context.checker->objects.handles(HandleKind::communicator)
        .add(key_of(made), context.is_own ? context.checker->birth(context) : check::Birth{});
}

/// Runs a function that is collective over `parent` and makes a communicator.
template <Form form>
int construct(const Context& context, MPI_Comm parent, auto real, auto... arguments) {
    OrderedCall call(context);
    if (context.is_own) call.comm = context.checker->prepare(context, parent, call.round.call);
    if (form == Form::blocking && call.comm != nullptr) context.checker->start(*call.comm, call.round);
    return call.run<form>(real, arguments...);
}

template <std::size_t child_index, Kinship kinship = Kinship::child>
struct ChildCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, auto... arguments) {
        constexpr Form form = kinship == Kinship::pending_duplicate ? Form::nonblocking : Form::blocking;
        MPI_Comm parent = argument<0>(arguments...);
        const int error = construct<form>(context, parent, real, arguments...);
        if (error != MPI_SUCCESS) return error;
        MPI_Comm child = *argument<child_index>(arguments...);
        note_communicator(context, child);
        if (context.is_own) context.checker->objects.communicators.add_child(parent, child, kinship);
        return error;
    }
};

inline int after_orphan(const Context& context, int error, const MPI_Comm* made, auto&& find_tag) {
    if (error != MPI_SUCCESS) return error;
    note_communicator(context, *made);
    if (context.is_own) context.checker->objects.communicators.add_orphan(*made, find_tag());
    return error;
}

template <std::size_t comm_index, std::size_t... tag_index>
struct OrphanCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, auto... arguments) {
        const std::tuple all(arguments...);
        return after_orphan(context, real(arguments...), std::get<comm_index>(all),
                            [&] { return (hash_of_tag(std::get<tag_index>(all)) + ... + 0U); });
    }
};

struct CreateGroupCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, MPI_Comm parent, MPI_Group group, int tag, MPI_Comm* made) {
        return after_orphan(context, real(parent, group, tag, made), made, [&] {
            const check::CheckedCommunicator* elder = context.checker->objects.communicator(parent);
            return mix(elder != nullptr && elder->is_traced ? elder->key : 0, hash_of_tag(tag));
        });
    }
};

struct IntercommCreateCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, MPI_Comm local, int leader, MPI_Comm peers, int remote_leader,
                   int tag, MPI_Comm* made) {
        const int error =
            construct<Form::blocking>(context, local, real, local, leader, peers, remote_leader, tag, made);
        return after_orphan(context, error, made, [&] {
            // Only the leaders' tags need be equal.
            if (context.checker->objects.communicator(local)->is_checkable())
                LIBRARY(PMPI_Bcast)(&tag, 1, MPI_INT, leader, local);
            return hash_of_tag(tag);
        });
    }
};

struct AbortCheck {
    static constexpr bool sees_all = true;

    static int run(const Context& context, auto real, MPI_Comm comm, int status) {
        return real(comm, status % 256 == 0 && context.checker->owes_failure() ? EXIT_FAILURE : status);
    }
};

struct FinalizeCheck {
    static constexpr bool calls_back = true;

    static int run(const Context& context, auto real, auto... arguments) {
        context.checker->note_ending(context);
        return real(arguments...);
    }
};

}  // namespace a2ascope::checks
