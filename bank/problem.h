#pragma once

#include <boost/json/fwd.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "interpreter/scope.h"
#include "interpreter/task.h"

namespace levin {

// The most examples in a problem, and the most tests.
inline constexpr size_t kMaxExamples = 10'000;
inline constexpr size_t kMaxInputs = 16;
inline constexpr int kMaxPriority = 20;

// What one problem file says. Every string is valid UTF-8.
struct Problem {
  std::string id;
  std::string file;  // Its path in the bank.
  // As typed, or else the file's stem. ToValidName makes it callable.
  std::string name;
  std::string description;
  // Each one more doubles the problem's fraction of the effort.
  int priority = 0;
  std::string revision;  // A hash of the file's bytes, in hexadecimal.

  // Empty if the file is invalid, and then `error` is "FILE:LINE: cause".
  std::optional<Task> task;
  std::vector<Example> tests;
  std::string error;
  // Why the inferred type has text where a number or a boolean was written, or "".
  std::string type_note;
};

using ProblemPtr = std::shared_ptr<const Problem>;

// About the memory that an engine needs for the problem, with all that it learns from it.
uint64_t FootprintOf(const Problem& problem);
uint64_t FootprintOf(const Term& term);

// Reads the contents of `file`, a path in a bank, whose extension tells the format. A sketch
// may use the names in `scope`. A wrong file gives an invalid problem, not an exception.
Problem ParseProblem(std::string_view bytes, std::string_view file, const Scope& scope);

// Reads a file outside any bank, whose id is its stem. One that cannot be read is invalid.
Problem LoadProblem(const std::filesystem::path& path, const Settings& settings);

// Reads one problem of the directory `bank`, without looking at the others.
std::optional<Problem> FindProblem(const std::filesystem::path& bank, std::string_view id,
                                   const Settings& settings);

struct SaveOptions {
  bool replace = false;
  // Whether to wait until the file would outlast a power cut.
  bool sync = true;
  // Sees the valid problem before anything is written, and may throw to refuse it.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets callers name only the other fields.
  std::function<void(const Problem&, size_t file_bytes)> check = {};
};

// Stores an object with the keys of a problem file, or a string that holds a whole file, in the
// directory `bank`. The file appears whole or not at all, and has the revision of the problem that
// is returned. Throws InputError if the problem is invalid, if `id` leaves the bank or is taken and
// `replace` is false, or if writing fails.
Problem SaveProblem(const std::filesystem::path& bank, std::string_view id,
                    const boost::json::value& json, const Scope& scope,
                    const SaveOptions& options = {});

// An example with the keys that a file has for it.
boost::json::object MakeExample(boost::json::array inputs, boost::json::value output);

// An example of a problem of type `type` as a file has it: {input: [1, 2], output: 3}.
std::string FormatExample(const Example& example, Type type);

}  // namespace levin
