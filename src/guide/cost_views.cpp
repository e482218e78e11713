#include "guide/cost_views.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analysis/amounts.hpp"
#include "analysis/shape.hpp"
#include "analysis/world_matrix.hpp"
#include "guide/sentences.hpp"
#include "schedule/pattern_cost.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t most_followed_equal_blocks = 1 << 16;
constexpr std::uint64_t largest_curve_block_bytes = 1 << 20;

std::vector<std::uint64_t> curve_block_sizes() {
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t bytes = 1; bytes <= largest_curve_block_bytes; bytes *= 2) sizes.push_back(bytes);
    return sizes;
}

/// The name of the curve or column that an algorithm is in.
std::string series_of(Algorithm algorithm) {
    return algorithm.radix > 2 ? "radix" : algorithm.name();
}

std::string winners_sentence(std::span<const Algorithm> winners, std::span<const std::uint64_t> sizes) {
    std::string sentence;
    for (std::size_t index = 0; index < winners.size(); ++index) {
        const std::string series = series_of(winners[index]);
        const bool is_last = index + 1 == winners.size();
        if (!is_last && series_of(winners[index + 1]) == series) continue;
        const std::string name = series == "radix" ? "a radix above 2" : series == "bruck" ? "Bruck" : series;
        if (sentence.empty() && is_last) return fmt::format("{} is fastest at every size", name);
        sentence += sentence.empty() ? fmt::format("{} is fastest", name) : fmt::format(", then {}", name);
        if (!is_last) sentence += fmt::format(" up to {}", format_bytes(sizes[index]));
    }
    return sentence;
}

void write_curves(JsonWriter& json, std::uint32_t ranks, const Contest& contest, const Machine& machine) {
    const std::vector<std::uint64_t> sizes = curve_block_sizes();
    std::vector<std::vector<Entrant>> by_size;
    std::vector<Algorithm> winners;
    for (const std::uint64_t bytes : sizes) {
        by_size.push_back(contest.predict(machine, static_cast<double>(bytes)));
        winners.push_back(winner_of(by_size.back()).algorithm);
    }
    json.member("ranks", ranks);
    json.member("sentence", fmt::format("On {}, {}.", format_count(ranks, "rank"), winners_sentence(winners, sizes)));
    json.key("winners").array([&] {
        for (const Algorithm winner : winners) json.value(series_of(winner));
    });
    json.key("best_radix").array([&] {
        for (const std::vector<Entrant>& entrants : by_size) {
            for (const Entrant& entrant : entrants) {
                if (entrant.algorithm.radix > 2) json.value(entrant.algorithm.radix);
            }
        }
    });
    json.key("times_ns").object([&] {
        for (std::size_t index = 0; index < by_size[0].size(); ++index) {
            json.key(series_of(by_size[0][index].algorithm)).array([&] {
                for (const std::vector<Entrant>& entrants : by_size)
                    json.value(rounded_ns(entrants[index].time.total_ns()));
            });
        }
    });
}

/// Fewer than `radices_to_try`, since each takes a pass over the blocks: those that give 2, 3, 4 and 6 digits.
std::vector<std::uint32_t> radices_for_pattern(std::uint32_t ranks) {
    std::vector<std::uint32_t> radices;
    for (const double digits : {6, 4, 3, 2}) {
        radices.push_back(static_cast<std::uint32_t>(std::ceil(std::pow(ranks, 1 / digits) - 1e-9)));
    }
    radices.erase(std::unique(radices.begin(), radices.end()), radices.end());
    return radices;
}

Sizes sizes_of(const Pattern& pattern) {
    OperationSet others = pattern.operations;
    for (const Form form : {Form::blocking, Form::nonblocking, Form::persistent}) {
        others.reset(Operation{Collective::alltoall, form}.index());
    }
    return others.none() ? Sizes::known_to_all : Sizes::sent_ahead;
}

/// Very many equal blocks are priced by formula, as if the ranks filled nodes in order.
bool takes_formula(const MatrixStatistics& statistics) {
    return statistics.remote.count > most_followed_equal_blocks && statistics.shape() == Shape::uniform;
}

}  // namespace

