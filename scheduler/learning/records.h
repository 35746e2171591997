// Knowledge as keys and JSON values. Programs are stored as text, and call entries by name.
//
//   summary     counters, and the prices of the background
//   entry/ID    a library entry, by its function's id in hexadecimal
//   task/KEY    a task's programs with their verdicts, and its problems' names
//   pin/ID      a problem's pinned program, after all that it calls
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scheduler/learning/best_programs.h"
#include "scheduler/learning/catalogue.h"

namespace levin {

// A piece of what was learnt, for a store to keep as it is. An empty value deletes the key.
struct Record {
  std::string key;
  std::string value;
};

Record SummaryRecord(const Knowledge& knowledge);
// A deletion, if there is no such task.
Record TaskRecord(const Knowledge& knowledge, TaskKey key);
// A deletion, if `program` is null.
Record PinRecord(const std::string& id, const FunctionPtr& program);
// What turns the records of the library `before` into those of `knowledge`, with the tasks whose
// text has a name that has moved. If the `background` has changed, that is everything.
std::vector<Record> LibraryRecords(const Library& before, const Knowledge& knowledge,
                                   bool background);

// The background has its prices but no definitions, which are in the library. Throws StateError.
Knowledge ReadRecords(std::span<const Record> records);
Pins ReadPins(std::span<const Record> records);

}  // namespace levin
