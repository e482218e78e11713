#pragma once

#include <memory>
#include <string>

#include "model/stack.hpp"

struct Dwfl;
struct Dwfl_Module;

namespace a2ascope {

/// The symbols and debug information of one executable or shared object.
class ModuleSymbols {
public:
    ModuleSymbols(const std::string& path, const std::string& build_id);

    /// `frame` with what is known of it, after a frame for each function that was inlined at that point.
    Stack resolve(Frame frame) const;

private:
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
    Dwfl_Module* module_ = nullptr;
};

}  // namespace a2ascope
