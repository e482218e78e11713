#include <gtest/gtest.h>

#include <random>
#include <set>

#include "check/buffers.hpp"
#include "simulated_ranks.hpp"

namespace a2ascope::check {
namespace {

/// A block, and a letter for each of its elements.
struct Spelled {
    Repeated block;
    std::string letters;
};

Spelled random_block(std::mt19937& random, int depth) {
    Spelled one;
    if (depth == 0 || random() % 4 == 0) {
        one.letters = random() % 4 == 0 ? 'b' : 'a';
        one.block.type = TypeSignature::basic(one.letters, 4);
    } else {
        std::vector<Repeated> parts;
        for (auto count = random() % 3 + 1; count > 0; --count) {
            const Spelled part = random_block(random, depth - 1);
            parts.push_back(part.block);
            one.letters += part.letters;
        }
        one.block.type = TypeSignature::of(parts);
    }
    Spelled all{{one.block.type, random() % 4}, {}};
    for (std::uint64_t copy = 0; copy < all.block.count; ++copy) all.letters += one.letters;
    return all;
}

TEST(TypeSignature, MatchesLikeTheFlattenedSequence) {
    std::mt19937 random(1);
    int equal_pairs = 0;
    for (int trial = 0; trial < 20000; ++trial) {
        const auto [one, one_letters] = random_block(random, 1 + trial % 3);
        const auto [sent, letters] = random_block(random, 2);
        ByteWriter out;
        encode(sent, out);
        ByteReader in(out.view());
        const Repeated other = decode_repeated(in);

        ASSERT_EQ(one.count * one.type->weight() == other.count * other.type->weight(), one_letters == letters);
        const auto [left, right] = std::ranges::mismatch(one_letters, letters);
        const std::optional<std::uint64_t> found = first_difference(one, other);
        ASSERT_EQ(found.has_value(), left != one_letters.end() && right != letters.end());
        if (found) {
            ASSERT_EQ(*found, static_cast<std::uint64_t>(left - one_letters.begin()));
            ASSERT_EQ(other.type->name_at(*found), std::string(1, *right));
        }
        equal_pairs += one_letters == letters && letters.size() > 1 ? 1 : 0;
    }
    EXPECT_GT(equal_pairs, 100);
}

TEST(TypeSignature, FindsAndDescribesADifferenceAfterATrillionElements) {
    const SignaturePointer integer = TypeSignature::basic("MPI_INT", 4);
    const Repeated mixed{TypeSignature::of({{integer, 1'000'000'000'000}, {TypeSignature::basic("MPI_FLOAT", 4), 1}}),
                         2};
    EXPECT_EQ(first_difference(mixed, {integer, 3'000'000'000'000}), 1'000'000'000'000U);
    EXPECT_EQ(describe(mixed), "2 × {1000000000000 × MPI_INT, MPI_FLOAT}");
}

TEST(Buffers, OverlapExactlyWhenAByteIsUsedTwice) {
    std::mt19937 random(1);
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    std::map<std::optional<FindingKind>, int> outcomes;
    for (int trial = 0; trial < 5000; ++trial) {
        const std::array bytes{below(3), 2 + below(6)};
        Layout layout;
        for (const int byte : bytes) layout.add({byte, byte + 1});
        const Datatype type(TypeSignature::basic("two", 2), layout, {bytes[0], bytes[1] + 1}, below(12) - 3);

        std::array<std::array<int, 3>, 4> arrays{};
        std::array<Buffer, 2> buffers;
        std::array<std::multiset<std::int64_t>, 2> used;
        for (std::size_t side = 0; side < 2; ++side) {
            auto& counts = arrays[2 * side] = {below(3), below(3), below(2)};
            auto& places = arrays[2 * side + 1] = {below(12) - 6, below(12) - 6, below(12) - 6};
            buffers[side] = {
                3, {{counts.data(), sizeof(int)}, &type}, (1 << 20) + below(40), {places.data(), sizeof(int)}};
            for (std::size_t block = 0; block < 3; ++block) {
                for (int element = 0; element < counts[block]; ++element) {
                    for (const int byte : bytes)
                        used[side].insert(buffers[side].address + (places[block] + element) * type.extent + byte);
                }
            }
        }
        const bool overlaps = std::ranges::adjacent_find(used[1]) != used[1].end();
        const bool aliases = std::ranges::any_of(used[0], [&](std::int64_t byte) { return used[1].contains(byte); });
        for (int again = 0; again < 2; ++again) {
            const std::optional<Fault> fault = check_buffers(buffers[0], buffers[1]);
            ASSERT_EQ(fault.has_value(), overlaps || aliases) << trial;
            ASSERT_TRUE(!fault || (fault->kind == FindingKind::aliased_buffers ? aliases : overlaps));
            ++outcomes[fault ? std::optional(fault->kind) : std::nullopt];
        }
    }
    EXPECT_EQ(outcomes.size(), 3U);
}

}  // namespace
}  // namespace a2ascope::check
