#include "capture/stack_log.hpp"

#include "model/hash.hpp"

namespace a2ascope {
namespace {

// Recursion can make stacks without end. Past this many, a new one keeps only its innermost frames.
constexpr std::size_t most_whole_stacks = 8192;
constexpr std::size_t short_depth = 4;

}  // namespace

std::uint64_t StackLog::add(std::span<const std::uintptr_t> return_addresses) {
    ByteWriter frames;
    std::uint64_t hash = 0;
    LoadedModule module;
    LoggedModule logged{};
    for (const std::uintptr_t address : return_addresses) {
        if (!module.holds(address - 1)) logged = log_module(module = module_at(address - 1));
        frames.number(logged.number);
        frames.number(address - module.bias);
        hash = mix_well(hash + logged.hash, address - module.bias);
    }
    if (logged_.contains(hash)) return hash;
    if (logged_.size() >= most_whole_stacks && return_addresses.size() > short_depth) {
        return add(return_addresses.first(short_depth));
    }
    ByteWriter blob;
    blob.word(hash);
    blob.raw(frames.view());
    journal_.put_blob(BlobKind::stack, blob.view());
    logged_.insert(hash);
    return hash;
}

StackLog::LoggedModule StackLog::log_module(const LoadedModule& module) {
    const auto [entry, is_new] = modules_.try_emplace({module.bias, module.name, module.build_id});
    if (is_new) {
        ByteWriter blob;
        blob.text(module.path());
        blob.text(module.build_id);
        journal_.put_blob(BlobKind::module, blob.view());
        entry->second = {static_cast<std::uint32_t>(modules_.size() - 1), hash_bytes(blob.view())};
    }
    return entry->second;
}

}  // namespace a2ascope
