// Makes the recorder's entry for each function in the table, with the type that mpi.h gives it.

#include <cstdlib>
#include <string_view>

#include "mpi/intercept/collective_handler.hpp"
#include "mpi/intercept/communicator_handlers.hpp"
#include "mpi/intercept/entries.hpp"
#include "mpi/intercept/lifetime_handlers.hpp"
#include "mpi/intercept/request_handlers.hpp"
#include "mpi/intercept/send_handlers.hpp"

namespace a2ascope {
namespace {

EntryTable next_functions;

template <class Handler, class Function, class... Arguments>
struct Interceptor {
    static constexpr std::size_t argument_count = sizeof...(Arguments);

    /// Each name forwards to the same name, so other tools work whether they are preloaded before or after.
    template <Entry entry>
    static int call(Arguments... arguments) {
        return Handler::handle(reinterpret_cast<Function*>(next_functions[entry]), current_caller(), arguments...);
    }
};

template <class Handler, class... Arguments>
Interceptor<Handler, int(Arguments...), Arguments...> interceptor_for(int (*)(Arguments...));
template <class Handler>
Interceptor<Handler, int(int, ...), int, void*, void*, void*, void*, void*> interceptor_for(int (*)(int, ...));

template <class Interceptor, std::size_t argument_count, Entry entry, Entry profiling_entry>
void intercept(EntryTable& functions) {
    static_assert(Interceptor::argument_count == argument_count, "the table disagrees with mpi.h");
    const auto replace = [](AnyFunction& function, auto* own) {
        if (function != nullptr) function = reinterpret_cast<AnyFunction>(own);
    };
    replace(functions[entry], &Interceptor::template call<entry>);
    replace(functions[profiling_entry], &Interceptor::template call<profiling_entry>);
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
#define FUNCTION(name, arguments, ...) \
    intercept<decltype(interceptor_for<__VA_ARGS__>(&name)), arguments, entry_##name, entry_P##name>(functions);
#include "mpi/intercept/functions.def"
    return true;
}

static_assert(std::is_same_v<decltype(a2ascope_attach), Attach>);

}  // namespace a2ascope
