#pragma once

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

namespace a2ascope {

/// Drops a symbol's version, demangles C++, and writes gfortran's `__module_MOD_name` as `module::name`.
inline std::string readable_function_name(std::string name) {
    name.erase(std::min(name.find('@'), name.size()));
    if (name.starts_with("_Z")) {
        const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                           std::free);
        if (plain) return plain.get();
    }
    const std::size_t separator = name.find("_MOD_");
    if (name.starts_with("__") && separator != std::string::npos) return name.replace(separator, 5, "::").substr(2);
    return name;
}

}  // namespace a2ascope
