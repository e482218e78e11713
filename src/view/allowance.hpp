#pragma once

#include <algorithm>
#include <cstdint>

#include "view/archive.hpp"
#include "view/views.hpp"

namespace a2ascope {

/// One topic's share of an offline page. It limits work as well as bytes, since views that compress to nothing still
/// take time to make.
class Allowance {
public:
    /// The archive may grow to `limit_bytes`.
    Allowance(Views& views, Archive& archive, std::uint64_t limit_bytes);

    /// Adds the view unless the archive has it or the allowance is spent. `work` is what it takes beyond writing it.
    void add(const Query& query, std::uint64_t work = 0);
    /// Calls `add_views()`, unless it was called under that name before and all that it added was kept.
    template <class AddViews>
    void once(const std::string& name, AddViews&& add_views) {
        if (is_spent_ || archive_.has(name)) return;
        add_views();
        if (!is_spent_) archive_.mark(name);
    }
    /// Counts work as that of writing so many bytes of JSON.
    void charge(std::uint64_t bytes) { work_left_ -= std::min(work_left_, bytes); }
    /// Ends one item of the topic. Returns whether there is room for another.
    bool end_item();
    /// Returns how many items were kept.
    std::uint64_t finish();

    bool is_spent() const { return is_spent_; }

private:
    void seal();

    Views& views_;
    Archive& archive_;
    std::uint64_t limit_bytes_;
    std::uint64_t work_left_;
    std::uint64_t ended_items_ = 0;
    std::uint64_t kept_items_ = 0;
    bool is_spent_ = false;
};

}  // namespace a2ascope