std::vector<std::uint32_t> modelled_ranks() {
    std::vector<std::uint32_t> all;
    for (std::uint32_t ranks = 2; ranks <= max_modelled_ranks; ranks *= 2) all.push_back(ranks);
    return all;
}

void write_radices_view(JsonWriter& json, std::uint32_t ranks) {
    json.member("ranks", ranks);
    json.key("radices").objects(radices_to_try(ranks), [&](std::uint32_t radix) {
        const Schedule schedule(Algorithm::with_radix(radix), ranks);
        json.member("radix", radix);
        json.member("rounds", schedule.rounds());
        json.member("steps", schedule.steps());
        json.member("blocks_per_rank", schedule.blocks_per_rank());
    });
}

CostCurves::CostCurves(std::uint32_t ranks_per_node, Sizes sizes) {
    for (const std::uint32_t ranks : modelled_ranks()) {
        by_ranks_.emplace_back(ranks, Contest::of_uniform_blocks({ranks, ranks_per_node}, sizes));
    }
}

void CostCurves::write(JsonWriter& json, const Machine& machine) const {
    json.key("block_bytes").values(curve_block_sizes());
    json.key("by_ranks").objects(by_ranks_, [&](const auto& entry) {
        write_curves(json, entry.first, entry.second, machine);
    });
}

std::uint64_t PatternForecast::blocks_to_follow(const Profile& profile, const Pattern& pattern) {
    const MatrixStatistics statistics = matrix_statistics(profile, pattern.matrix);
    const bool is_followed = !takes_formula(statistics) && statistics.remote.count <= max_pattern_blocks;
    return statistics.ranks + (is_followed ? statistics.remote.count : 0);
}

PatternForecast::PatternForecast(const Summary& summary, const Pattern& pattern) : pattern_(pattern) {
    const Matrix matrix = summary.profile.matrix(pattern.matrix);
    std::vector<std::uint32_t> nodes;
    for (const Rank rank : matrix.ranks) {
        const std::uint32_t host = summary.host_map.host_of_rank[rank];
        nodes.push_back(host != no_id ? host : max_ranks + rank);
    }
    layout_ = layout_of(nodes);
    const MatrixStatistics statistics = matrix_statistics(summary.profile, pattern.matrix);
    shape_ = shape_name(statistics.shape());
    if (takes_formula(statistics)) {
        scale_ = static_cast<double>(statistics.remote.max_bytes);
        contest_ = Contest::of_uniform_blocks(layout_, sizes_of(pattern));
    } else if (statistics.remote.count <= max_pattern_blocks) {
        const std::vector<Row> rows = rows_of_matrix(summary.profile, pattern.matrix);
        const PatternCost cost(rows, nodes);
        contest_.emplace(layout_, radices_for_pattern(layout_.ranks),
                         statistics.remote.count < statistics.remote_pairs(),
                         [&](Algorithm algorithm) { return cost.workload(algorithm, sizes_of(pattern)); });
    }
}

void PatternForecast::write(JsonWriter& json, const Machine& machine) const {
    json.member("id", pattern_.number);
    json.member("calls", pattern_.usage.calls);
    json.member("bytes_per_call", pattern_.bytes_per_call);
    json.member("ranks", layout_.ranks);
    json.member("shape", shape_);
    const std::vector<Entrant> entrants = contest_ ? contest_->predict(machine, scale_) : std::vector<Entrant>();
    json.key("entrants").objects(entrants, [&](const Entrant& entrant) {
        write_entrant(json, entrant);
        json.member("series", series_of(entrant.algorithm));
        json.member("title", algorithm_title(entrant.algorithm));
        json.member("wins", &entrant == &winner_of(entrants));
    });
    json.member_if(!contest_, "failure",
                   fmt::format("Pattern {} has more than {} uneven blocks, which is too many to follow.",
                               pattern_.number, format_count(max_pattern_blocks)));
}

}  // namespace a2ascope
