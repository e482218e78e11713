#include "launch/program_file.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <sstream>

#include "store/file.hpp"

namespace a2ascope {
namespace {

std::vector<std::string> dynamic_names(Elf* elf, Elf64_Sxword tag) {
    std::vector<std::string> libraries;
    for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNAMIC) continue;
        Elf_Data* entries = elf_getdata(section, nullptr);
        GElf_Dyn entry;
        for (int index = 0; gelf_getdyn(entries, index, &entry) != nullptr; ++index) {
            const char* name = entry.d_tag == tag ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : nullptr;
            if (name != nullptr) libraries.emplace_back(name);
        }
    }
    return libraries;
}

bool has_loader(Elf* elf) {
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(elf, index, &segment) != nullptr; ++index) {
        if (segment.p_type == PT_INTERP) return true;
    }
    return false;
}

}  // namespace

ProgramFile inspect_program(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored) || ::access(path.c_str(), R_OK) != 0) return {};
    const File file(path, O_RDONLY);
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.descriptor(), ELF_C_READ_MMAP, nullptr), elf_end);
    if (elf_kind(elf.get()) != ELF_K_ELF) return {};
    const bool is_the_loader = !dynamic_names(elf.get(), DT_SONAME).empty();
    return {!has_loader(elf.get()) && !is_the_loader, dynamic_names(elf.get(), DT_NEEDED)};
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
    if (name.find('/') != std::string::npos) return name;
    const char* search_path = std::getenv("PATH");
    std::istringstream folders(std::string(search_path != nullptr ? search_path : "/usr/bin:/bin") + ":.");
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::filesystem::path path = std::filesystem::path(folder.empty() ? "." : folder) / name;
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0) return path;
    }
    return std::nullopt;
}

}  // namespace a2ascope
