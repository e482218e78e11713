#include "cli/terminal.hpp"

#include <unistd.h>

#include "model/environment_variable.hpp"

namespace a2ascope {
namespace {

/// Goes by the locale's name, since compute nodes often lack the locale that a user's terminal asks for.
bool locale_is_utf8() {
    for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
        const std::string locale = environment_variable(variable);
        if (!locale.empty()) return locale.find(".UTF") != locale.npos || locale.find(".utf") != locale.npos;
    }
    return false;
}

}  // namespace

TextStyle style_of_standard_output() {
    return {.unicode = locale_is_utf8(),
            .emphasis = ::isatty(STDOUT_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
                        environment_variable("TERM") != "dumb"};
}

bool can_redraw_standard_error() {
    const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
    return ::isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb" &&
           (foreground <= 0 || foreground == ::getpgrp());
}

}  // namespace a2ascope
