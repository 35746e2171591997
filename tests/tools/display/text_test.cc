#include "tools/levin/display/text.h"

#include "gtest/gtest.h"

namespace levin {
namespace {

TEST(DisplayText, RoundsUpIntoTheNextUnit) {
  EXPECT_EQ(FormatCount(999), "999");
  EXPECT_EQ(FormatCount(4096), "4.1k");
  EXPECT_EQ(FormatCount(999'600), "1.0M");
  EXPECT_EQ(FormatCount(1.8e19), "18E");
  EXPECT_EQ(FormatSeconds(0.004), "4 ms");
  EXPECT_EQ(FormatSeconds(0.9999), "1.0 s");
  EXPECT_EQ(FormatSeconds(59.99), "1 min 00 s");
  EXPECT_EQ(FormatSeconds(29'100), "8 h 05 min");
}

TEST(DisplayText, AlignsColumnsByWidthOnTheScreen) {
  EXPECT_EQ(FormatTable({{"é", "a"}, {"日本", "b"}, {"\t", "c"}}),
            "é     a\n"
            "日本  b\n"
            "\\t    c\n");
}

}  // namespace
}  // namespace levin
