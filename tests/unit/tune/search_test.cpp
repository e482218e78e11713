#include "tune/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tune/plan.hpp"
#include "tune/report.hpp"
#include "tune/settings.hpp"

namespace a2ascope::tune {
namespace {

/// In nanoseconds, without noise.
using TimeModel = std::function<double(const std::string& name, const Point& point)>;

/// A machine whose clock moves only with the calls.
class SimulatedSampler final : public Sampler {
public:
    SimulatedSampler(TimeModel model, double noise, unsigned seed)
        : model_(std::move(model)), noise_(0, noise), random_(seed) {}

    double elapsed_s() const override { return elapsed_s_; }
    bool is_stopped() const override { return false; }
    void use_table(const exchange::Table& /*table*/) override { is_checking = true; }

    std::vector<std::vector<std::uint64_t>> sample(const Visit& visit) override {
        std::vector<std::vector<std::uint64_t>> times_ns(visit.contenders.size());
        for (std::size_t turn = 0; turn < visit.rounds * times_ns.size() && elapsed_s_ < visit.until_s; ++turn) {
            const double time_ns = model_(visit.contenders[turn % times_ns.size()].name, visit.point) * noise_(random_);
            elapsed_s_ += 1e-9 * time_ns * static_cast<double>(visit.batch_calls) + 2e-4;
            times_ns[turn % times_ns.size()].push_back(static_cast<std::uint64_t>(time_ns));
        }
        return times_ns;
    }

    bool is_checking = false;

private:
    TimeModel model_;
    std::lognormal_distribution<double> noise_;
    std::mt19937 random_;
    double elapsed_s_ = 0;
};

Series series_of(Method method) {
    Series series =
        series_of_counts({8}, map_hosts(std::vector<std::string>(8, "host")))[method == Method::alltoall ? 0 : 1];
    series.contenders = {{"default"}, {"pairwise", 2}, {"bruck", 3}};
    return series;
}

Series searched(Series series, Sampler& sampler, double budget_s = 5) {
    std::vector<Series> all_series{std::move(series)};
    search(all_series, sampler, budget_s, [](double) {});
    return all_series.front();
}

std::string chosen_at(const Series& series, std::uint64_t block_bytes, Contest contest = by_library) {
    for (const Band& band : series.bands[contest]) {
        if (band.block_bytes.holds(block_bytes)) return series.contenders[band.contender].name;
    }
    return "none";
}

double usual_ns(const Point& point) {
    return 10'000 + static_cast<double>(point.block_bytes);
}

TEST(Search, ComesNearTheBestAtSizesThatItDidNotMeasure) {
    for (unsigned seed = 1; seed <= 8; ++seed) {
        const std::uint64_t step_bytes = 3000 + 2777 * seed;  // Where a protocol changes.
        const auto model = [&](const std::string& name, const Point& point) {
            const auto bytes = static_cast<double>(point.block_bytes);
            if (name == "bruck") return 4000 + 5.0 * (seed + 1) * bytes;
            return usual_ns(point) * (name == "default" ? 1 : point.block_bytes < step_bytes ? 1.6 : 0.6);
        };
        SimulatedSampler sampler(model, 0.05, seed);
        const Series series = searched(series_of(Method::alltoall), sampler);
        EXPECT_LE(sampler.elapsed_s(), 5);
        for (std::uint64_t bytes = 1; bytes < 1 << 20; bytes += 1 + bytes / 50) {
            const auto time_of = [&](const std::string& name) { return model(name, {bytes, "", 0, {}}); };
            const double time = time_of(chosen_at(series, bytes));
            EXPECT_LE(time, 1.06 * time_of("default")) << seed << ' ' << bytes;
            if (std::abs(static_cast<double>(bytes) / static_cast<double>(step_bytes) - 1) < 0.05) continue;
            EXPECT_LE(time, 1.1 * std::min({time_of("default"), time_of("bruck"), time_of("pairwise")}))
                << seed << ' ' << bytes;
        }
        EXPECT_EQ(chosen_at(series, 1 << 30), "default");
    }
}

TEST(Search, LeavesTheDefaultWhereAllAreAlike) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
        SimulatedSampler sampler([](const std::string&, const Point& point) { return usual_ns(point); }, 0.1, seed);
        EXPECT_EQ(searched(series_of(Method::alltoall), sampler).bands[by_library].size(), 1U) << seed;
    }
}

