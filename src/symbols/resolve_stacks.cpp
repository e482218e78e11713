#include "symbols/resolve_stacks.hpp"

#include <map>
#include <utility>

#include "store/stack_codec.hpp"
#include "symbols/module_symbols.hpp"

namespace a2ascope {

std::string resolve_stacks(std::string_view encoded_stacks) {
    struct Module {
        explicit Module(const Frame& frame) : symbols(frame.module, frame.build_id) {}
        ModuleSymbols symbols;
        std::map<std::uint64_t, Stack> resolved;
    };
    std::map<std::pair<std::string, std::string>, Module> modules;

    StackEncoder encoder;
    for (const Stack& stack : decode_stacks(encoded_stacks)) {
        Stack resolved;
        for (const Frame& frame : stack) {
            if (!frame.file.empty()) {  // A line of a script.
                resolved.push_back(frame);
                continue;
            }
            Module& module = modules.try_emplace({frame.module, frame.build_id}, frame).first->second;
            Stack& frames = module.resolved[frame.offset];
            if (frames.empty()) frames = module.symbols.resolve(frame);
            resolved.insert(resolved.end(), frames.begin(), frames.end());
        }
        encoder.add(resolved);
    }
    return encoder.finish();
}

}  // namespace a2ascope
