// The commands, apart from the reading of their flags. Results go to standard output, and progress
// to standard error. Each may throw InputError, StateError or EvaluationError.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/engine/engine.h"
#include "tools/levin/query/entries.h"

namespace levin {

enum class ExitStatus : uint8_t { kDone = 0, kNoValue = 1, kBadInput = 2, kBadState = 3 };

struct RunOptions {
  EngineOptions engine;
  bool json = false;
  bool quiet = false;
  bool python = false;           // For `solve`.
  std::filesystem::path socket;  // For `serve`. Empty means the default.
};

ExitStatus RunSolve(RunOptions options);
ExitStatus RunLearn(RunOptions options);
ExitStatus RunServe(RunOptions options);

struct QueryOptions {
  Location location;
  bool json = false;
};

ExitStatus RunStatus(const QueryOptions& options);
ExitStatus RunLibrary(const QueryOptions& options, const LibraryFilter& filter);
ExitStatus RunShow(const QueryOptions& options, const std::string& word);
ExitStatus RunEval(const QueryOptions& options, const std::string& word,
                   const std::vector<std::string>& arguments);
ExitStatus RunExport(const Location& location, const std::string& format,
                     const std::vector<std::string>& words);
ExitStatus RunReport(const Location& location, const std::filesystem::path& file);

ExitStatus RunBuiltins(bool markdown);

struct CallOptions {
  Location location;
  std::filesystem::path socket;  // Empty means the default.
  std::string method;
  std::string params = "{}";
  // How long to wait for a daemon to start.
  std::chrono::milliseconds wait{0};
};

ExitStatus RunCall(const CallOptions& options);

}  // namespace levin
