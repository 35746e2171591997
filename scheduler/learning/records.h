// Knowledge as keys and JSON values. Programs are stored as text, and call entries by name.
//
//   summary     counters, and the prices of the background
//   guide       its symbols and weights
//   entry/ID    a library entry, by its function's id in hexadecimal
//   task/KEY    a task's programs with their verdicts, and its problems' names
//   pin/ID      a problem's pinned program, after all that it calls
#pragma once

#include <cstdint>
#include <optional>
#include <set>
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

// Keeps track of what a store has yet to be told.
class UnsavedRecords {
 public:
  void NoteTask(TaskKey key) { tasks_.insert(key); }
  void NotePin(const std::string& id) { pins_.insert(id); }
  void NoteReplacement(const Knowledge& before, const Knowledge& after);
  std::vector<Record> Take(const Knowledge& knowledge, const Pins& pins);

 private:
  // The library as the store has it, if that has changed since, and whether the background has.
  std::optional<Library> library_;
  bool rebased_ = false;
  bool retrained_ = false;
  std::set<TaskKey> tasks_;
  std::set<std::string> pins_;
};

// The background has its prices but no definitions, which are in the library. Throws StateError.
Knowledge ReadRecords(std::span<const Record> records);
Pins ReadPins(std::span<const Record> records);

}  // namespace levin
