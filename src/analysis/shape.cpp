#include "analysis/shape.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace a2ascope {
namespace {

constexpr std::uint64_t many_per_few = 4;

}  // namespace

std::string_view shape_name(Shape shape) {
    constexpr std::array<std::string_view, static_cast<std::size_t>(Shape::irregular) + 1> names{
        "empty",       "local-only",  "uniform", "one-to-many",  "many-to-one", "pairwise",
        "few-to-many", "many-to-few", "sparse",  "near-uniform", "irregular"};
    return names[static_cast<std::size_t>(shape)];
}

void Messages::add(std::uint64_t size_bytes, std::uint64_t how_many) {
    if (how_many == 0) return;
    min_bytes = count == 0 ? size_bytes : std::min(min_bytes, size_bytes);
    max_bytes = std::max(max_bytes, size_bytes);
    count += how_many;
    bytes += size_bytes * how_many;
}

Shape MatrixStatistics::shape() const {
    if (all.count == 0) return Shape::empty;
    if (remote.count == 0) return Shape::local_only;
    const bool full = remote.count == remote_pairs();
    if (full && remote.min_bytes == remote.max_bytes) return Shape::uniform;
    if (senders == 1 && receivers > 1) return Shape::one_to_many;
    if (receivers == 1 && senders > 1) return Shape::many_to_one;
    // Two ranks that send to each other are all the pairs there are, and say nothing by being a pair.
    if (!full && remote.count == senders && remote.count == receivers) return Shape::pairwise;
    if (receivers >= many_per_few * senders) return Shape::few_to_many;
    if (senders >= many_per_few * receivers) return Shape::many_to_few;
    if (is_sparse()) return Shape::sparse;
    if (full && remote.max_bytes - remote.min_bytes <= remote.min_bytes / 2) return Shape::near_uniform;
    return Shape::irregular;
}

MatrixStatistics matrix_statistics(const Profile& profile, MatrixId id) {
    const std::span<const RowId> rows = profile.matrix(id).rows;
    MatrixStatistics statistics;
    statistics.ranks = rows.size();
    // Summed from the left, the number of other ranks that send to each position.
    std::vector<std::int64_t> sender_steps(rows.size() + 1);
    const auto add_senders = [&](std::uint32_t begin, std::uint32_t end, std::int64_t count) {
        sender_steps[begin] += count;
        sender_steps[end] -= count;
    };

    // Neighbours with the same row are taken as one band, which each run crosses in a rectangle.
    for (std::uint32_t top = 0, bottom = 0; top < rows.size(); top = bottom) {
        while (bottom < rows.size() && rows[bottom] == rows[top]) ++bottom;
        const std::uint32_t height = bottom - top;
        std::uint64_t width = 0;
        std::uint64_t on_diagonal = 0;
        for_each_run(profile.row(rows[top]), [&](Run run) {
            const std::uint32_t diagonal_begin = std::clamp(top, run.begin, run.end);
            const std::uint32_t diagonal_end = std::clamp(bottom, run.begin, run.end);
            const std::uint64_t cells = std::uint64_t{run.length()} * height;
            statistics.all.add(run.value, cells);
            statistics.remote.add(run.value, cells - (diagonal_end - diagonal_begin));
            add_senders(run.begin, run.end, height);
            add_senders(diagonal_begin, diagonal_end, -1);
            width += run.length();
            on_diagonal += diagonal_end - diagonal_begin;
        });
        if (width > 0) statistics.senders += width == 1 ? height - on_diagonal : height;
    }

    std::int64_t senders = 0;
    for (const std::int64_t step : sender_steps) {
        senders += step;
        if (senders > 0) ++statistics.receivers;
    }
    return statistics;
}

}  // namespace a2ascope
