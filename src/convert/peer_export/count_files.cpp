#include "convert/peer_export/count_files.hpp"

#include <fmt/format.h>

#include "convert/peer_export/peer_text.hpp"

namespace a2ascope::peer_export {
namespace {

void write_repeated(Output& out, std::string_view text, std::uint64_t times) {
    for (std::uint64_t done = 0; done < times; ++done) out.text(text);
}

void write_zeros(Output& out, std::uint64_t count) {
    constexpr std::string_view zeros = "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 ";
    write_repeated(out, zeros, 2 * count / zeros.size());
    out.text(zeros.substr(0, 2 * count % zeros.size()));
}

void write_counts(Output& out, Row row, std::uint64_t size, std::uint64_t type_size) {
    std::uint64_t position = 0;
    for_each_run(row, [&](Run run) {
        write_zeros(out, run.begin - position);
        const fmt::format_int count(run.value / type_size);
        for (position = run.begin; position < run.end; ++position)
            out.print(std::string_view(count.data(), count.size()), " ");
    });
    write_zeros(out, size - position);
}

bool is_uniform(Row row, std::uint64_t size) {
    bool uniform = true;
    for_each_run(row, [&](Run run) { uniform = uniform && run.length() == size; });
    return uniform;
}

void write_rows(Output& out, const Series& series, const CountBlocks& counts, const Counts& side) {
    for (const Counts::EqualRows& equal : side.distinct_rows()) {
        out.text("Rank(s) ");
        write_list(out, equal.ranks);
        out.text(": ");
        const Row row = counts.row(equal.row);
        if (series.is_alltoall && is_uniform(row, side.rows.size())) {
            out.print(row_value(row, 0) / side.type_size, " ");
        } else {
            write_counts(out, row, side.rows.size(), side.type_size);
        }
        out.text("\n");
    }
}

/// The peer writes this whatever the counts are.
void write_data_set_side(Output& out, std::string_view verb, const Counts& side) {
    out.print("### Data ", verb, " per rank - Type size: ", side.type_size,
              "\n\n#### Amount of data per rank\nPer-rank data is disabled\n\n"
              "#### Number of zeros\nPer-rank data is disabled\nTotal: 0/",
              side.rows.size() * side.rows.size(),
              " (0.000000%)\n\n#### Data size min/max\nDISABLED\n\n#### Small vs. large messages\nDISABLED\n\n\n"
              "#### Grouping based on the total amount per ranks\n\nDISABLED\n\n");
}

void write_profile_summary(Output& out, const Series& series, const Lead& lead, const CountBlocks& counts) {
    out.print("# Summary\nCOMM_WORLD size: ", series.summary.profile.run.rank_count, "\nTotal number of ",
              series.title(), " calls = ", lead.calls_made, " (limit is 0; -1 means no limit)\n# Send/recv counts for ",
              series.title(), " operations:\n");
    std::size_t index = 0;
    for (const CountBlock& block : counts.blocks()) {
        out.print("\n## Data set #", index++, "\n\ncomm size = ", block.size(), "; ", series.title(),
                  " calls = ", block.calls.size(), "\n\n");
        write_data_set_side(out, "sent", block.sides[sending]);
        write_data_set_side(out, "received", block.sides[receiving]);
    }
}

}  // namespace

void write_count_files(const Series& series, const Lead& lead, const CountBlocks& counts, std::uint64_t first_call) {
    for (const Side side : both_sides) {
        series.folder.add(fmt::format("{}-counters.job0.rank{}.txt", side_names[side], lead.rank), [&](Output& out) {
            for (const CountBlock& block : counts.blocks()) {
                out.print("# Raw counters\n\nNumber of ranks: ", block.size(),
                          "\nDatatype size: ", block.sides[side].type_size, "\n", series.title(), " calls ", first_call,
                          "-", first_call + counts.call_count() - 1, "\nCount: ", block.calls.size(), " calls - ");
                write_list(out, block.calls);
                out.text("\n\n\nBEGINNING DATA\n");
                write_rows(out, series, counts, block.sides[side]);
                out.text("END DATA\n");
            }
        });
    }
    series.folder.add(fmt::format("profile_{}_job0.rank{}.md", series.name(), lead.rank),
                      [&](Output& out) { write_profile_summary(out, series, lead, counts); });
}

}  // namespace a2ascope::peer_export
