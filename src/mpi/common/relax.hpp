#pragma once

namespace a2ascope {

/// For each turn of a loop that polls memory.
inline void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

}  // namespace a2ascope
