#include "capture/stack_log.hpp"

#include "capture/stack_cache.hpp"
#include "model/hash.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {

std::uint64_t StackLog::add(std::span<const std::uintptr_t> return_addresses, const ScriptStack* script) {
    ByteWriter frames;
    std::uint64_t hash = 0;
    const auto add_frame = [&](Place place, std::uint64_t offset) {
        frames.number(place.number);
        frames.number(offset);
        hash = mix_well(hash + place.hash, offset);
    };
    LoadedModule module;
    for (const std::uintptr_t address : return_addresses) {
        if (!module.holds(address - 1)) module = module_at(address - 1);
        if (script != nullptr && module.holds(script->interpreter)) break;
        add_frame(log_module(module), address - module.bias);
    }
    if (script != nullptr) {
        for (const Frame* line : script->frames) add_frame(log_line(*line), 0);
    }

    if (logged_.contains(hash)) return hash;
    if (logged_.size() >= StackCache::most_whole_stacks && return_addresses.size() > StackCache::short_depth) {
        return add(return_addresses.first(StackCache::short_depth), script);
    }
    ByteWriter blob;
    blob.word(hash);
    blob.raw(frames.view());
    journal_.put_blob(BlobKind::stack, blob.view());
    logged_.insert(hash);
    return hash;
}

StackLog::Place StackLog::log_module(const LoadedModule& module) {
    const auto [entry, is_new] = modules_.try_emplace({module.bias, module.name, module.build_id});
    if (is_new) entry->second = log_place({module.path(), module.build_id, 0, {}, {}});
    return entry->second;
}

StackLog::Place StackLog::log_line(const Frame& line) {
    const auto [entry, is_new] = lines_.try_emplace(&line);
    if (is_new) entry->second = log_place(line);
    return entry->second;
}

StackLog::Place StackLog::log_place(const Frame& place) {
    const std::string blob = encode_stack({place});
    journal_.put_blob(BlobKind::place, blob);
    return {place_count_++, hash_bytes(blob)};
}

}  // namespace a2ascope
