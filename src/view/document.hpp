#pragma once

#include <string>
#include <string_view>

namespace a2ascope {

/// The page's HTML, which loads nothing else. With an `Archive`'s text it needs no server either. Throws `Error` if
/// this build has no page.
std::string page_document(std::string_view archive = {});

}  // namespace a2ascope