TEST(Search, KeepsItsBudgetOnASlowNetwork) {
    SimulatedSampler sampler([](const std::string&, const Point& point) { return 300 * usual_ns(point); }, 0.02, 1);
    const Series series = searched(series_of(Method::alltoall), sampler, 3);
    EXPECT_LE(sampler.elapsed_s(), 3);
    EXPECT_GE(series.curve().size(), 8U);
}

TEST(Search, WithdrawsAGainThatFreshSamplesDoNotShow) {
    SimulatedSampler* machine = nullptr;
    SimulatedSampler sampler(
        [&](const std::string& name, const Point& point) {
            const bool is_quick = name == "bruck" && (point.block_bytes < 100 || !machine->is_checking);
            return usual_ns(point) * (is_quick ? 0.5 : name == "default" ? 1 : 1.2);
        },
        0.01, 1);
    machine = &sampler;
    const Series series = searched(series_of(Method::alltoall), sampler);
    EXPECT_EQ(chosen_at(series, 64), "bruck");
    EXPECT_EQ(chosen_at(series, 65), "default");
    EXPECT_NEAR(gain_of({&series, 1}, by_library).mean, 2, 0.05);
}

TEST(Search, GivesAlltoallvOneAlgorithmThatHarmsNoPattern) {
    for (const double on_ring : {1.0, 1.3}) {
        const auto model = [&](const std::string& name, const Point& point) {
            return usual_ns(point) * (name != "pairwise" ? 1 : point.pattern == "ring" ? on_ring : 0.5);
        };
        SimulatedSampler sampler(model, 0.01, 1);
        const Series series = searched(series_of(Method::alltoallv), sampler);
        EXPECT_EQ(series.bands[by_library].size(), 1U);
        EXPECT_EQ(chosen_at(series, 1), on_ring > 1 ? "default" : "pairwise");
    }
}

TEST(Search, WeighsAProfilesPatternsByTheirTime) {
    for (const std::uint64_t small_calls : {10U, 1000U}) {
        Series series = series_of(Method::alltoallv);
        series.points = {{100, "profile", small_calls, {}}, {90'000, "profile", 10, {}}};
        const auto model = [](const std::string& name, const Point& point) {
            return usual_ns(point) * (name != "pairwise" ? 1 : point.block_bytes < 1000 ? 1.2 : 0.7);
        };
        SimulatedSampler sampler(model, 0.01, 1);
        EXPECT_EQ(chosen_at(searched(series, sampler), 1), small_calls == 10 ? "pairwise" : "default");
    }
}

TEST(Search, TablesAnOwnAlgorithmOnlyWhereItBeatsTheTunedLibrary) {
    Series series = series_of(Method::alltoall);
    series.contenders.push_back({.name = "shared", .own = Algorithm{Algorithm::Family::shared}});
    const auto model = [](const std::string& name, const Point& point) {
        if (name == "shared" || name == "auto") return 0.7 * usual_ns(point);
        return usual_ns(point) * (name == "bruck" && point.block_bytes > 500 ? 0.5 : 1);
    };
    SimulatedSampler sampler(model, 0.01, 1);
    series = searched(series, sampler);
    const exchange::Table table = own_table({&series, 1});
    ASSERT_EQ(table.size(), 2U);
    EXPECT_EQ(table[0].choice, Algorithm{Algorithm::Family::shared});
    EXPECT_NEAR(static_cast<double>(table[0].block_bytes.last), 500, 60);
    EXPECT_EQ(table[1].choice, std::nullopt);
    EXPECT_EQ(table[1].ranks, (exchange::Range{8, 8}));
}

}  // namespace
}  // namespace a2ascope::tune
