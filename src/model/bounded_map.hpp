#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace a2ascope {

/// A cache from well-mixed 64-bit hashes to ids. It forgets everything when it holds `limit` entries, so its memory is
/// bounded and, unlike in a direct-mapped cache, two hot entries never push each other out.
class BoundedMap {
public:
    static constexpr std::uint32_t missing = UINT32_MAX;

    explicit BoundedMap(std::size_t limit) : limit_(limit) {}

    std::uint32_t find(std::uint64_t hash) const { return entries_[locate(hash)].id; }

    void set(std::uint64_t hash, std::uint32_t id) {
        std::size_t index = locate(hash);
        if (entries_[index].id == missing) {
            if (size_ == limit_ || 2 * size_ == entries_.size()) {
                size_ == limit_ ? clear() : grow();
                index = locate(hash);
            }
            ++size_;
        }
        entries_[index] = {hash, id};
    }

    void clear() {
        std::fill(entries_.begin(), entries_.end(), Entry{});
        size_ = 0;
    }

private:
    struct Entry {
        std::uint64_t hash = 0;
        std::uint32_t id = missing;
    };

    std::size_t locate(std::uint64_t hash) const {
        std::size_t index = hash & mask_;
        while (entries_[index].hash != hash && entries_[index].id != missing) index = (index + 1) & mask_;
        return index;
    }

    void grow() {
        std::vector<Entry> old(2 * entries_.size());
        old.swap(entries_);
        mask_ = entries_.size() - 1;
        for (const Entry& entry : old) {
            if (entry.id != missing) entries_[locate(entry.hash)] = entry;
        }
    }

    std::size_t limit_;
    std::size_t size_ = 0;
    std::size_t mask_ = 63;
    std::vector<Entry> entries_ = std::vector<Entry>(mask_ + 1);
};

}  // namespace a2ascope
