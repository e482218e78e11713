#include "symbols/module_symbols.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "model/function_name.hpp"

namespace a2ascope {
namespace {

const Dwfl_Callbacks callbacks{dwfl_build_id_find_elf, dwfl_standard_find_debuginfo, dwfl_offline_section_address,
                               nullptr};

std::string readable(const char* symbol) {
    return symbol != nullptr ? readable_function_name(symbol) : "";
}

const char* text_attribute(Dwarf_Die* die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

Dwarf_Word number_attribute(Dwarf_Die* die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
    return value;
}

std::string function_name(Dwarf_Die* function) {
    const char* linkage_name = text_attribute(function, DW_AT_linkage_name);
    return readable(linkage_name != nullptr ? linkage_name : text_attribute(function, DW_AT_name));
}

std::string source_path(Dwarf_Die* unit, const char* file) {
    if (file == nullptr) return {};
    const char* folder = text_attribute(unit, DW_AT_comp_dir);
    const bool in_absolute_folder = folder != nullptr && folder[0] == '/';
    return (std::filesystem::path(in_absolute_folder ? folder : "") / file).lexically_normal();
}

Dwarf_Die* unit_at(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
    Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
    if (unit != nullptr && dwarf_haspc(unit, address - bias) > 0) return unit;
    // Clang writes no address index.
    for (unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
        if (dwarf_haspc(unit, address - bias) > 0) break;
    }
    return unit;
}

/// Adds the functions under `parent` whose code covers `address`, outermost first. It looks inside every namespace,
/// module and function, since a nested function's code lies outside its parent's.
bool find_functions(Dwarf_Die* parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
    Dwarf_Die die;
    for (int status = dwarf_child(parent, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (is_function && dwarf_haspc(&die, address) > 0) {
            functions.push_back(die);
            find_functions(&die, address, functions);
            return true;
        }
        const bool may_nest =
            tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module;
        if (may_nest && find_functions(&die, address, functions)) return true;
    }
    return false;
}

}  // namespace

ModuleSymbols::ModuleSymbols(const std::string& path, const std::string& build_id)
    : session_(dwfl_begin(&callbacks), dwfl_end) {
    ::unsetenv("DEBUGINFOD_URLS");  // A job's last moments are no time to download debug information.
    std::error_code ignored;
    if (!session_ || !std::filesystem::is_regular_file(path, ignored)) return;
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);

    const unsigned char* id = nullptr;
    GElf_Addr unused = 0;
    const auto size = static_cast<std::size_t>(std::max(0, dwfl_module_build_id(module_, &id, &unused)));
    if (std::string_view(reinterpret_cast<const char*>(id), size) != build_id) module_ = nullptr;
}

Stack ModuleSymbols::resolve(Frame frame) const {
    if (module_ == nullptr) return {frame};
    const Dwarf_Addr call = frame.offset - 1;  // A return address may already be on the next line.

    // In a stripped file, the nearest symbol may belong to another function.
    GElf_Off into_symbol = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(module_, call, &into_symbol, &symbol, nullptr, nullptr, nullptr);
    std::string function = into_symbol < symbol.st_size ? readable(name) : "";

    Stack frames;
    Dwarf_Addr bias = 0;
    if (Dwarf_Die* unit = unit_at(module_, call, bias)) {
        Dwarf_Line* line = dwarf_getsrc_die(unit, call - bias);
        int number = 0;
        dwarf_lineno(line, &number);
        frame.file = source_path(unit, dwarf_linesrc(line, nullptr, nullptr));
        frame.line = static_cast<std::uint32_t>(number);

        std::vector<Dwarf_Die> functions;
        find_functions(unit, call - bias, functions);
        Dwarf_Files* files = nullptr;
        dwarf_getsrcfiles(unit, &files, nullptr);
        for (; !functions.empty() && dwarf_tag(&functions.back()) == DW_TAG_inlined_subroutine; functions.pop_back()) {
            Dwarf_Die* inlined = &functions.back();
            frame.function = function_name(inlined);
            frames.push_back(frame);
            frame.file =
                source_path(unit, dwarf_filesrc(files, number_attribute(inlined, DW_AT_call_file), nullptr, nullptr));
            frame.line = static_cast<std::uint32_t>(number_attribute(inlined, DW_AT_call_line));
        }
        // The source's name has no `.isra.0` or trailing `_`, but in C++ only the symbol always has the scope.
        const bool is_mangled = name != nullptr && std::string_view(name).starts_with("_Z");
        if (!functions.empty() && !is_mangled) function = function_name(&functions.back());
    }
    frame.function = function.substr(0, function.find(" [clone "));
    frames.push_back(std::move(frame));
    return frames;
}

}  // namespace a2ascope
