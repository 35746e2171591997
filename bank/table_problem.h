// A table as a problem: one column is the output, and the rows that lack it are unlabelled.
// Everything here throws LineError.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "config/document/node.h"
#include "config/document/table.h"
#include "interpreter/datum.h"

namespace levin {

struct TableColumns {
  std::vector<size_t> inputs;
  size_t output = 0;

  std::vector<Datum> InputsOf(const CsvRow& row) const;
  // Empty if the row is unlabelled. It has no apostrophe such as FillTable writes.
  std::string_view OutputOf(const CsvRow& row) const;
};

// By default the output is the last column with a name, and the inputs are the others with one.
TableColumns ChooseColumns(const Table& table, std::string_view output = "",
                           std::span<const std::string> inputs = {});

struct RowPlace {
  size_t index;  // Among the data rows, from 0.
  int line;
};

struct TableProblem {
  // With the keys of a problem file. Of a long table it has a sample, with the rare formats in it.
  Node document;
  // Of each unlabelled input.
  std::vector<RowPlace> unlabelled_rows;
};

TableProblem ReadTableProblem(const Table& table, const TableColumns& columns);

// Passes the table's text to `write`, changed only in the outputs of unlabelled rows. `value_of`
// sees every data row in turn, and gives "" to leave one as it is. A value that a spreadsheet would
// run as a formula gets an apostrophe, unless an output in the table starts as it does.
void FillTable(const Table& table, const TableColumns& columns,
               absl::FunctionRef<std::string(const CsvRow&)> value_of,
               absl::FunctionRef<void(std::string_view)> write);

// The cells of a row's inputs, and its output.
using TableAnswers = std::map<std::vector<std::string>, std::string>;

// The file with each answer in the rows that have its inputs and no output, or else in a new row.
std::string WithAnswers(std::string_view bytes, const TableAnswers& answers);

}  // namespace levin
