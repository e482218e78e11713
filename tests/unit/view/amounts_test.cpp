#include "analysis/amounts.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

namespace a2ascope {
namespace {

// web/tests/format.spec.js holds the page to the same table.
TEST(Amounts, ReadAsInThePage) {
    std::ifstream file(A2ASCOPE_AMOUNTS);
    const nlohmann::json table = nlohmann::json::parse(file);
    for (const nlohmann::json& row : table.at("bytes")) EXPECT_EQ(format_bytes(row[0]), row[1].get<std::string>());
    for (const nlohmann::json& row : table.at("times")) EXPECT_EQ(format_time(row[0]), row[1].get<std::string>());
}

}  // namespace
}  // namespace a2ascope
