#include "measure/rank_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "analysis/text.hpp"
#include "analysis/world_matrix.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

/// Equal rows in a row are taken together, so a uniform matrix costs no more than one of its rows.
std::vector<std::string> columns_of(const std::vector<std::string>& rows) {
    std::vector<RowBuilder> builders(rows.size());
    std::uint32_t first = 0;
    for_each_distinct_row(std::span(rows), [&](Row row, std::uint32_t senders) {
        for_each_cell(row, [&](std::uint32_t column, std::uint64_t bytes) {
            builders[column].set(first, bytes);
            builders[column].append(bytes, senders - 1);
        });
        first += senders;
    });
    std::vector<std::string> columns(rows.size());
    std::ranges::transform(builders, columns.begin(), &RowBuilder::finish);
    return columns;
}

std::uint64_t unit_of(const Step& step, const Exchange& exchange, const std::vector<std::string>& columns) {
    std::uint64_t largest_buffer = 0;
    for (std::size_t position = 0; position < columns.size(); ++position) {
        largest_buffer = std::max({largest_buffer, row_sum(exchange.rows[position]), row_sum(columns[position])});
    }
    const std::uint64_t unit = std::bit_ceil((largest_buffer + INT_MAX - 1) / INT_MAX);
    for (const Row row : exchange.rows) {
        for_each_run(row, [&](Run run) {
            if (run.value % unit == 0) return;
            throw Error(
                fmt::format("in {} a rank has a buffer of {}, which MPI's int counts can only describe if every "
                            "block is a multiple of {} bytes, and one has {}",
                            printable(step.name), format_bytes(largest_buffer), unit, format_count(run.value)));
        });
    }
    return unit;
}

std::string encode_rank_part(const RankPart& part) {
    ByteWriter out;
    out.text(part.name);
    out.number(part.calls);
    out.number(static_cast<std::uint64_t>(part.method));
    out.number(part.unit_bytes);
    out.text(part.members);
    out.text(part.sent);
    out.text(part.received);
    return std::string(out.view());
}

}  // namespace

std::vector<std::string> split_step(const Step& step, std::uint32_t rank_count) {
    RankPart part;
    part.name = step.name;
    part.calls = step.calls;
    std::vector<std::string> parts(rank_count, encode_rank_part(part));
    for (const auto& exchange : step.exchanges) {
        const std::vector<std::string> columns = columns_of(exchange->rows);
        RowBuilder members;
        for (const Rank rank : exchange->ranks) members.set(rank, 1);
        part.members = members.finish();
        part.method = exchange->method;
        part.unit_bytes = unit_of(step, *exchange, columns);
        for (std::size_t position = 0; position < columns.size(); ++position) {
            part.sent = exchange->rows[position];
            part.received = columns[position];
            parts[exchange->ranks[position]] = encode_rank_part(part);
        }
    }
    return parts;
}

RankPart decode_rank_part(std::string_view encoded) {
    ByteReader in(encoded);
    return {.name = std::string(in.text()),
            .calls = in.number(),
            .method = static_cast<Method>(in.number()),
            .unit_bytes = in.number(),
            .members = std::string(in.text()),
            .sent = std::string(in.text()),
            .received = std::string(in.text())};
}

}  // namespace a2ascope
