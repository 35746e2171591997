// Readers of other systems' problems. Each takes the result of DecodeText, and throws LineError if
// that is malformed. What is well formed but cannot be carried over becomes a note.
#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

struct ForeignProblem {
  // Its name in the other system, or "" if only the file names it.
  std::string name;
  // With the keys of a problem file. It may yet prove invalid.
  boost::json::object fields;
};

struct ForeignFile {
  std::vector<ForeignProblem> problems;
  std::vector<std::string> notes;
};

ForeignFile ReadDreamCoder(std::string_view text);
ForeignFile ReadSygus(std::string_view text);
ForeignFile ReadPrologExamples(std::string_view text);

// Whichever of the above the text's first character calls for.
ForeignFile ReadForeignFile(std::string_view text);

boost::json::object MakeExample(boost::json::array inputs, boost::json::value output);

// Gathers the lines that were left out for one reason into one note.
class LeftOut {
 public:
  void Add(int line);
  // Notes nothing if no line was added.
  void Report(std::string_view what, ForeignFile& file) const;

 private:
  int first_line_ = 0;
  int count_ = 0;
};

}  // namespace levin
