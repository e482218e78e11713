#pragma once

#include <map>
#include <string>
#include <string_view>

namespace a2ascope {

/// An offline page that is not about a profile. `root` names its component in web/src/main.tsx, which loads `views`,
/// each a JSON text, by their names. Throws `Error` if this build has no page.
std::string static_page(std::string_view root, const std::map<std::string, std::string>& views);

/// Whether this build has a page.
bool can_write_pages();

}  // namespace a2ascope
