#include "capture/flat_map.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace a2ascope {
namespace {

TEST(FlatMap, BehavesAsAMap) {
    std::mt19937 random(1);
    for (const unsigned keys : {3U, 30U, 3000U}) {
        FlatMap<int> map;
        std::map<std::uintptr_t, int> reference;
        for (int step = 0; step < 30'000; ++step) {
            const std::uintptr_t key = 64 * (random() % keys);
            const auto before = reference.extract(key);
            const bool puts = random() % 2 == 0;
            if (puts) reference[key] = step;
            ASSERT_EQ(puts ? map.put(key, step) : map.take(key),
                      before ? std::optional(before.mapped()) : std::nullopt);
            ASSERT_EQ(map.size(), reference.size());
        }
    }
}

}  // namespace
}  // namespace a2ascope
