#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "model/stack.hpp"

namespace a2ascope {

/// The Python frames of a call, which say far more than the interpreter's own.
struct ScriptStack {
    std::vector<const Frame*> frames;  ///< Innermost first. Equal frames have one address, which stays valid.
    std::uintptr_t interpreter;        ///< An address in the interpreter's code.
};

/// Reads the calling thread's Python stack through the interpreter's public C interface.
class PythonStacks {
public:
    /// Null unless this process runs CPython 3.10 or later.
    static std::unique_ptr<PythonStacks> attach();
    ~PythonStacks();

    /// Null if the thread runs no Python, or if it would have to wait for another thread's turn to end.
    const ScriptStack* current() noexcept;

private:
    struct Api;
    struct Level;

    PythonStacks();
    const ScriptStack* walk();
    const Frame* intern(const Level& level);

    std::unique_ptr<Api> api_;
    std::mutex mutex_;  // For interpreters without a global lock.
    std::unordered_map<std::uint64_t, Frame> frames_;
    std::unordered_map<std::uint64_t, ScriptStack> stacks_;
};

}  // namespace a2ascope
