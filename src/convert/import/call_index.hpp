#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "convert/import/text_file.hpp"

namespace a2ascope::importing {

/// Small enough that no sum of list sizes overflows.
inline constexpr std::uint64_t max_call_number = (std::uint64_t{1} << 36) - 1;

inline NumberList read_call_list(TextFile& in) {
    return in.list("a call number", max_call_number);
}

/// What one kind of file says about a lead's calls, by call number. It keeps ranges, since a short line can stand for
/// millions of calls. An `Item` has the `place` where its calls are listed.
template <class Item>
class CallIndex {
public:
    struct Entry {
        Range calls;
        const Item* item;
    };

    void add(const NumberList& calls, Item item) {
        items_.push_back(std::move(item));
        for (const Range& range : calls) entries_.push_back({range, &items_.back()});
    }

    /// Lets `find` see what was added. Throws `Error` if a call is listed twice.
    void sort() {
        if (std::exchange(sorted_, entries_.size()) == entries_.size()) return;
        if (!std::ranges::is_sorted(entries_, {}, first_call)) std::ranges::stable_sort(entries_, {}, first_call);
        for (std::size_t next = 1; next < entries_.size(); ++next) {
            if (entries_[next].calls.first > entries_[next - 1].calls.last) continue;
            entries_[next].item->place.fail(fmt::format("call {} is also listed at {}", entries_[next].calls.first,
                                                        entries_[next - 1].item->place.name()));
        }
    }

    const Item* find(std::uint64_t call) const {
        const std::span<const Entry> sorted(entries_.data(), sorted_);
        const auto after = std::ranges::upper_bound(sorted, call, {}, first_call);
        return after != sorted.begin() && call <= after[-1].calls.last ? after[-1].item : nullptr;
    }

    const std::deque<Item>& items() const { return items_; }
    const std::vector<Entry>& entries() const { return entries_; }
    bool empty() const { return entries_.empty(); }

private:
    static std::uint64_t first_call(const Entry& entry) { return entry.calls.first; }

    std::deque<Item> items_;
    std::vector<Entry> entries_;
    std::size_t sorted_ = 0;
};

}  // namespace a2ascope::importing
