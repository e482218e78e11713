#include "convert/transposed.hpp"

#include <numeric>

namespace a2ascope {

Transposed::Transposed(std::span<const Row> rows) : strip_of_column_(rows.size() + 1) {
    // A strip of equal columns ends wherever a run of some row begins or ends.
    for (const Row row : rows) {
        for_each_run(row, [&](Run run) { strip_of_column_[run.begin] = strip_of_column_[run.end] = 1; });
    }
    strip_of_column_.front() = 0;
    std::partial_sum(strip_of_column_.begin(), strip_of_column_.end(), strip_of_column_.begin());
    strips_.resize(strip_of_column_.back() + 1);

    for (std::uint32_t index = 0; index < rows.size(); ++index) {
        for_each_run(rows[index], [&](Run run) {
            for (std::uint32_t strip = strip_of_column_[run.begin]; strip < strip_of_column_[run.end]; ++strip) {
                strips_[strip].set(index, run.value);
            }
        });
    }
    strip_of_column_.pop_back();
}

std::vector<Row> Transposed::rows() {
    std::vector<Row> rows;
    rows.reserve(strip_of_column_.size());
    for (const std::uint32_t strip : strip_of_column_) rows.push_back(strips_[strip].finish());
    return rows;
}

}  // namespace a2ascope
