#include "config/document/table.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "interpreter/hash.h"
#include "tests/config/error_of.h"

namespace levin {
namespace {

using ::testing::HasSubstr;

// The named columns' cells, as "a|b/1|2", or the error.
std::string TableReading(const std::string& bytes, const char* column = "") {
  std::string text;
  const std::string error = test::ErrorOf([&] {
    const Table table(bytes, column);
    const auto add = [&](auto cell) {
      for (size_t i = 0; i < table.names().size(); ++i) {
        if (!table.names()[i].empty()) text.append(cell(i)).push_back('|');
      }
      text.back() = '/';
    };
    add([&](size_t i) { return table.names()[i]; });
    table.ForEachRow([&](const CsvRow& row) { add([&](size_t i) { return row[i]; }); });
  });
  return error == "no error" ? text : error;
}

TEST(Table, ReadsAlikeHoweverItWasSaved) {
  for (const char* bytes : {
           "name,id\n\"Khan, P\",007\nOlga,\n",
           "\ufeffname;id\r\nKhan, P;007\r\nOlga;",
           "name\tid\rKhan, P\t007\r\r\t\rOlga\r",
           "sep=;\nname;id;\nKhan, P;007;\nOlga;;\n;;\n",
           "name, id \n\"Khan, P\", 007\nOlga , \n",
           "\"name\",\"id\"\n\"Khan, P\",\"007\"\nname,id\n\"Olga\",\"\"\n",
           "Staff, 2024\n\nname;id\nKhan, P;007\nOlga;\n",
           "Staff,\nExported:,today\n,\nname,id\n\"Khan, P\",007,\nOlga,,\n",
           "Staff,2024,\n,name,id\n0,\"Khan, P\",007\n1,Olga,\n",
       }) {
    EXPECT_EQ(TableReading(bytes), "name|id/Khan, P|007/Olga|/") << bytes;
    EXPECT_EQ(TableReading(bytes, "ID"), "name|id/Khan, P|007/Olga|/") << bytes;
  }
  EXPECT_EQ(TableReading("Person,Result\nname,id\n a ,1\n", "id"), "name|id/ a |1/");
  EXPECT_EQ(TableReading("tags,n\na;b;c,3\nd;e;f,\n"), "tags|n/a;b;c|3/d;e;f|/");
}

TEST(Table, RefusesWhatWouldShiftCells) {
  EXPECT_THAT(TableReading("a,b\n\"x\ny\",1\nKhan, P,\n"), HasSubstr("f:4: this row has 3 cells"));
  EXPECT_THAT(TableReading("a,b\nKhan, P,Khan\nx,y\nz,\n"), HasSubstr("f:2: this row has 3 cells"));
  EXPECT_THAT(TableReading("a,b\nx,1\n\"Big\" Jim,2\ny,3\n"), HasSubstr("f:3: `\"Big\" Jim"));
  EXPECT_THAT(TableReading("a,b\nx,1\n\"open,2\ny,3\n"), HasSubstr("has a stray quote"));
  EXPECT_THAT(TableReading("a,b\ncaf\xe9,1\n"), HasSubstr("f:2: this is not UTF-8"));
  EXPECT_THAT(TableReading("a\nb\n"), HasSubstr("no header that names two or more columns"));
  EXPECT_THAT(TableReading(""), HasSubstr("the table is empty"));
}

TEST(Table, CellsSurviveWritingAndKnowTheirPlace) {
  constexpr std::string_view kMarks = "a ,;\t\"\r\n";
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const CsvDialect dialect{",;\t"[trial % 3], trial % 2 == 0};
    std::vector<std::pair<std::string, std::string>> written;
    std::string file;
    for (int cell = 0; cell < 6; ++cell) {
      std::string text = cell % 3 == 1 ? "x" : "";
      for (size_t n = random.Below(4); n > 0; --n) text += kMarks[random.Below(kMarks.size())];
      written.emplace_back(text, FormatCsvCell(text, dialect, random.Below(4) == 0));
      file += written.back().second;
      if (cell < 5) file += cell == 2 ? "\r\n" : std::string(1, dialect.delimiter);
    }
    std::vector<std::pair<std::string, std::string>> read;
    CsvReader reader(file, dialect);
    while (const CsvRow* row = reader.Next()) {
      for (const CsvCell& cell : row->cells) read.emplace_back(cell.text, cell.typed);
    }
    ASSERT_EQ(read, written);
  }
}

}  // namespace
}  // namespace levin
