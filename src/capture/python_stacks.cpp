#include "capture/python_stacks.hpp"

#include <dlfcn.h>

#include <array>
#include <span>

#include "model/hash.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t max_script_depth = 16;
constexpr std::size_t max_script_stacks = 4096;

using Object = void*;

}  // namespace

struct PythonStacks::Api {
    bool complete = true;

    template <class Function>
    Function* find(const char* name) {
        void* function = ::dlsym(RTLD_DEFAULT, name);
        complete = complete && function != nullptr;
        return reinterpret_cast<Function*>(function);
    }

    int (*is_initialized)() = find<int()>("Py_IsInitialized");
    Object (*own_thread)() = find<Object()>("PyGILState_GetThisThreadState");
    Object (*main_interpreter)() = find<Object()>("PyInterpreterState_Main");
    Object (*first_thread)(Object) = find<Object(Object)>("PyInterpreterState_ThreadHead");
    Object (*next_thread)(Object) = find<Object(Object)>("PyThreadState_Next");
    int (*holds_lock)() = find<int()>("PyGILState_Check");
    int (*take_lock)() = find<int()>("PyGILState_Ensure");
    void (*restore_lock)(int) = find<void(int)>("PyGILState_Release");
    int (*disable_collector)() = find<int()>("PyGC_Disable");
    int (*enable_collector)() = find<int()>("PyGC_Enable");
    Object (*innermost_frame)(Object) = find<Object(Object)>("PyThreadState_GetFrame");
    Object (*outer_frame)(Object) = find<Object(Object)>("PyFrame_GetBack");
    Object (*code_of)(Object) = find<Object(Object)>("PyFrame_GetCode");
    int (*line_of)(Object) = find<int(Object)>("PyFrame_GetLineNumber");
    Object (*attribute)(Object, const char*) = find<Object(Object, const char*)>("PyObject_GetAttrString");
    const char* (*as_utf8)(Object) = find<const char*(Object)>("PyUnicode_AsUTF8");
    void (*take_error)(Object*, Object*, Object*) = find<void(Object*, Object*, Object*)>("PyErr_Fetch");
    void (*restore_error)(Object, Object, Object) = find<void(Object, Object, Object)>("PyErr_Restore");
    void (*retain)(Object) = find<void(Object)>("Py_IncRef");
    void (*release)(Object) = find<void(Object)>("Py_DecRef");
    /// Since 3.11, and much quicker than the line.
    int (*instruction_of)(Object) = reinterpret_cast<int (*)(Object)>(::dlsym(RTLD_DEFAULT, "PyFrame_GetLasti"));

    std::string text_attribute(Object object, const char* name) const {
        std::array<Object, 3> error{};  // The application may be in the middle of one, and must not get ours.
        take_error(&error[0], &error[1], &error[2]);
        Object value = attribute(object, name);
        const char* text = value != nullptr ? as_utf8(value) : nullptr;
        release(value);  // The code object keeps it alive.
        restore_error(error[0], error[1], error[2]);
        return text != nullptr ? text : "?";
    }
};

struct PythonStacks::Level {
    Object frame;
    Object code;
    std::uint64_t hash;
};

PythonStacks::PythonStacks() : api_(std::make_unique<Api>()) {}
PythonStacks::~PythonStacks() = default;

std::unique_ptr<PythonStacks> PythonStacks::attach() {
    std::unique_ptr<PythonStacks> python(new PythonStacks);
    ::dlerror();  // Leaves no message of ours for the application to find.
    return python->api_->complete ? std::move(python) : nullptr;
}

const ScriptStack* PythonStacks::current() noexcept {
    const Api& api = *api_;
    Object thread = api.is_initialized() != 0 ? api.own_thread() : nullptr;
    if (thread == nullptr) return nullptr;
    // mpi4py lets go of the lock for a call. Another thread could then hold it while it waits for this very call.
    const bool is_only_thread =
        api.first_thread(api.main_interpreter()) == thread && api.next_thread(thread) == nullptr;
    if (!is_only_thread && api.holds_lock() == 0) return nullptr;

    const int lock_state = api.take_lock();
    const bool was_collecting = api.disable_collector() != 0;  // A collection could run a finaliser that calls MPI.
    const ScriptStack* stack = nullptr;
    try {
        stack = walk();
    } catch (const std::bad_alloc&) {
        stack = nullptr;
    }
    if (was_collecting) api.enable_collector();
    api.restore_lock(lock_state);
    return stack;
}

const ScriptStack* PythonStacks::walk() {
    const Api& api = *api_;
    const auto position_of = api.instruction_of != nullptr ? api.instruction_of : api.line_of;
    std::array<Level, max_script_depth> levels;
    std::size_t depth = 0;
    std::uint64_t hash = 0;
    // The thread is running these frames, so they and their code outlive the references that are given back here.
    for (Object frame = api.innermost_frame(api.own_thread()); frame != nullptr;) {
        Object code = api.code_of(frame);
        levels[depth] = {frame, code,
                         mix(reinterpret_cast<std::uintptr_t>(code), static_cast<unsigned>(position_of(frame)))};
        hash = mix(hash, levels[depth].hash);
        api.release(code);
        api.release(frame);
        frame = ++depth < levels.size() ? api.outer_frame(frame) : nullptr;
    }

    const std::lock_guard lock(mutex_);
    if (const auto known = stacks_.find(hash); known != stacks_.end()) return &known->second;
    if (depth == 0 || stacks_.size() == max_script_stacks) return nullptr;
    ScriptStack stack{{}, reinterpret_cast<std::uintptr_t>(api.code_of)};
    for (const Level& level : std::span(levels).first(depth)) stack.frames.push_back(intern(level));
    return &stacks_.emplace(hash, std::move(stack)).first->second;
}

const Frame* PythonStacks::intern(const Level& level) {
    const auto [entry, is_new] = frames_.try_emplace(level.hash);
    if (is_new) {
        api_->retain(level.code);  // For good, so that no other code gets its address.
        entry->second.function = api_->text_attribute(level.code, "co_name");
        entry->second.file = api_->text_attribute(level.code, "co_filename");
        entry->second.line = static_cast<std::uint32_t>(std::max(api_->line_of(level.frame), 0));
    }
    return &entry->second;
}

}  // namespace a2ascope
