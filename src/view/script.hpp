#pragma once

#include <string_view>

namespace a2ascope {

/// web/, bundled; empty if this build has no page.
std::string_view page_script();

}  // namespace a2ascope
