#include "model/row.hpp"

#include <algorithm>

namespace a2ascope {

Row row_of_cells(std::span<Cell> cells, RowBuilder& builder) {
    std::sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) { return a.position < b.position; });
    builder.clear();
    for (std::size_t next = 0; next < cells.size();) {
        Cell sum = cells[next++];
        while (next < cells.size() && cells[next].position == sum.position) sum.value += cells[next++].value;
        builder.set(sum.position, sum.value);
    }
    return builder.finish();
}

std::uint64_t row_sum(Row row) {
    std::uint64_t sum = 0;
    for_each_run(row, [&](Run run) { sum += run.value * run.length(); });
    return sum;
}

std::uint32_t row_extent(Row row) {
    std::uint32_t extent = 0;
    for_each_run(row, [&](Run run) { extent = run.end; });
    return extent;
}

std::uint64_t row_value(Row row, std::uint32_t position) {
    std::uint64_t value = 0;
    for_each_run(row, [&](Run run) {
        if (run.begin <= position && position < run.end) value = run.value;
    });
    return value;
}

std::vector<std::uint64_t> expand_row(Row row, std::size_t size) {
    std::vector<std::uint64_t> values(size);
    for_each_run(row, [&](Run run) {
        for (std::size_t position = run.begin; position < std::min<std::size_t>(run.end, size); ++position) {
            values[position] = run.value;
        }
    });
    return values;
}

}  // namespace a2ascope
