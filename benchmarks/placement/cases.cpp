#include "cases.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace a2ascope {
namespace {

using Grid = std::vector<std::uint32_t>;
using Cells = std::vector<Cell>;

/// Writes a profile in which the generators' rank i is `rank_of_[i]`.
class Job {
public:
    Job(std::uint32_t size, bool is_shuffled, std::uint32_t seed = 1) : random_(seed), rank_of_(size) {
        profile.run.rank_count = size;
        std::iota(rank_of_.begin(), rank_of_.end(), 0);
        world_ = rank_of_;
        for (std::uint32_t left = size; is_shuffled && left > 1; --left) {
            std::swap(rank_of_[left - 1], rank_of_[below(left)]);
        }
    }

    std::uint32_t below(std::uint32_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    /// Above 0 and below 1.
    double fraction() { return (static_cast<double>(random_()) + 0.5) / 0x1p32; }

    /// A pattern of all ranks: `cells_of(sender)` lists its receivers.
    void add(const std::function<Cells(std::uint32_t)>& cells_of, std::uint64_t calls = 100) {
        std::vector<RowId> rows(rank_of_.size());
        for (std::uint32_t sender = 0; sender < rows.size(); ++sender) {
            Cells cells = cells_of(sender);
            for (Cell& cell : cells) cell.position = rank_of_[cell.position];
            rows[rank_of_[sender]] = profile.intern_row(row_of_cells(cells, builder_));
        }
        add_kind(world_, rows, calls);
    }

    /// A pattern of all ranks with a value for every pair.
    void add_dense(const std::function<std::uint64_t(std::uint32_t, std::uint32_t)>& bytes) {
        std::vector<RowId> rows;
        for (const Rank sender : world_) {
            builder_.clear();
            for (const Rank receiver : world_) builder_.append(bytes(sender, receiver));
            rows.push_back(profile.intern_row(builder_.finish()));
        }
        add_kind(world_, rows, 100);
    }

    /// An MPI_Alltoall on a communicator of these.
    void add_uniform(std::vector<std::uint32_t> members, std::uint64_t bytes) {
        for (std::uint32_t& member : members) member = rank_of_[member];
        std::ranges::sort(members);
        builder_.clear();
        builder_.append(bytes, static_cast<std::uint32_t>(members.size()));
        add_kind(members, std::vector<RowId>(members.size(), profile.intern_row(builder_.finish())), 100);
    }

    const std::vector<Rank>& world() const { return world_; }

    Profile profile;

private:
    void add_kind(const std::vector<Rank>& ranks, const std::vector<RowId>& rows, std::uint64_t calls) {
        if (profile.groups.empty() || profile.groups.back().ranks != ranks) profile.groups.push_back({ranks});
        profile.kinds.push_back({.operation = {Collective::alltoallv},
                                 .group = static_cast<std::uint32_t>(profile.groups.size() - 1),
                                 .pattern = profile.intern_matrix(profile.intern_rank_set(ranks), rows)});
        profile.kind_totals.push_back({.calls = calls});
    }

    std::mt19937 random_;
    std::vector<Rank> rank_of_;
    std::vector<Rank> world_;
    RowBuilder builder_;
};

/// As near to a cube as the size allows.
Grid grid_of(std::uint32_t size, std::uint32_t axes) {
    Grid grid;
    for (; axes > 0; --axes) {
        auto side = static_cast<std::uint32_t>(std::pow(size, 1.0 / axes) + 1e-6);
        while (size % side != 0) --side;
        grid.push_back(side);
        size /= side;
    }
    return grid;
}

/// The ranks that differ from `rank` only along one axis, itself included.
std::vector<std::uint32_t> line_through(const Grid& grid, std::size_t axis, std::uint32_t rank) {
    std::uint32_t stride = 1;
    for (std::size_t faster = 0; faster < axis; ++faster) stride *= grid[faster];
    std::vector<std::uint32_t> line;
    const std::uint32_t first = rank - rank / stride % grid[axis] * stride;
    line.reserve(grid[axis]);
    for (std::uint32_t index = 0; index < grid[axis]; ++index) line.push_back(first + index * stride);
    return line;
}

/// To the next rank each way along each axis, without wrapping round.
Cells halo(const Grid& grid, std::uint32_t rank, std::uint64_t bytes) {
    Cells cells;
    std::uint32_t stride = 1;
    for (const std::uint32_t length : grid) {
        if (rank / stride % length > 0) cells.push_back({rank - stride, bytes});
        if (rank / stride % length + 1 < length) cells.push_back({rank + stride, bytes});
        stride *= length;
    }
    return cells;
}

Profile stencil(std::uint32_t size, std::uint32_t axes, bool is_shuffled) {
    Job job(size, is_shuffled);
    const Grid grid = grid_of(size, axes);
    job.add([&](std::uint32_t rank) { return halo(grid, rank, 8192); });
    return std::move(job.profile);
}

/// A transpose along each axis, the last with the most data, as MPI_Alltoallv of all ranks.
Profile pencils(std::uint32_t size, bool is_shuffled) {
    Job job(size, is_shuffled);
    const Grid grid = grid_of(size, 2);
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        job.add([&](std::uint32_t rank) {
            Cells cells;
            for (const std::uint32_t other : line_through(grid, axis, rank))
                cells.push_back({other, 4096 * (axis + 1)});
            return cells;
        });
    }
    return std::move(job.profile);
}

/// The same with a communicator for each line.
Profile pencil_communicators(std::uint32_t size, std::uint32_t axes) {
    Job job(size, true);
    const Grid grid = grid_of(size, axes);
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
        for (const Rank rank : job.world()) {
            const std::vector<std::uint32_t> line = line_through(grid, axis, rank);
            if (line.front() == rank) job.add_uniform(line, 4096 * (axis + 1));
        }
    }
    return std::move(job.profile);
}

