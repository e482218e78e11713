#include "convert/held_signals.hpp"

#include <array>

#include "model/error.hpp"

namespace a2ascope {
namespace {

// Batch systems warn with the last three before they end a job.
constexpr std::array ending_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

}  // namespace

HeldSignals::HeldSignals() {
    sigset_t held;
    ::sigemptyset(&held);
    for (const int signal : ending_signals) {
        // An ignored signal, as under nohup, would stay pending if it were held.
        struct sigaction action {};
        if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) ::sigaddset(&held, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &held, &before_);
}

HeldSignals::~HeldSignals() {
    ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

void HeldSignals::throw_if_any() {
    sigset_t pending;
    ::sigpending(&pending);
    for (const int signal : ending_signals) {
        if (::sigismember(&pending, signal) == 1) throw Error("interrupted");
    }
}

}  // namespace a2ascope
