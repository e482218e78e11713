#include "model/ascii.hpp"

#include <gtest/gtest.h>

namespace a2ascope {
namespace {

TEST(Ascii, ChangesOnlyItsOwnLettersAndSpaces) {
    EXPECT_EQ(lower_case("@AZ[ É"), "@az[ É");
    EXPECT_EQ(trimmed("\t a b\r\n"), "a b");
    EXPECT_EQ(trimmed(" \r"), "");
    EXPECT_EQ(squeezed_lower_case(" 1 KiB\r"), "1kib");
}

TEST(Ascii, QuotesAQuoteForTheShell) {
    EXPECT_EQ(single_quoted("it's $HOME"), R"('it'\''s $HOME')");
    EXPECT_EQ(single_quoted(""), "''");
}

}  // namespace
}  // namespace a2ascope
