// Makes the recorder's entry for each function in the table, with the type that mpi.h gives it.

#include <cstdlib>
#include <optional>
#include <string_view>

#include "mpi/intercept/collective_checks.hpp"
#include "mpi/intercept/collective_handler.hpp"
#include "mpi/intercept/communicator_handlers.hpp"
#include "mpi/intercept/entries.hpp"
#include "mpi/intercept/handle_checks.hpp"
#include "mpi/intercept/lifetime_handlers.hpp"
#include "mpi/intercept/request_checks.hpp"
#include "mpi/intercept/request_handlers.hpp"
#include "mpi/intercept/send_handlers.hpp"
#include "mpi/intercept/served_call.hpp"
#include "mpi/intercept/transfer_checks.hpp"

namespace a2ascope {
namespace {

using namespace checks;

/// In place of a handler.
struct Unrecorded {
    static int handle(auto real, Caller, auto... arguments) { return real(arguments...); }
};

template <class Handler, class Check, class Function, class... Arguments>
struct Interceptor {
    static constexpr std::size_t argument_count = sizeof...(Arguments);

    /// Null if the call can go straight to the library.
    template <Entry entry>
    static AnyFunction choose([[maybe_unused]] bool is_checking) {
        if constexpr (requires { requires Handler::can_be_served; }) {
            if (wants_serving()) {
                return reinterpret_cast<AnyFunction>(is_checking ? &call_served<entry, true>
                                                                 : &call_served<entry, false>);
            }
        }
        if constexpr (!std::is_same_v<Check, NoCheck>) {
            if (is_checking) return reinterpret_cast<AnyFunction>(&call_checked<entry>);
        }
        if constexpr (!std::is_same_v<Handler, Unrecorded>) return reinterpret_cast<AnyFunction>(&call<entry>);
        return nullptr;
    }

private:
    /// Each name forwards to the same name, so other tools work whether they are preloaded before or after.
    template <Entry entry>
    static int call(Arguments... arguments) {
        return Handler::handle(reinterpret_cast<Function*>(next_functions[entry]), current_caller(), arguments...);
    }

    template <Entry entry, bool is_checking>
    static int call_served(Arguments... arguments) {
        const Caller caller = current_caller();
        ServedCall call(caller);
        const auto serve = [&](auto... passed) {
            return call.run(reinterpret_cast<Function*>(next_functions[entry]), passed...);
        };
        const auto record = [&](auto real) {
            Recording* recording = call.scope().recording();
            return recording == nullptr
                       ? real(arguments...)
                       : Handler::record_served(*recording, real, call.served_by(), caller, arguments...);
        };
        if constexpr (is_checking) {
            const Context context(entry, caller, call.scope().outermost());
            typename Check::Begun begun(context, arguments...);
            return record([&](auto... passed) { return Check::run(begun, serve, passed...); });
        } else {
            return record(serve);
        }
    }

    template <Entry entry>
    static int call_checked(Arguments... arguments) {
        return through_check(entry, current_caller(), arguments...);
    }

    /// The handler takes the check for the MPI library, so that it counts the check's waiting as the call's.
    [[gnu::noinline]] static int through_check(Entry entry, Caller caller, Arguments... arguments) {
        const auto real = reinterpret_cast<Function*>(next_functions[entry]);
        std::optional<Scope> scope(std::in_place, caller);
        const Context context(entry, caller, scope->outermost());
        if constexpr (requires { Check::calls_back; }) scope.reset();
        if constexpr (requires { typename Check::Begun; }) {
            typename Check::Begun begun(context, arguments...);
            const auto checked = [&](auto... passed) { return Check::run(begun, real, passed...); };
            return Handler::handle(checked, caller, arguments...);
        } else {
            const auto checked = [&](auto... passed) {
                const bool sees = context.is_own || (context.checker != nullptr && requires { Check::sees_all; });
                return sees ? Check::run(context, real, passed...) : real(passed...);
            };
            return Handler::handle(checked, caller, arguments...);
        }
    }
};

template <class Handler, class Check = NoCheck, class... Arguments>
Interceptor<Handler, Check, int(Arguments...), Arguments...> interceptor_for(int (*)(Arguments...));
template <class Handler>
Interceptor<Handler, NoCheck, int(int, ...), int, void*, void*, void*, void*, void*> interceptor_for(int (*)(int, ...));

template <class Interceptor, std::size_t argument_count, Entry entry, Entry profiling_entry>
void intercept(EntryTable& functions, bool is_checking) {
    static_assert(Interceptor::argument_count == argument_count, "the table disagrees with mpi.h");
    const auto replace = [](AnyFunction& function, AnyFunction own) {
        if (function != nullptr && own != nullptr) function = own;
    };
    replace(functions[entry], Interceptor::template choose<entry>(is_checking));
    replace(functions[profiling_entry], Interceptor::template choose<profiling_entry>(is_checking));
}

/// A later release has collectives that this table lacks, and a profile without them would be wrong.
bool is_known_release([[maybe_unused]] std::string_view library_version) {
#if defined(OPEN_MPI)
    constexpr std::string_view prefix = "Open MPI v";
    if (library_version.starts_with(prefix)) {
        return std::strtol(library_version.data() + prefix.size(), nullptr, 10) == OMPI_MAJOR_VERSION;
    }
#endif
    int version = 0;
    int subversion = 0;
    PMPI_Get_version(&version, &subversion);
    return (version >= 4) == (MPI_VERSION >= 4);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] bool a2ascope_attach(EntryTable& functions, const char* library_version) {
    if (!is_known_release(library_version) || !prepare_for_mpi(library_version)) return false;
    next_functions = functions;
    const bool is_checking = wants_checking();
#define FUNCTION(name, arguments, ...)                                                                          \
    intercept<decltype(interceptor_for<__VA_ARGS__>(&name)), arguments, entry_##name, entry_P##name>(functions, \
                                                                                                     is_checking);
#include "mpi/intercept/functions.def"
    return true;
}

static_assert(std::is_same_v<decltype(a2ascope_attach), Attach>);

}  // namespace a2ascope
