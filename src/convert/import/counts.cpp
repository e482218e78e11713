#include "convert/import/counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "convert/import/call_index.hpp"

namespace a2ascope::importing {
namespace {

constexpr std::uint64_t max_message_bytes = std::uint64_t{1} << 56;
constexpr std::string_view four_zeros = "0 0 0 0 ";

std::uint64_t read_type_size(TextFile& in, std::string_view label) {
    const std::uint64_t size = in.field(label, "a datatype size", max_message_bytes);
    in.require_line();
    return size;
}

/// Reads "Count: 3 calls - 0-1, 7".
NumberList read_counted_calls(TextFile& in) {
    in.expect("Count:");
    const std::uint64_t stated = in.number("a number of calls", max_call_number);
    in.expect("call");
    in.take("s");
    in.expect("-");
    NumberList calls = read_call_list(in);
    if (!in.take("(")) in.expect_end();
    if (list_size(calls) != stated) in.fail(fmt::format("it says {} calls, but lists {}", stated, list_size(calls)));
    return calls;
}

struct RowTotals {
    std::uint32_t counts = 0;
    Uint128 elements = 0;
};

/// Appends the rest of the line to `row`, as bytes.
RowTotals append_counts(const TextFile& in, std::uint64_t type_size, RowBuilder& row) {
    const std::uint64_t largest = max_message_bytes / std::max<std::uint64_t>(type_size, 1);
    const char* next = in.rest().data();
    const char* const end = next + in.rest().size();
    RowTotals totals;
    while (next != end) {
        if (std::string_view(next, end).starts_with(four_zeros)) {  // Most of a large job's file.
            row.append(0, 4);
            totals.counts += 4;
            next += four_zeros.size();
        } else {
            std::uint64_t count = UINT64_MAX;
            const char* const after = std::from_chars(next, end, count).ptr;
            if (after != end && !is_space(*after)) in.fail_expecting("a count", {next, end});
            if (count > largest) in.fail_expecting(fmt::format("a count of at most {}", largest), {next, end});
            row.append(count * type_size);
            ++totals.counts;
            totals.elements += count;
            next = after;
        }
        while (next != end && is_space(*next)) ++next;
    }
    return totals;
}

}  // namespace

std::uint32_t read_rank_count(TextFile& in, std::string_view label) {
    const std::uint64_t count = in.field(label, "a number of ranks", max_ranks);
    if (count == 0) in.fail("the number of ranks is 0");
    return static_cast<std::uint32_t>(count);
}

std::vector<Rank> first_ranks(std::uint32_t count) {
    std::vector<Rank> ranks(count);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

RowId CountReader::read_row(TextFile& in, bool allow_short, std::uint64_t ranks_sharing, CountBlock& block) {
    builder_.clear();
    RowTotals totals = append_counts(in, block.type_size, builder_);
    if (totals.counts == 1 && block.size > 1 && allow_short) {
        builder_.append(static_cast<std::uint64_t>(totals.elements) * block.type_size, block.size - 1);
        totals.elements *= block.size;
        block.has_short_rows = true;
    } else if (totals.counts != block.size) {
        in.fail(fmt::format("the row has {} counts for {} ranks", totals.counts, block.size));
    }
    if (!in.last_word_is_whole()) throw CutOff();
    block.bytes += static_cast<double>(totals.elements * block.type_size * ranks_sharing);
    return tables_.intern_row(builder_.finish());
}

MatrixId CountReader::intern_rows() {
    return tables_.intern_matrix(tables_.intern_rank_set(first_ranks(narrow<Rank>(rows_.size()))), rows_);
}

void CountReader::read_shared_rows(TextFile& in, bool allow_short, CountBlock& block) {
    rows_.assign(block.size, no_id);
    for (in.require_line(); !in.take("END DATA"); in.require_line()) {
        if (!in.take("Rank(s)") && !in.take("Rank")) in.fail_expecting("'Rank(s)' or 'END DATA'", in.rest());
        const NumberList ranks = in.list("a rank", block.size - 1);
        in.expect(":");
        const RowId row = read_row(in, allow_short, list_size(ranks), block);
        for (const Range& range : ranks) {
            for (std::uint64_t rank = range.first; rank <= range.last; ++rank) {
                if (std::exchange(rows_[rank], row) != no_id) in.fail(fmt::format("rank {} has a second row", rank));
            }
        }
    }
    in.expect_end();
    if (const auto missing = std::ranges::find(rows_, no_id); missing != rows_.end()) {
        in.place().fail(fmt::format("the block has no row for rank {}", missing - rows_.begin()));
    }
    block.matrix = intern_rows();
}

bool CountReader::read_compact(TextFile& in, const TakeBlock& take) {
    do {
        CountBlock block;
        if (in.take("# Raw counters")) {
            in.expect_end();
            in.require_line();
        }
        block.size = read_rank_count(in, "Number of ranks");
        in.require_line();
        block.type_size = read_type_size(in, "Datatype size");
        // The numbers on this line are no bound on the calls, so only its first word is of use.
        if (in.take("Allgatherv calls")) return false;
        const Collective collective = in.take("Alltoall calls") ? Collective::alltoall : Collective::alltoallv;
        if (collective == Collective::alltoallv) in.expect("Alltoallv calls");
        in.require_line();
        block.place = in.place();
        const NumberList calls = read_counted_calls(in);
        in.require_line();
        in.expect("BEGINNING DATA");
        in.expect_end();
        read_shared_rows(in, collective == Collective::alltoall, block);
        take(collective, calls, block);
    } while (in.next_line());
    return true;
}

void CountReader::read_call(TextFile& in, const TakeSide& take) {
    const std::uint64_t send_type_size = read_type_size(in, "Send datatype size");
    const std::uint64_t receive_type_size = read_type_size(in, "Recv datatype size");
    const std::uint32_t size = read_rank_count(in, "Comm size");
    const Place place = in.place();
    std::optional<bool> has_short_rows;  // The first row decides.
    for (const bool is_sent : {true, false}) {
        CountBlock block{place, size, is_sent ? send_type_size : receive_type_size};
        in.require_line();
        in.expect(is_sent ? "Send counts" : "Recv counts");
        in.expect_end();
        for (rows_.clear(); rows_.size() < size; has_short_rows = block.has_short_rows) {
            in.require_line();
            rows_.push_back(read_row(in, has_short_rows.value_or(true), 1, block));
        }
        block.matrix = intern_rows();
        take(is_sent, block);
    }
    if (in.next_line()) in.fail_expecting("the end of the file", in.rest());
}

}  // namespace a2ascope::importing
