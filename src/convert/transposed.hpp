#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/row.hpp"

namespace a2ascope {

/// The transpose of a square matrix. Neighbouring columns that are equal are built once, so a uniform or blocked matrix
/// costs time by its size and not by its cells.
class Transposed {
public:
    explicit Transposed(std::span<const Row> rows);

    /// Valid while this is.
    std::vector<Row> rows();

private:
    std::vector<std::uint32_t> strip_of_column_;
    std::vector<RowBuilder> strips_;
};

}  // namespace a2ascope
