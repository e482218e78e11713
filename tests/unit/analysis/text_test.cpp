#include "analysis/text.hpp"

#include <gtest/gtest.h>

namespace a2ascope {
namespace {

TEST(Printable, KeepsUtf8AndDisarmsControls) {
    EXPECT_EQ(printable("nœud 計算 🙂"), "nœud 計算 🙂");
    EXPECT_EQ(printable("a\tb\r\nc\x1b[2J\x7f"), "a b  c?[2J?");
    EXPECT_EQ(printable("\xc2\x9b|\xe2\x80\xa8"), "?|?");
}

TEST(Printable, ReplacesEachByteThatIsNotUtf8) {
    EXPECT_EQ(printable("caf\xe9!"), "caf\ufffd!");
    EXPECT_EQ(printable("\xe8\xa8"), "\ufffd\ufffd");                      // Cut off.
    EXPECT_EQ(printable("\xc0\x9b"), "\ufffd\ufffd");                      // An overlong escape.
    EXPECT_EQ(printable("\xed\xa0\x80"), "\ufffd\ufffd\ufffd");            // A surrogate.
    EXPECT_EQ(printable("\xf4\x90\x80\x80"), "\ufffd\ufffd\ufffd\ufffd");  // Past the last character.
}

}  // namespace
}  // namespace a2ascope
