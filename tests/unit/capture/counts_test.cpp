#include "capture/counts.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <set>

#include "capture/signature_slots.hpp"

namespace a2ascope {
namespace {

TEST(Counts, BecomeTheRowOfTheirBytes) {
    EXPECT_TRUE(rc::check([] {
        const auto run =
            rc::gen::pair(rc::gen::element(-1, 0, 0, 1, 7, 2000, INT32_MAX), rc::gen::element(1, 1, 2, 17, 70, 600));
        const auto type_size = *rc::gen::element<std::uint64_t>(0U, 1U, 8U, 1U << 20);
        std::vector<int> counts;
        RowBuilder expected;
        for (const auto& [count, length] : *rc::gen::container<std::vector<std::pair<int, int>>>(run)) {
            counts.insert(counts.end(), static_cast<std::size_t>(length), count);
            expected.append(static_cast<std::uint64_t>(std::max(count, 0)) * type_size, static_cast<unsigned>(length));
        }
        const std::string row(expected.finish());
        std::string room(max_row_bytes(counts.size()), ' ');
        RC_ASSERT(std::string(room.data(), put_row<int>(room.data(), counts, type_size)) == row);
        const std::vector<long> large(counts.begin(), counts.end());
        RC_ASSERT(std::string(room.data(), put_row<long>(room.data(), large, type_size)) == row);
    }));
}

TEST(Counts, ThatDifferAnywhereHashDifferently) {
    for (const std::size_t peers : {1U, 2U, 3U, 4U, 5U, 33U, 60U, 61U, 160U, 1283U}) {
        std::vector<int> counts(peers, 4);
        std::set<std::uint64_t> hashes{hash_counts(counts.data(), peers * sizeof(int))};
        for (int& count : counts) {
            for (count = 0; count < 4; ++count) hashes.insert(hash_counts(counts.data(), peers * sizeof(int)));
        }
        EXPECT_EQ(hashes.size(), 4 * peers + 1) << peers;
    }
}

TEST(SignatureSlots, NeverCallASlotKnownThatHoldsAnotherSignature) {
    SignatureSlots slots;
    std::array<std::uint64_t, signature_slots> defined{};
    std::size_t definitions = 0;
    for (std::uint64_t call = 0; call < 20'000; ++call) {
        const std::uint64_t hash = mix_well(call < 10'000 ? call % 50 : call % 1000, 1);
        const auto [slot, is_new] = slots.find_or_add(hash);
        if (is_new) defined[slot] = hash;
        definitions += is_new && call < 10'000 ? 1 : 0;
        ASSERT_EQ(defined[slot], hash);
    }
    EXPECT_EQ(definitions, 50U);
}

}  // namespace
}  // namespace a2ascope
