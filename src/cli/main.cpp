// Every rank of a job starts this program, and each library that it links costs every rank a search of the file system.
// So it knows only `run`, and loads the other commands, with their libraries, when they are wanted.

#include <dlfcn.h>

#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "launch/mpi_family.hpp"
#include "model/error.hpp"

namespace {

/// False for help and for mistakes, which are left to the full command line.
bool try_run(std::vector<std::string> words) {
    CLI::App app;
    std::vector<std::string> application;
    a2ascope::add_run_command(app, application);
    application = a2ascope::split_off_application(app, words);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError&) {
        return false;
    }
    return true;
}

auto* load_command_line() {
    void* module = ::dlopen((a2ascope::library_folder() / "liba2ascope-commands.so").c_str(), RTLD_LAZY);
    void* entry = module != nullptr ? ::dlsym(module, "a2ascope_command_line") : nullptr;
    if (entry == nullptr) throw a2ascope::Error(std::string("cannot load the rest of the program: ") + ::dlerror());
    return reinterpret_cast<decltype(&a2ascope_command_line)>(entry);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (!words.empty() && words.front() == "run" && try_run(words)) return 0;
        return load_command_line()(words);
    } catch (const std::bad_alloc&) {
        std::fputs("a2ascope: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "a2ascope: %s\n", error.what());
    }
    return 1;
}
