#pragma once

#include "present/page.hpp"

namespace a2ascope {

TextStyle style_of_standard_output();

/// It is a terminal that can erase a line, and the program is not in its background.
bool can_redraw_standard_error();

}  // namespace a2ascope
