#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace a2ascope {

/// One level of a call stack. A function that was inlined gets a frame of its own, with its host's module and offset.
struct Frame {
    std::string module;        ///< Path of the executable or shared object.
    std::string build_id;      ///< The module's, as raw bytes; tells a rebuilt file from the one that ran.
    std::uint64_t offset = 0;  ///< The return address, less the module's load bias.
    std::string function;      ///< Demangled; empty if the module has no symbol for it.
    std::string file;          ///< Empty without debug information.
    std::uint32_t line = 0;
    bool offset_is_in_function = false;  ///< It counts from the function's start, as in an imported frame with a name.

    friend bool operator==(const Frame&, const Frame&) = default;
};

/// Innermost first, from the caller of the MPI function, which may be a Fortran or Python binding.
using Stack = std::vector<Frame>;

/// The stack from its first frame outside MPI's language bindings; all of it if there is no such frame.
std::span<const Frame> application_frames(const Stack& stack);

bool is_in_script(const Frame& frame);

/// "file.c:12", or "libx.so+0x1a2b" without debug information: where the application made the call.
std::string call_place(const Stack& stack, bool with_folder = false);

}  // namespace a2ascope
