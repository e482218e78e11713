#pragma once

#include <csignal>

namespace a2ascope {

/// While it lives, Ctrl-C and its like wait, so that half-written files can be removed before they end the program.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

    /// Throws `Error` if one is waiting. It then ends the program as soon as the stack has unwound to here.
    static void throw_if_any();

private:
    sigset_t before_{};
};

}  // namespace a2ascope
