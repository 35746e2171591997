// Readers of other systems' problems. Each takes the result of DecodeText, and throws LineError if
// that is malformed. What is well formed but cannot be carried over becomes a note.
#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace levin {

struct ForeignProblem {
  // Its name in the other system, or "" if only the file names it.
  std::string name;
  // With the keys of a problem file. It may yet prove invalid.
  boost::json::object fields;
  // Whether numbers beside text are text too, as in YAML. In JSON they never are.
  bool is_untyped = false;
};

struct ForeignFile {
  std::vector<ForeignProblem> problems;
  // The keys of levin.yaml that the problems need.
  boost::json::object settings;
  std::vector<std::string> notes;
};

// Takes a file whole, or in parts if it may be large.
using ForeignSink = absl::FunctionRef<void(ForeignFile)>;

// A Prolog file of facts about the examples' atoms. The text is empty if there is none.
struct FactFile {
  std::string name;
  std::string text;
  // If not, it only lies beside the examples, and none of it is imported.
  bool is_given = false;
};

ForeignFile ReadDreamCoder(std::string_view text);
ForeignFile ReadSygus(std::string_view text);
ForeignFile ReadPrologExamples(std::string_view text, const FactFile& background);
void ReadOeis(std::string_view text, ForeignSink sink);
bool IsOeisFile(std::string_view text);

// Whichever of the above the start of the text calls for.
void ReadForeignFile(std::string_view text, const FactFile& background, ForeignSink sink);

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
