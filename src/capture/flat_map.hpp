#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "model/hash.hpp"

namespace a2ascope {

/// A map for entries that come and go within microseconds, as requests do. It allocates only to grow.
template <class Value>
class FlatMap {
public:
    std::size_t size() const { return size_; }

    /// Returns the value that the key had before, if any.
    std::optional<Value> put(std::uintptr_t key, const Value& value) {
        if (2 * size_ >= entries_.size()) [[unlikely]]
            grow();
        Entry& entry = entries_[locate(key)];
        entry.key = key;
        if (!entry.value) ++size_;
        return std::exchange(entry.value, value);
    }

    /// Valid until the map changes.
    Value* find(std::uintptr_t key) {
        std::optional<Value>& value = entries_[locate(key)].value;
        return value ? &*value : nullptr;
    }

    std::optional<Value> take(std::uintptr_t key) {
        std::size_t hole = locate(key);
        const std::optional<Value> value = entries_[hole].value;
        if (!value) return value;
        // Later entries move back over the hole, unless that would put them before their home.
        for (std::size_t next = (hole + 1) & mask_; entries_[next].value; next = (next + 1) & mask_) {
            if (((next - home(entries_[next].key)) & mask_) < ((next - hole) & mask_)) continue;
            entries_[std::exchange(hole, next)] = entries_[next];
        }
        entries_[hole].value.reset();
        --size_;
        return value;
    }

    template <class Visit>
    void for_each(Visit&& visit) const {
        for (const Entry& entry : entries_) {
            if (entry.value) visit(*entry.value);
        }
    }

private:
    struct Entry {
        std::uintptr_t key = 0;
        std::optional<Value> value;
    };

    std::size_t home(std::uintptr_t key) const { return spread(key) & mask_; }

    std::size_t locate(std::uintptr_t key) const {
        std::size_t index = home(key);
        while (entries_[index].value && entries_[index].key != key) index = (index + 1) & mask_;
        return index;
    }

    [[gnu::noinline]] void grow() {
        const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
        mask_ = entries_.size() - 1;
        for (const Entry& entry : old) {
            if (entry.value) entries_[locate(entry.key)] = entry;
        }
    }

    std::size_t mask_ = 31;
    std::size_t size_ = 0;
    std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
};

}  // namespace a2ascope
