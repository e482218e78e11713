#include "journal/mapping.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "model/error.hpp"

namespace a2ascope {
namespace {

struct Guarded {
    std::atomic<char*> begin;
    std::atomic<std::size_t> bytes;
    std::atomic<bool> lost;
};

std::array<Guarded, 2> guarded;  // A recording process has two mappings.
struct sigaction earlier_action;

void on_bus_error(int signal, siginfo_t* info, void* context) {
    const bool is_fault = info->si_code > 0;
    for (Guarded& range : guarded) {
        char* begin = range.begin;
        if (!is_fault || begin == nullptr || info->si_addr < begin || info->si_addr >= begin + range.bytes) continue;
        range.lost = true;
        const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS;
        if (::mmap(begin, range.bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED) return;
    }
    const bool was_handled = earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN;
    if (!was_handled || (static_cast<unsigned>(earlier_action.sa_flags) & SA_RESETHAND) != 0) {
        // Step aside: a fault comes again when this returns, and a signal that was sent is sent again.
        ::sigaction(SIGBUS, &earlier_action, nullptr);
        if (!is_fault) ::raise(signal);
    } else if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
        earlier_action.sa_sigaction(signal, info, context);
    } else {
        earlier_action.sa_handler(signal);
    }
}

void install_handler() {
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    ::sigaction(SIGBUS, &action, &earlier_action);
}

Guarded* guard_of(const char* begin) {
    for (Guarded& range : guarded) {
        if (range.begin == begin) return &range;
    }
    return nullptr;
}

}  // namespace

Mapping::Mapping(const File& file, std::uint64_t offset, std::size_t bytes)
    : begin_(static_cast<char*>(
          ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), narrow<off_t>(offset)))),
      bytes_(bytes) {
    if (begin_ == MAP_FAILED) throw_file_error("map", file.path());
    static std::once_flag installed;
    std::call_once(installed, install_handler);
    if (Guarded* range = guard_of(nullptr)) {
        range->bytes = bytes;
        range->lost = false;
        range->begin = begin_;
    }
}

Mapping::~Mapping() {
    if (Guarded* range = guard_of(begin_)) range->begin = nullptr;
    ::munmap(begin_, bytes_);
}

bool Mapping::lost() const {
    const Guarded* range = guard_of(begin_);
    return range != nullptr && range->lost;
}

std::size_t Mapping::whole_pages(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    return (bytes + page - 1) / page * page;
}

}  // namespace a2ascope
