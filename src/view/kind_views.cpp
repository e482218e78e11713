#include "view/kind_views.hpp"

#include <algorithm>
#include <array>

#include "analysis/heat_map.hpp"
#include "present/quantities.hpp"
#include "schedule/served_by.hpp"
#include "view/finding_views.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t listed_other_stacks = 8;
constexpr std::size_t most_count_rows = 64;
constexpr std::size_t count_page_bytes = 1 << 16;  // As stored.

KindId kind_of(const Profile& profile, const Query& query) {
    const KindId id = query.number("id");
    if (id >= profile.kinds.size()) throw Error("there is no such kind of call");
    return id;
}

void write_stacks(JsonWriter& json, const Summary& summary, KindId id) {
    const CallSite site = group_by_site(summary.selection, summary.stacks, {&id, 1}).at(0);
    write_frames(json, summary.stacks.frames(site.stack));
    const std::vector<RanksAtStack> others = other_stacks(summary.profile, summary.stacks, site);
    json.member("other_stack_count", others.size());
    json.key("other_stacks")
        .objects(std::span(others).first(std::min(others.size(), listed_other_stacks)), [&](const RanksAtStack& other) {
            json.member("ranks", format_ranks(other.ranks));
            write_frames(json, summary.stacks.frames(other.stack));
        });
}

/// What the positions from `first` on expect, by receiver.
std::vector<std::string> expected_rows(const Profile& profile, const CallKind& kind, std::span<const Row> sent,
                                       std::uint32_t first, std::uint32_t count) {
    std::vector<std::string> rows;
    if (kind.expected != no_id) {
        const Matrix expected = profile.matrix(kind.expected);
        for (const RowId row : expected.rows.subspan(first, count)) rows.emplace_back(profile.row(row));
        return rows;
    }
    std::vector<RowBuilder> builders(count);
    std::uint32_t sender = 0;
    for_each_distinct_row(sent, [&](Row row, std::uint32_t senders) {
        Run run{0, 0, 0};
        for (ByteReader in(row); !in.done() && run.end < first + count;) {
            run = take_run(in, run.end);
            for (std::uint32_t at = std::max(run.begin, first); at < std::min(run.end, first + count); ++at) {
                builders[at - first].set(sender, run.value);
                builders[at - first].append(run.value, senders - 1);
            }
        }
        sender += senders;
    });
    for (RowBuilder& builder : builders) rows.emplace_back(builder.finish());
    return rows;
}

void write_side(JsonWriter& json, std::string_view name, Row bytes, std::uint64_t type_bytes) {
    type_bytes = std::max<std::uint64_t>(type_bytes, 1);
    json.key(name).object([&] {
        json.member("type_bytes", type_bytes);
        json.key("runs").array([&] {
            for_each_run(bytes, [&](Run run) {
                json.values(std::array<std::uint64_t, 3>{run.begin, run.end, run.value / type_bytes});
            });
        });
    });
}

}  // namespace

std::uint32_t count_rows_per_page(std::span<const Row> rows) {
    const std::size_t fitting = count_page_bytes * rows.size() / std::max<std::size_t>(stored_bytes(rows), 1);
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(fitting, 1, most_count_rows));
}

void write_kind_view(JsonWriter& json, const Summary& summary, const FilterIndex& filters, const Query& query) {
    const KindId id = kind_of(summary.profile, query);
    const CallKind& kind = summary.profile.kinds[id];
    const Filter exact = filters.of_kind(id);
    if (exact.site == 0) throw Error("these calls are not among those shown");
    const std::span<const Rank> ranks = filters.members(exact.communicator);

    json.member("operation", kind.operation.name());
    json.member("pattern", exact.pattern);
    json.member("site", exact.site);
    json.member("members", format_ranks(ranks));
    json.member_if(kind.served_by != ServedBy::not_asked, "algorithm", name_of(kind.served_by));
    json.member("partial", kind.partial);
    json.member_if(kind.root != no_id, "root", kind.root);
    json.member_if(!kind.lacks_counts(), "bytes", summary.selection.bytes_per_call(id));
    const bool has_rows = kind.pattern != no_id;
    const std::vector<Row> rows = has_rows ? rows_of_matrix(summary.profile, kind.pattern) : std::vector<Row>();
    json.member("counts_per_page", count_rows_per_page(rows));
    json.key("ranks").values(ranks);
    const MapTotals sizes = has_rows ? matrix_totals(rows)
                                     : MapTotals{expand_row(summary.profile.row(kind.sent), ranks.size()),
                                                 expand_row(summary.profile.row(kind.received), ranks.size())};
    json.key("sent").values(sizes.sent);
    json.key("received").values(sizes.received);
    write_stacks(json, summary, id);
}

void write_counts_view(JsonWriter& json, const Profile& profile, const Query& query) {
    const CallKind& kind = profile.kinds[kind_of(profile, query)];
    if (kind.pattern == no_id) throw Error("these calls have no counts by peer");
    const std::vector<Row> all = rows_of_matrix(profile, kind.pattern);
    const std::span<const Row> sent = page_of(std::span(all), query, count_rows_per_page(all));
    const auto first = static_cast<std::uint32_t>(sent.data() - all.data());
    const std::vector<std::string> expected =
        expected_rows(profile, kind, all, first, narrow<std::uint32_t>(sent.size()));
    std::uint32_t position = first;
    json.key("rows").objects(sent, [&](Row row) {
        write_side(json, "send", row, row_value(profile.row(kind.send_type_sizes), position));
        write_side(json, "receive", expected[position - first],
                   row_value(profile.row(kind.receive_type_sizes), position));
        ++position;
    });
}

}  // namespace a2ascope
