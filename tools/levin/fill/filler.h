#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bank/table_problem.h"
#include "interpreter/evaluator.h"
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

// Runs a program on each data row of a table in turn. The doubts and the columns must outlive it.
class Filler {
 public:
  Filler(const Term& program, Doubts& doubts, const TableColumns& columns)
      : columns_(columns), evaluator_(program), doubts_(doubts) {}

  // Empty if the program fails. Throws LineError.
  std::string ValueOf(const CsvRow& row);

  const FillResult& result() const { return result_; }

 private:
  const TableColumns& columns_;
  Evaluator evaluator_;
  Doubts& doubts_;
  size_t rows_ = 0;
  FillResult result_;
};

}  // namespace levin
