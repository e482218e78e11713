#include "cli/terminal.hpp"

#include <unistd.h>

#include <cstdlib>

namespace a2ascope {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// Goes by the locale's name, since compute nodes often lack the locale that a user's terminal asks for.
bool locale_is_utf8() {
    for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        const std::string_view locale = environment(variable);
        if (!locale.empty()) return locale.find(".UTF") != locale.npos || locale.find(".utf") != locale.npos;
    }
    return false;
}

}  // namespace

TextStyle style_of_standard_output() {
    return {
        .unicode = locale_is_utf8(),
        .emphasis = ::isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb"};
}

bool can_redraw_standard_error() {
    const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
    return ::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb" &&
           (foreground <= 0 || foreground == ::getpgrp());
}

}  // namespace a2ascope
