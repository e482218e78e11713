#include "view/script.hpp"

asm(".pushsection .rodata\n"
    "a2ascope_page_begin: .incbin \"" A2ASCOPE_PAGE_SCRIPT
    "\"\n"
    "a2ascope_page_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char a2ascope_page_begin[], a2ascope_page_end[];

namespace a2ascope {

std::string_view page_script() {
    return {a2ascope_page_begin, a2ascope_page_end};
}

}  // namespace a2ascope
