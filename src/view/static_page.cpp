#include "view/static_page.hpp"

#include "view/archive.hpp"
#include "view/document.hpp"
#include "view/script.hpp"

namespace a2ascope {

std::string static_page(std::string_view root, const std::map<std::string, std::string>& views) {
    Archive archive;
    archive.add("root", root);
    archive.seal(UINT64_MAX);  // The page looks for it in the first chunk only.
    for (const auto& [name, view] : views) {
        archive.add(name, view);
        archive.seal(UINT64_MAX);
    }
    return page_document(archive.text());
}

bool can_write_pages() {
    return !page_script().empty();
}

}  // namespace a2ascope
