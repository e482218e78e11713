#include "analysis/run_adder.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace a2ascope {
namespace {

TEST(RunAdder, AgreesWithADenseSumEachTimeThatItIsUsed) {
    for (const std::uint32_t size : {1U, 63U, 64U, 4095U, 4096U, 9000U}) {
        std::mt19937_64 random(size);
        RunAdder adder(size);
        for (const int runs : {300, 0, 1, 5}) {
            std::vector<std::uint64_t> expected(size);
            for (int count = 0; count < runs; ++count) {
                const auto begin = static_cast<std::uint32_t>(random() % size);
                const auto length = static_cast<std::uint32_t>(1 + random() % (count % 2 == 0 ? size : 2));
                const a2ascope::Run run{begin, std::min(begin + length, size), random() % 1000};
                adder.add(run);
                for (std::uint32_t at = run.begin; at < run.end; ++at) expected[at] += run.value;
            }
            EXPECT_EQ(expand_row(adder.take(), size), expected) << runs << " runs in " << size;
        }
    }
}

}  // namespace
}  // namespace a2ascope
