#include "capture/stack_cache.hpp"

#include <alloca.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

namespace a2ascope {
namespace {

/// Calls down a path of functions that have equal frames, so that only the return addresses tell two paths apart.
struct Walker {
    std::map<std::vector<std::uintptr_t>, std::uint64_t> stacks;
    std::size_t unwinds = 0;
    StackCache cache{[this](std::span<const std::uintptr_t> addresses, const ScriptStack* /*script*/) {
        ++unwinds;
        return stacks.try_emplace({addresses.begin(), addresses.end()}, stacks.size()).first->second;
    }};

    [[gnu::noinline]] std::uint64_t arrive() { return cache.identify(current_caller()); }

    template <int>
    [[gnu::noinline]] std::uint64_t step(unsigned path, std::size_t padding) {
        *static_cast<volatile char*>(alloca(padding + 1)) = 0;
        if (path == 1) return arrive();
        return (path & 1) != 0 ? step<1>(path / 2, padding) : step<0>(path / 2, padding);
    }
};

void expect_one_identity_for_each_path(Walker& walker, std::size_t paddings) {
    std::mt19937 random(1);
    std::map<unsigned, std::uint64_t> identities;
    for (int call = 0; call < 20'000; ++call) {
        const auto path = static_cast<unsigned>(1 + random() % 255);
        const std::uint64_t identity = walker.step<0>(path, 16 * (random() % paddings));
        ASSERT_EQ(identities.try_emplace(path, identity).first->second, identity) << path;
    }
    EXPECT_EQ(identities.size(), 255U);
    EXPECT_EQ(walker.stacks.size(), 255U);
}

TEST(StackCache, UnwindsEachStackOnce) {
    Walker walker;
    expect_one_identity_for_each_path(walker, 1);
    EXPECT_EQ(walker.unwinds, 255U);
}

TEST(StackCache, IsRightWhenFramesChangeTheirSize) {
    Walker walker;
    expect_one_identity_for_each_path(walker, 40);
}

}  // namespace
}  // namespace a2ascope
