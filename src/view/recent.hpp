#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>

namespace a2ascope {

/// Keeps the values that were last asked for.
template <class Key, class Value>
class Recent {
public:
    /// The latest `least_kept` stay even if they exceed the capacity.
    explicit Recent(std::size_t capacity, std::size_t least_kept = 1) : capacity_(capacity), least_kept_(least_kept) {}

    /// The result stays valid until the next call. `make()` gives a value that is not here, and `weigh(value)` the
    /// share of the capacity that it takes.
    template <class Make, class Weigh>
    const Value& get(const Key& key, Make&& make, Weigh&& weigh) {
        const auto found = std::ranges::find(entries_, key, &Entry::key);
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
            return found->value;
        }
        Entry& entry = entries_.emplace_front(Entry{key, make(), 0});
        used_ += entry.weight = weigh(entry.value);
        while (used_ > capacity_ && entries_.size() > least_kept_) {
            used_ -= entries_.back().weight;
            entries_.pop_back();
        }
        return entry.value;
    }
    template <class Make>
    const Value& get(const Key& key, Make&& make) {
        return get(key, std::forward<Make>(make), [](const Value&) { return std::size_t{1}; });
    }

private:
    struct Entry {
        Key key;
        Value value;
        std::size_t weight;
    };

    std::size_t capacity_;
    std::size_t least_kept_;
    std::size_t used_ = 0;
    std::list<Entry> entries_;
};

}  // namespace a2ascope
