#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/tools/harness/process.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* kShouts = "word,loud\nfig,FIG\nplum,PLUM\nquince,QUINCE\n";

class Fill : public ::testing::Test {
 protected:
  Exit Run(const std::string& table, std::vector<std::string> flags = {},
           std::string_view input = "") {
    flags.insert(flags.begin(), {"fill", folder_.Write("t.csv", table), "--sweeps", "10",
                                 "--threads", "1", "--time", "1h"});
    return Levin(flags, input);
  }

  TempBank folder_;
};

TEST_F(Fill, ChangesOnlyTheEmptyCells) {
  const std::string top =
      "\ufeffStock;;;\r\n\r\nid;Code ;\"item\";note\r\n007;FIG;fig;\"a\r\nb\"\r\n"
      "8;PLUM;\"plum\";5\" nail\r\n;;;\r\n9;QUINCE;quince;\r\n";
  const Exit filled = Run(top + "10;;\"a;\"\"b\";x\r\n11;\"\";yam;\r\n12; ;date",
                          {"--column", "code", "--from", "item"});
  EXPECT_EQ(filled.status, 0) << filled.err;
  EXPECT_EQ(filled.out, top + "10;\"A;\"\"B\";\"a;\"\"b\";x\r\n11;\"YAM\";yam;\r\n12;DATE;date");
}

TEST_F(Fill, CompletesRowsAsPeopleTypeThem) {
  const std::string top = "word, loud\nfig, FIG\nplum,  PLUM \nquince, QUINCE\n";
  EXPECT_EQ(Run(top + "yam\ndate,\n").out, top + "yam, YAM\ndate, DATE\n");
}

TEST_F(Fill, KeepsUtf16) {
  const auto utf16 = [](std::u16string_view text) {
    return std::string(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  };
  const std::u16string top = u"\ufeffword\tloud\r\nfig\tFIG\r\nplum\tPLUM\r\nquince\tQUINCE\r\n";
  EXPECT_EQ(Run(utf16(top + u"é😀\t\r\n")).out, utf16(top + u"é😀\tÉ😀\r\n"));
}

TEST_F(Fill, WritesNoFormulaThatTheUserDidNot) {
  const std::string top = std::string(kShouts) + "@ab,@AB\n";
  const Exit filled = Run(top + "=a1,\n +b,\n-c,\n-5,\n@d,\n");
  EXPECT_EQ(filled.out, top + "=a1,'=A1\n +b,' +B\n-c,'-C\n-5,-5\n@d,@D\n");
  EXPECT_EQ(Run(filled.out + "=e,\n").out, filled.out + "=e,'=E\n");
  EXPECT_EQ(Run(top + "-5,-5\n-c,\n").out, top + "-5,-5\n-c,'-C\n");
}

TEST_F(Fill, NamesTheRowsThatNeedAPerson) {
  const std::string top = "count,pair\n12,24\n\n7,14\n38,76\n41,82\n65,130\n";
  const Exit filled = Run(top + "19,\nnone,\n", {"-o", folder_.PathOf("out.csv"), "--json"});
  EXPECT_EQ(folder_.Read("out.csv"), top + "19,38\nnone,\n");
  EXPECT_EQ(serialize(filled.Json().at("doubtful")), "[6]");
  EXPECT_THAT(filled.err, HasSubstr("1 row that the program fails on, on line 9"));
  EXPECT_THAT(filled.err, HasSubstr("fill in line 9 yourself"));
}

TEST_F(Fill, AsksForARowAndLearnsFromIt) {
  const std::string top = "name,last\nab cd,cd\nefg hij,hij\nn op,op\n";
  const Exit filled = Run(top + "k lm,\nq rs tuv,\nq rs tuv,\n", {"--ask"}, "rs\n");
  EXPECT_THAT(filled.err, HasSubstr("\"q rs tuv\""));
  EXPECT_EQ(filled.out, top + "k lm,lm\nq rs tuv,rs\nq rs tuv,rs\n");

  const Exit stuck = Run("a,b\nxy,y\nabc,bc\n12,\nefg,\n", {"--ask", "--primitives", "cdr"}, "z\n");
  EXPECT_EQ(stuck.status, 1);
  EXPECT_EQ(stuck.out, "a,b\nxy,y\nabc,bc\n12,z\nefg,\n");
}

TEST_F(Fill, ChecksEveryRowOfALongTable) {
  std::string table = kShouts;
  for (int row = 0; row < 10'501; ++row) table += "ab,AB\n";
  const Exit filled = Run(table + "cd,oops\nef,\n");
  EXPECT_TRUE(filled.out == table + "cd,oops\nef,EF\n");
  EXPECT_THAT(filled.err, HasSubstr("disagrees with, on line 10506"));
}

TEST_F(Fill, ReplacesAFileWholeOrNotAtAll) {
  using std::filesystem::perms;
  const std::string table = folder_.Write("t.csv", "");
  std::filesystem::permissions(table, perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink(table, folder_.PathOf("link.csv"));
  EXPECT_EQ(Run(std::string(kShouts) + "yam,\n", {"-o", folder_.PathOf("link.csv")}).status, 0);
  EXPECT_EQ(folder_.Read("t.csv"), std::string(kShouts) + "yam,YAM\n");
  EXPECT_EQ(std::filesystem::status(table).permissions(), perms::owner_read | perms::owner_write);

  const std::string hard = "a,b\nx,q\ny,zz\nz,\n";
  EXPECT_EQ(Run(hard, {"-o", table, "--primitives", "car"}).status, 1);
  EXPECT_EQ(folder_.Read("t.csv"), hard);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 2);
}

TEST_F(Fill, SaysWhatIsWrong) {
  EXPECT_THAT(Run(kShouts, {"--column", "lowd"}).err,
              HasSubstr("t.csv:1: there is no column `lowd`; the header has `word`, `loud`"));
  EXPECT_THAT(Run(kShouts, {"--from", "loud"}).err, HasSubstr("cannot be learnt from itself"));
  EXPECT_THAT(Run("a,b\nx,\n").err, HasSubstr("no examples; fill in `b` in a few rows"));
  EXPECT_THAT(Run(kShouts, {"--json"}).err, HasSubstr("--json needs -o"));
  EXPECT_THAT(Run(kShouts, {"-o", folder_.PathOf("no/t.csv")}).err, HasSubstr("cannot write"));
}

TEST_F(Fill, ATableInABankIsAProblem) {
  folder_.Write("loud.TSV", "word\tloud\nfig\tFIG\nplum\tPLUM\nquince\tQUINCE\nyam\t\n");
  Levin({"learn", folder_.path(), "--sweeps", "10", "--threads", "1"});
  EXPECT_EQ(Levin({"eval", "loud", "\"007a\"", "--bank", folder_.path()}).out, "\"007A\"\n");
}

}  // namespace
}  // namespace levin::test
