#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "bank/table_problem.h"
#include "interpreter/evaluator.h"
#include "scheduler/engine/snapshot.h"
#include "scheduler/judge/doubts.h"

namespace levin {

// What a program made of a table. The rows are in order.
struct FillResult {
  size_t filled = 0;
  std::vector<RowPlace> doubtful;
  // Those of the doubtful rows that stay empty.
  std::vector<RowPlace> failed;
  // The rows that came with an output, and not the program's.
  std::vector<RowPlace> contradicted;
};

// Gives the output of each data row of a table in turn. The view and the columns must outlive it.
class Filler {
 public:
  // `answers` are what a person said when asked. Without a program, it gives only those.
  Filler(const Snapshot& snapshot, const ProblemView& view, const TableColumns& columns,
         std::span<const Example> answers);

  // Empty if the program fails. Throws LineError.
  std::string ValueOf(const CsvRow& row);

  const FillResult& result() const { return result_; }

 private:
  struct Output {
    std::string text;
    bool failed = false;
    bool doubtful = false;
  };

  Output OutputOf(const CsvRow& row);

  const TableColumns& columns_;
  std::optional<Evaluator> evaluator_;
  std::unique_ptr<Doubts> doubts_;
  // The answers, and as many other outputs as there is room for, since columns repeat themselves.
  // The key is the inputs, each followed by a NUL, which no table holds.
  absl::flat_hash_map<std::string, Output> known_;
  size_t known_bytes_ = 0;
  size_t rows_ = 0;
  FillResult result_;
};

}  // namespace levin
