#include "capture/modules.hpp"

#include <link.h>

#include <array>
#include <cstring>
#include <span>
#include <sstream>
#include <string_view>

#include "store/system_files.hpp"

namespace a2ascope {
namespace {

using Segment = ElfW(Phdr);

std::string_view build_id_in(std::uintptr_t bias, std::span<const Segment> segments) {
    for (const Segment& segment : segments) {
        if (segment.p_type != PT_NOTE) continue;
        const std::size_t alignment = segment.p_align == 8 ? 8 : 4;
        const auto aligned = [&](std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
        std::string_view notes(reinterpret_cast<const char*>(bias + segment.p_vaddr), segment.p_memsz);
        for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
            std::memcpy(&note, notes.data(), sizeof note);
            const std::size_t value = aligned(sizeof note + note.n_namesz);
            if (aligned(value + note.n_descsz) > notes.size()) break;
            if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
                return notes.substr(value, note.n_descsz);
            }
            notes.remove_prefix(aligned(value + note.n_descsz));
        }
    }
    return {};
}

struct Search {
    std::uintptr_t address;
    dl_phdr_info module{};
    const Segment* segment = nullptr;
};

int look_in(dl_phdr_info* module, std::size_t /*size*/, void* data) {
    Search& search = *static_cast<Search*>(data);
    for (const Segment& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        if (segment.p_type == PT_LOAD && search.address - module->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
            search.module = *module;
            search.segment = &segment;
            return 1;
        }
    }
    return 0;
}

}  // namespace

std::string LoadedModule::path() const {
    if (!found) return {};
    // The loader's name may be relative to a folder that the application has left, so the kernel is asked.
    std::istringstream maps(read_system_file("/proc/self/maps"));
    for (std::string line; std::getline(maps, line);) {
        char* rest = nullptr;
        const bool is_past_start = std::strtoull(line.c_str(), &rest, 16) <= begin;
        const bool holds_it = is_past_start && begin < std::strtoull(rest + 1, nullptr, 16);
        if (holds_it && line.find('/') != std::string::npos) return line.substr(line.find('/'));
    }
    return name;
}

LoadedModule module_at(std::uintptr_t address) {
    Search search{address};
    if (::dl_iterate_phdr(look_in, &search) == 0) return {{}, {}, 0, address, address + 1, false};
    // The module stays loaded, as the address is on the caller's stack.
    const dl_phdr_info& module = search.module;
    const std::uintptr_t begin = module.dlpi_addr + search.segment->p_vaddr;
    return {module.dlpi_name,
            std::string(build_id_in(module.dlpi_addr, {module.dlpi_phdr, module.dlpi_phnum})),
            module.dlpi_addr,
            begin,
            begin + search.segment->p_memsz,
            true};
}

}  // namespace a2ascope
