#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bank/table_problem.h"
#include "interpreter/evaluator.h"
#include "scheduler/engine/snapshot.h"
#include "scheduler/judge/doubts.h"

namespace levin {

struct RowPlace {
  size_t index;  // Among the data rows, from 0.
  int line;
};

// What a program made of a table. The rows are in order.
struct FillResult {
  size_t filled = 0;
  std::vector<RowPlace> doubtful;
  // Those of the doubtful rows that stay empty.
  std::vector<RowPlace> failed;
  // The rows that came with an output, and not the program's.
  std::vector<RowPlace> contradicted;
};

// The outputs that a person gave when asked, by their inputs.
using Answers = std::map<std::vector<std::string>, std::string>;

// Gives the output of each data row of a table in turn. Its arguments must outlive it.
class Filler {
 public:
  // Without a program, it gives only the answers.
  Filler(const Snapshot& snapshot, const ProblemView& view, const TableColumns& columns,
         const Answers& answers);

  // Empty if the program fails. Throws LineError.
  std::string ValueOf(const CsvRow& row);

  const FillResult& result() const { return result_; }

 private:
  // Null if there is none.
  const std::string* AnswerFor(const CsvRow& row) const;

  const TableColumns& columns_;
  const Answers& answers_;
  std::optional<Evaluator> evaluator_;
  std::unique_ptr<Doubts> doubts_;
  size_t rows_ = 0;
  FillResult result_;
};

}  // namespace levin
