#include "launch/launch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>

#include "launch/environment.hpp"
#include "launch/mpi_family.hpp"
#include "launch/program_file.hpp"
#include "launch/rank_process.hpp"
#include "launch/watcher.hpp"
#include "launch/watcher_socket.hpp"
#include "model/error.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

void set_variable(const char* name, const std::string& value) {
    ::setenv(name, value.c_str(), 1);
}

void prepend_to_variable(const char* name, const std::string& entry) {
    const char* old = std::getenv(name);
    set_variable(name, old == nullptr ? entry : entry + ':' + old);
}

/// LD_PRELOAD splits at spaces and colons and expands `$`, so such a path goes in as a descriptor that stays open.
std::string preload_entry(const fs::path& library) {
    if (library.string().find_first_of(" :$") == std::string::npos) return library;
    constexpr int beyond_those_of_scripts = 200;
    const int descriptor = ::fcntl(File(library, O_RDONLY).descriptor(), F_DUPFD, beyond_those_of_scripts);
    if (descriptor < 0) throw_file_error("open", library);
    return fmt::format("/proc/{}/fd/{}", ::getpid(), descriptor);
}

bool names_no_file(const fs::path& output) {
    std::error_code ignored;
    return !output.has_filename() || fs::is_directory(output, ignored);
}

fs::path output_path(const LaunchOptions& options) {
    fs::path name = fs::path(options.command.front()).filename();
    const bool is_python = name.string().starts_with("python");
    for (const fs::path word : options.command) {
        if (is_python && word.extension() == ".py" && name.extension() != ".py") name = word.filename();
    }
    static const std::set<fs::path> suffixes_of_programs{".py", ".sh", ".x", ".exe", ".out"};
    if (suffixes_of_programs.contains(name.extension())) name.replace_extension();
    name += ".a2a";
    return fs::absolute(names_no_file(options.output) ? options.output / name : options.output);
}

/// After so many seconds the final merge says what it is doing, if someone is watching.
std::string notice_delay() {
    if (!is_first_rank() || !reaches_terminal(STDERR_FILENO)) return {};
    const char* setting = std::getenv("A2ASCOPE_PROGRESS_DELAY");
    return setting != nullptr ? setting : "1";
}

std::string warning(const std::string& text) {
    return "a2ascope: warning: " + text + "\n";
}

/// Returns why the application cannot be recorded, or nothing.
std::string prepare_recording(const LaunchOptions& options, const ProgramFile& program) {
    const fs::path folder = library_folder();
    const MpiFamily family = options.mpi.empty() ? choose_mpi_family(program, folder) : mpi_family_named(options.mpi);
    const std::string& application = options.command.front();
    if (program.statically_linked) {
        return application + " is statically linked, so its MPI calls cannot be seen; link it dynamically";
    }
    if (!fs::exists(family.preload_library(folder))) {
        return fmt::format("this a2ascope has no recorder for {0}; build it again with {0}'s mpicc on PATH",
                           family.title);
    }

    const std::string entry = preload_entry(family.preload_library(folder));
    set_variable(environment::preload, entry);
    set_variable(environment::program, own_program());
    set_variable(environment::recorder, family.recorder_library(folder));
    set_variable(environment::output, output_path(options));
    set_variable(environment::named_by_default, names_no_file(options.output) ? "1" : "0");
    set_variable(environment::precision_ppm, std::to_string(options.precision_ppm));
    set_variable(environment::operations, options.operations.to_string());
    set_variable(environment::all_ranks, options.all_ranks ? "1" : "0");
    set_variable(environment::hang_timeout_ns, std::to_string(options.hang_timeout_ns));
    set_variable(environment::suppressions, options.suppressions);
    set_variable(environment::policy, options.policy);
    set_variable(environment::record, options.record ? "1" : "0");
    set_variable(environment::expects_others, is_first_rank() && launched_rank_count() > 1 ? "1" : "0");
    set_variable(environment::notice_delay_s, notice_delay());
    if (is_first_rank()) {
        start_watcher(warning("nothing was recorded: " + application +
                              " ended without calling MPI_Init in a shared MPI library. It may not be an MPI program, "
                              "have MPI linked in statically, or have cleared LD_PRELOAD"));
    }
    prepend_to_variable("LD_PRELOAD", entry);
    // AddressSanitizer stops a program when anything is preloaded before it. Ours replaces nothing that it does.
    prepend_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    return {};
}

void refuse_launcher(const std::string& name) {
    const std::string stem = fs::path(name).stem();
    if (stem == "mpirun" || stem == "mpiexec" || stem == "srun" || stem == "aprun" || stem == "orterun") {
        throw Error(fmt::format("the launcher goes first, as in: {} -n 4 a2ascope run ./app", name));
    }
}

/// A profile is never overwritten, so "/dev/null" would become "/dev/null.1".
void refuse_stream(const fs::path& output) {
    std::error_code ignored;
    const bool is_device = output.parent_path() == "/dev" || output.parent_path() == "/dev/fd";
    if (output == "-" || fs::is_other(output, ignored) || (is_device && !fs::is_directory(output, ignored))) {
        throw Error(fmt::format("-o takes a file or a folder, not {}; for no profile, write --no-record in its place",
                                output.string()));
    }
}

}  // namespace

void launch(const LaunchOptions& options) {
    const std::string& name = options.command.front();
    refuse_launcher(name);
    refuse_stream(options.output);
    const auto path = find_program(name);
    errno = ENOENT;
    if (path && ::access(path->c_str(), X_OK) == 0) {
        const std::string obstacle = prepare_recording(options, inspect_program(*path));
        if (!obstacle.empty() && is_first_rank()) std::fputs(warning("not recording: " + obstacle).c_str(), stderr);
        std::vector<char*> arguments;
        arguments.reserve(options.command.size() + 1);
        for (const std::string& word : options.command) arguments.push_back(const_cast<char*>(word.c_str()));
        arguments.push_back(nullptr);
        ::execvp(path->c_str(), arguments.data());
    }
    const int cause = errno;
    dismiss_watcher();
    const bool is_script = name.ends_with(".py") && ::access(name.c_str(), R_OK) == 0;
    fmt::print(stderr, "a2ascope: cannot run {}: {}{}\n", name, std::strerror(cause),
               is_script ? "; for a script, write: a2ascope run python3 " + name : "");
    std::exit(cause == ENOENT ? 127 : 126);
}

}  // namespace a2ascope
