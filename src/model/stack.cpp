#include "model/stack.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "model/file_name.hpp"

namespace a2ascope {
namespace {

bool is_binding(const Frame& frame) {
    const std::string_view path = frame.module;
    const std::string_view name = without_folder(path);
    return name.starts_with("libmpi") || name.starts_with("libfmpich") ||
           (name.starts_with("MPI.") && path.find("mpi4py/") != std::string_view::npos);
}

}  // namespace

std::span<const Frame> application_frames(const Stack& stack) {
    const auto first = std::find_if_not(stack.begin(), stack.end(), is_binding);
    return {first == stack.end() ? stack.begin() : first, stack.end()};
}

bool is_in_script(const Frame& frame) {
    return frame.module.empty() && frame.line != 0;
}

std::string call_place(const Stack& stack, bool with_folder) {
    const std::span<const Frame> frames = application_frames(stack);
    if (frames.empty()) return "an unknown place";
    // An extension module seldom has lines, and the script that called it does.
    const auto in_script = std::find_if(frames.begin(), frames.end(), is_in_script);
    const Frame& frame = frames.front().line == 0 && in_script != frames.end() ? *in_script : frames.front();
    const std::string_view whole_path = frame.line != 0 ? frame.file : frame.module;
    std::string path(with_folder ? whole_path : without_folder(whole_path));
    if (frame.line != 0) return path + ':' + std::to_string(frame.line);
    std::array<char, 16> digits{};
    return path.append("+0x").append(digits.data(), std::to_chars(digits.begin(), digits.end(), frame.offset, 16).ptr);
}

}  // namespace a2ascope
