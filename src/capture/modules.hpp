#pragma once

#include <cstdint>
#include <string>

namespace a2ascope {

/// An executable or shared object as it is loaded.
struct LoadedModule {
    std::string name;  ///< As the loader has it: empty for the executable, and perhaps relative.
    std::string build_id;
    std::uintptr_t bias = 0;
    std::uintptr_t begin = 0;  ///< Of the segment that was looked for.
    std::uintptr_t end = 0;
    bool found = false;

    bool holds(std::uintptr_t address) const { return begin <= address && address < end; }
    /// Absolute, with links resolved.
    std::string path() const;
};

/// For code that belongs to no module, as a just-in-time compiler's, `found` is false.
LoadedModule module_at(std::uintptr_t address);

}  // namespace a2ascope
