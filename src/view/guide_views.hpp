#pragma once

#include <mutex>
#include <optional>

#include "guide/cost_views.hpp"
#include "guide/offer.hpp"
#include "view/query.hpp"
#include "view/recent.hpp"

namespace a2ascope {

/// The views of the Algorithms tab. Any thread may ask for them.
class GuideViews {
public:
    /// `summary` is null without a profile, and must outlive it otherwise.
    explicit GuideViews(const Summary* summary, const Machine& machine = {}) : summary_(summary), machine_(machine) {}

    static bool has(const Query& query);
    void write(JsonWriter& json, const Query& query);
    /// For a page that has no profile, whose view `run` is empty.
    std::string answer(const Query& query);

    /// All that the controls of an offline page can ask for. The last is the offer itself, so that a page which has
    /// that has everything.
    std::vector<Query> offline_queries() const;

private:
    Offer offer(bool is_offline) const;
    std::uint64_t offline_forecasts() const;

    const Summary* summary_;
    Machine machine_;
    Recent<std::pair<std::uint32_t, Sizes>, CostCurves> curves_{4};
    Recent<std::uint32_t, PatternForecast> forecasts_{20};
    mutable std::optional<std::uint64_t> offline_forecasts_;
    mutable std::mutex offer_mutex_;
    std::mutex curves_mutex_;
    std::mutex forecasts_mutex_;
};

}  // namespace a2ascope
