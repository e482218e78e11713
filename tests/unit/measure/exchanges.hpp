#pragma once

#include "measure/workload.hpp"
#include "profile_builder.hpp"

namespace a2ascope {

inline Dense dense_of(const std::vector<std::string>& rows) {
    Dense matrix;
    for (const std::string& row : rows) matrix.push_back(expand_row(row, rows.size()));
    return matrix;
}

inline std::vector<std::string> rows_of(const Dense& matrix) {
    std::vector<std::string> rows;
    for (const std::vector<std::uint64_t>& values : matrix) {
        RowBuilder builder;
        for (const std::uint64_t value : values) builder.append(value);
        rows.emplace_back(builder.finish());
    }
    return rows;
}

inline Step step_of(Exchange exchange) {
    return {"test", {std::make_shared<Exchange>(std::move(exchange))}, 1};
}

/// The message of the `Error` that `work` throws, or nothing.
template <class Work>
std::string error_of(Work&& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace a2ascope
