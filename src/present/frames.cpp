#include "present/frames.hpp"

#include <fmt/core.h>

#include "model/file_name.hpp"
#include "present/columns.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t width_in_sentence = 80;

/// Puts "..." for all between the outermost brackets; changes nothing if they do not pair up, as in `operator<`.
std::string collapse(const std::string& name, char open, char close) {
    std::string collapsed;
    std::size_t depth = 0;
    for (const char character : name) {
        if (character == close) {
            if (depth == 0) return name;
            --depth;
        }
        if (depth == 0) {
            collapsed += character;
        } else if (collapsed.back() == open) {
            collapsed += "...";
        }
        if (character == open) ++depth;
    }
    return depth == 0 ? collapsed : name;
}

std::string fit_function(std::string name, std::size_t width) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(anonymous, at)) != std::string::npos;) name.erase(at, anonymous.size());
    if (display_width(name) > width) name = collapse(name, '(', ')');
    if (display_width(name) > width) name = collapse(name, '<', '>');
    return shorten(name, width);
}

std::string place_of(const Frame& frame) {
    if (!frame.file.empty() && frame.line != 0) return fmt::format("{}:{}", without_folder(frame.file), frame.line);
    if (frame.offset_is_in_function) return fmt::format("+{:#x}, in {}", frame.offset, without_folder(frame.module));
    if (frame.module.empty()) return fmt::format("{:#x}", frame.offset);
    return fmt::format("{}+{:#x}", without_folder(frame.module), frame.offset);
}

}  // namespace

std::string describe_frame(const Frame& frame, std::size_t width) {
    if (frame.function.empty()) return shorten(place_of(frame), width);
    const std::string place = fmt::format(" ({})", shorten(place_of(frame), width / 2));
    return fit_function(frame.function, width - std::min(width, display_width(place))) + place;
}

std::string describe_site(const CallSite& site, const StackIndex& stacks) {
    const std::span<const Frame> frames = application_frames(stacks.frames(site.stack));
    if (frames.empty()) return site.operation.name();
    return fmt::format("{} in {}", site.operation.name(), describe_frame(frames.front(), width_in_sentence));
}

}  // namespace a2ascope
