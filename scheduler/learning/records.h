// Knowledge as keys and JSON values. Programs are stored as text, and call entries by name.
//
//   summary     counters, and the prices of the background
//   entry/ID    a library entry, by its function's id in hexadecimal
//   task/KEY    a task's programs with their verdicts
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scheduler/learning/best_programs.h"

namespace levin {

class Library;
struct Knowledge;

// A piece of what was learnt, for a store to keep as it is. An empty value deletes the key.
struct Record {
  std::string key;
  std::string value;
};

Record SummaryRecord(const Knowledge& knowledge);
// A deletion, if there is no such task.
Record TaskRecord(const Knowledge& knowledge, TaskKey key);
// What turns the records of `before` into those of `after`. If names may have been `renamed` to
// mean other functions, every entry is written again.
std::vector<Record> LibraryRecords(const Library& before, const Library& after, bool renamed);

// The background has its prices but no definitions, which are in the library. Throws StateError.
Knowledge ReadRecords(std::span<const Record> records);

}  // namespace levin
