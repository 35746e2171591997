#include "tools/levin/service/line_buffer.h"

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

TEST(LineBuffer, GivesTheSameLinesHoweverTheStreamIsCut) {
  constexpr size_t kLimit = 6;
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string stream;
    for (size_t i = random.Below(60); i > 0; --i) stream += "abcd\n"[random.Below(5)];
    std::vector<std::string> expected = absl::StrSplit(stream, '\n', absl::SkipEmpty());
    for (std::string& line : expected) {
      if (line.size() > kLimit) line = "too long";
    }

    LineBuffer buffer(kLimit);
    std::vector<std::string> lines;
    std::string_view rest = stream;
    for (bool ended = false; !ended;) {
      const std::string_view piece = rest.substr(0, 1 + random.Below(12));
      rest.remove_prefix(piece.size());
      ended = piece.empty();
      buffer.Append(piece);
      while (const auto line = buffer.Next()) {
        lines.emplace_back(line->too_long ? "too long" : line->text);
      }
      ASSERT_LE(buffer.size(), kLimit);
    }
    ASSERT_EQ(lines, expected) << stream;
  }
}

}  // namespace
}  // namespace levin
