#include "mpi/preload/bind.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "launch/environment.hpp"
#include "launch/watcher_socket.hpp"

// Only the C library is used here, to keep the C++ one out of every shell that a job script starts.

namespace a2ascope {
namespace {

// Every MPI library has it, no tool wraps it, and it may be called before MPI_Init.
constexpr const char* probe = "PMPI_Get_library_version";

void* open_loaded(const char* name) {
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

/// Python and others load MPI where a global look-up does not see it.
void* find_probe() {
    void* function = dlsym(RTLD_NEXT, probe);
    link_map* module = nullptr;
    dlinfo(open_loaded(nullptr), RTLD_DI_LINKMAP, &module);
    for (; function == nullptr && module != nullptr; module = module->l_next) {
        if (void* handle = open_loaded(module->l_name)) {
            function = dlsym(handle, probe);
            dlclose(handle);
        }
    }
    return function;
}

void leave_preload_list() {
    const char* list = std::getenv("LD_PRELOAD");
    const char* own = std::getenv(environment::preload);
    const char* found = list != nullptr && own != nullptr ? std::strstr(list, own) : nullptr;
    if (found == nullptr) return;
    const char* rest = found + std::strlen(own);
    char* others = nullptr;
    if (found == list && *rest == '\0') {
        unsetenv("LD_PRELOAD");
    } else if (asprintf(&others, "%.*s%s", static_cast<int>(found - list), list, rest + (*rest == '\0' ? 0 : 1)) >= 0) {
        setenv("LD_PRELOAD", others, 1);
        std::free(others);
    }
}

/// The first line, up to the details: "Open MPI v4.1.4" or "MPICH Version: 4.0.2".
const char* library_version(void* version_function) {
    static std::array<char, 16384> text;  // Above every library's MPI_MAX_LIBRARY_VERSION_STRING.
    if (version_function == nullptr) return "an unknown MPI library";
    int length = 0;
    reinterpret_cast<int (*)(char*, int*)>(version_function)(text.data(), &length);
    char* out = text.data();
    for (const char* in = out; *in != '\0' && *in != '\n' && *in != ','; ++in) {
        const bool is_space = *in == ' ' || *in == '\t';
        if (!is_space || (out != text.data() && out[-1] != ' ')) *out++ = is_space ? ' ' : *in;
    }
    *out = '\0';
    return text.data();
}

}  // namespace

EntryTable bind_functions() {
    leave_preload_list();

    void* version_function = find_probe();
    Dl_info library{};
    void* handle = dladdr(version_function, &library) != 0 ? open_loaded(library.dli_fname) : nullptr;
    EntryTable functions{};
    for (std::size_t entry = 0; entry < entry_count; ++entry) {
        void* next = dlsym(RTLD_NEXT, entry_names[entry]);
        if (next == nullptr && handle != nullptr) next = dlsym(handle, entry_names[entry]);
        functions[entry] = reinterpret_cast<AnyFunction>(next);
    }

    const char* recorder_path = std::getenv(environment::recorder);
    if (recorder_path == nullptr) return functions;
    const char* version = library_version(version_function);
    if (handle != nullptr && handle == open_loaded(A2ASCOPE_MPI_SONAME)) {
        void* recorder = dlopen(recorder_path, RTLD_LAZY | RTLD_LOCAL);
        void* attach = recorder != nullptr ? dlsym(recorder, attach_symbol) : nullptr;
        if (attach == nullptr) {
            if (dismiss_watcher()) std::fprintf(stderr, "a2ascope: warning: not recording: %s\n", dlerror());
            return functions;
        }
        if (reinterpret_cast<Attach*>(attach)(functions, version)) return functions;
    }
    if (dismiss_watcher()) {
        std::fprintf(stderr,
                     "a2ascope: warning: not recording: the application uses %s, and this recorder was built for %s "
                     "(%s). Choose another with --mpi, or build a2ascope with the application's mpicc on PATH\n",
                     version, A2ASCOPE_MPI_TITLE, A2ASCOPE_MPI_SONAME);
    }
    return functions;
}

void fail_without(Entry entry) {
    std::fprintf(stderr, "a2ascope: the application calls %s, which none of its libraries defines\n",
                 entry_names[entry]);
    _exit(127);
}

}  // namespace a2ascope
