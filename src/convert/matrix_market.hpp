#pragma once

#include <string_view>

#include "analysis/world_matrix.hpp"
#include "convert/output.hpp"

namespace a2ascope {

/// The coordinate format, by sender and then receiver. `description` is one line, which becomes a comment.
void write_matrix_market(Output& out, const WorldMatrix& matrix, std::string_view description);

}  // namespace a2ascope
