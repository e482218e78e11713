#pragma once

#include "present/page.hpp"

namespace a2ascope {

TextStyle style_of_standard_output();

}  // namespace a2ascope