/// Each rank has eight partners, and the first eighth of the ranks send ten times as much as the others.
Profile skewed(std::uint32_t size) {
    Job job(size, false);
    job.add([&](std::uint32_t rank) {
        Cells cells;
        while (cells.size() < 8) cells.push_back({job.below(size), rank < size / 8 ? 10'000U : 1'000U});
        return cells;
    });
    return std::move(job.profile);
}

/// A few ranks have very many partners, and a few messages are very large.
Profile power_law(std::uint32_t size) {
    Job job(size, true);
    job.add([&](std::uint32_t) {
        Cells cells;
        while (cells.size() < 8) {
            const auto partner = static_cast<std::uint32_t>(size * std::pow(job.fraction(), 1.5));
            cells.push_back({partner, static_cast<std::uint64_t>(1000 / std::sqrt(job.fraction()))});
        }
        return cells;
    });
    return std::move(job.profile);
}

/// Every pair has its own size, which is larger between ranks of one colour, and from some senders.
Profile dense_irregular(std::uint32_t size) {
    Job job(size, false);
    std::vector<std::uint32_t> colours;
    while (colours.size() < size) colours.push_back(job.below(size / 16 + 1));
    job.add_dense([&](std::uint32_t sender, std::uint32_t receiver) {
        const std::uint64_t scale = colours[sender] == colours[receiver] ? size / 16 + 1 : 1;
        return scale * (1 + job.below(sender < size / 4 ? 60 : 30));
    });
    return std::move(job.profile);
}

Profile uniform(std::uint32_t size) {
    Job job(size, false);
    job.add_uniform(job.world(), 4096);
    return std::move(job.profile);
}

/// A halo whose sizes differ in every call, as when particles move: four million rows in all.
Profile changing_halo(std::uint32_t size) {
    Job job(size, true);
    const Grid grid = grid_of(size, 2);
    const auto changed_halo = [&](std::uint32_t rank) {
        Cells cells = halo(grid, rank, 1000);
        for (Cell& cell : cells) cell.value += job.below(800);
        return cells;
    };
    for (std::uint32_t call = 0; call < 4'000'000 / size; ++call) {
        job.add(changed_halo, 1);
    }
    return std::move(job.profile);
}

}  // namespace

std::vector<Generator> generators() {
    return {{"stencil-2d", [](std::uint32_t size) { return stencil(size, 2, false); }},
            {"stencil-2d-shuffled", [](std::uint32_t size) { return stencil(size, 2, true); }},
            {"stencil-3d", [](std::uint32_t size) { return stencil(size, 3, false); }},
            {"stencil-3d-shuffled", [](std::uint32_t size) { return stencil(size, 3, true); }},
            {"pencils", [](std::uint32_t size) { return pencils(size, false); }},
            {"pencils-shuffled", [](std::uint32_t size) { return pencils(size, true); }},
            {"communicators-2d", [](std::uint32_t size) { return pencil_communicators(size, 2); }, true},
            {"communicators-3d", [](std::uint32_t size) { return pencil_communicators(size, 3); }, true},
            {"skewed", skewed},
            {"power-law", power_law},
            {"dense-irregular", dense_irregular},
            {"uniform", uniform},
            {"changing-halo", changing_halo}};
}

Profile random_profile(std::uint32_t ranks, std::uint32_t seed) {
    Job job(ranks, false, seed);
    for (std::uint32_t left = 1 + job.below(3); left > 0; --left) {
        const std::uint32_t sparseness = 1 + job.below(4);
        job.add_dense([&](std::uint32_t, std::uint32_t) { return job.below(sparseness) == 0 ? job.below(1000) : 0; });
    }
    return std::move(job.profile);
}

}  // namespace a2ascope
