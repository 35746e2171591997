#include "tools/levin/service/changes.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <future>
#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "absl/functional/function_ref.h"
#include "bank/file_names.h"
#include "bank/problem_editor.h"
#include "config/io/destination.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/query/entries.h"

namespace levin {
namespace {

using JsonValue = boost::json::value;

void Await(const Service& service, std::future<void> done) {
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (service.stopping.stop_requested())
      throw StateError("the daemon stopped before it had finished");
  }
  done.get();
}

JsonValue EntryOf(const Service& service, const std::string& id) {
  const std::shared_ptr<const Snapshot> snapshot = service.engine.snapshot();
  return DescribeProblem(*snapshot, ProblemWithId(*snapshot, id));
}

// The watcher may not have noticed yet. A file in an empty mount point would pass for the bank.
void CheckBankIsThere(const Service& service, const Snapshot& snapshot) {
  const std::optional<Stamp> stamp = StampOf(service.bank);
  if (!stamp || stamp->identity != snapshot.directory) {
    throw InputError("the bank has vanished; if it is meant to be empty, put a file in it");
  }
}

void CheckRoom(const Snapshot& snapshot, const Problem& problem, size_t file_bytes) {
  const uint64_t memory = snapshot.settings->memory;
  CheckFileSize(file_bytes, MaxInputBytes(memory));
  const ProblemView* old = snapshot.Find(problem.id);
  const uint64_t others = snapshot.footprint - (old == nullptr ? 0 : FootprintOf(*old->problem));
  if (others + FootprintOf(problem) > MaxBankBytes(memory))
    throw InputError("the bank is full; raise `memory`");
}

JsonValue TakeIn(const Service& service, Problem problem) {
  const std::string id = problem.id;
  Await(service, service.engine.Submit(std::make_shared<const Problem>(std::move(problem))));
  return EntryOf(service, id);
}

JsonValue SubmitMethod(const Service& service, const JsonValue& given) {
  const rpc::Params params(given, {"id", "problem", "replace"});
  const std::shared_ptr<const Snapshot> snapshot = service.engine.snapshot();
  CheckBankIsThere(service, *snapshot);
  const auto check = [&](const Problem& problem, size_t bytes) {
    CheckRoom(*snapshot, problem, bytes);
  };
  return TakeIn(
      service,
      SaveProblem(service.bank, params.Text("id"), params.Any("problem"), snapshot->settings->scope,
                  {.replace = params.Has("replace") && params.Flag("replace"), .check = check}));
}

using Rewrite = absl::FunctionRef<std::string(std::string_view bytes, std::string_view file)>;

JsonValue EditFile(const Service& service, const std::string& id, Rewrite rewrite) {
  CatchUpWith(service, id);
  const std::shared_ptr<const Snapshot> snapshot = service.engine.snapshot();
  CheckBankIsThere(service, *snapshot);
  const std::string& file = ProblemWithId(*snapshot, id).problem->file;
  const auto parse = [&](std::string_view bytes) {
    Problem problem = ParseProblem(bytes, file, snapshot->settings->scope);
    if (!problem.task) throw InputError(problem.error);
    return problem;
  };
  try {
    std::string bytes = ReadFile(service.bank / file, MaxInputBytes(snapshot->settings->memory));
    parse(bytes);
    bytes = rewrite(bytes, file);
    Problem problem = parse(bytes);
    CheckRoom(*snapshot, problem, bytes.size());
    WriteFile(service.bank / file, bytes);
    return TakeIn(service, std::move(problem));
  } catch (const LineError& error) {
    throw InputError(error.In(file));
  }
}

JsonValue AddExamplesMethod(const Service& service, const JsonValue& given) {
  const rpc::Params params(given, {"id", "examples"});
  return EditFile(service, params.Text("id"), [&](std::string_view bytes, std::string_view file) {
    return WithExamples(bytes, file, params.Array("examples"));
  });
}

JsonValue PriorityMethod(const Service& service, const JsonValue& given) {
  const rpc::Params params(given, {"id", "priority"});
  return EditFile(service, params.Text("id"), [&](std::string_view bytes, std::string_view file) {
    return WithPriority(bytes, file, params.Whole("priority"));
  });
}

JsonValue RemoveMethod(const Service& service, const JsonValue& given) {
  const std::string id = rpc::Params(given, {"id"}).Text("id");
  CatchUpWith(service, id);
  ProblemWithId(*service.engine.snapshot(), id);
  const std::vector<std::string> files = FilesWithId(service.bank, id);
  if (files.empty()) throw InputError(fmt::format("the file of {} cannot be reached", id));
  for (const std::string& file : files) {
    std::error_code error;
    std::filesystem::remove(service.bank / file, error);
    if (error) throw InputError(fmt::format("cannot delete {}: {}", file, error.message()));
  }
  Await(service, service.engine.Reread({files.begin(), files.end()}));
  return boost::json::object();
}

// Returns the id of the problem that it is about, if any.
std::string DecideOnWord(const Service& service, Decision::Kind kind, const JsonValue& given) {
  const std::string word = rpc::Params(given, {"id"}).Text("id");
  const std::shared_ptr<const Snapshot> snapshot = service.engine.snapshot();
  std::string id = snapshot->Find(word) != nullptr ? word : snapshot->catalogue->IdOf(word);
  CatchUpWith(service, id);
  Await(service, service.engine.Decide({kind, word, {}}));
  return id;
}

JsonValue PinMethod(const Service& service, const JsonValue& given) {
  return EntryOf(service, DecideOnWord(service, Decision::Kind::kPin, given));
}

JsonValue UnpinMethod(const Service& service, const JsonValue& given) {
  const std::string id = DecideOnWord(service, Decision::Kind::kUnpin, given);
  // A pin outlives its file.
  if (service.engine.snapshot()->Find(id) == nullptr) return boost::json::object();
  return EntryOf(service, id);
}

JsonValue ForgetMethod(const Service& service, const JsonValue& given) {
  DecideOnWord(service, Decision::Kind::kForget, given);
  return boost::json::object();
}

JsonValue RenameMethod(const Service& service, const JsonValue& given) {
  const rpc::Params params(given, {"old", "new"});
  Await(service,
        service.engine.Decide({Decision::Kind::kRename, params.Text("old"), params.Text("new")}));
  return boost::json::object();
}

struct ChangeMethod {
  std::string_view name;
  JsonValue (*run)(const Service& service, const JsonValue& params);
};

constexpr auto kChangeMethods = std::to_array<ChangeMethod>({
    {"submit", SubmitMethod},
    {"add_examples", AddExamplesMethod},
    {"priority", PriorityMethod},
    {"remove", RemoveMethod},
    {"pin", PinMethod},
    {"unpin", UnpinMethod},
    {"rename", RenameMethod},
    {"forget", ForgetMethod},
});

}  // namespace

bool IsChange(std::string_view method) {
  return std::ranges::count(kChangeMethods, method, &ChangeMethod::name) > 0;
}

JsonValue MakeChange(const Service& service, const rpc::Request& request) {
  assert(IsChange(request.method));
  return std::ranges::find(kChangeMethods, request.method, &ChangeMethod::name)
      ->run(service, request.params);
}

void CatchUpWith(const Service& service, const std::string& id) {
  if (!FaultInId(id).empty()) return;
  std::set<std::string> files;
  for (std::string& file : FilesWithId(service.bank, id)) files.insert(std::move(file));
  const std::shared_ptr<const Snapshot> snapshot = service.engine.snapshot();
  if (const ProblemView* view = snapshot->Find(id)) files.insert(view->problem->file);
  if (!files.empty()) Await(service, service.engine.Reread(std::move(files)));
}

const ProblemView& ProblemWithId(const Snapshot& snapshot, const std::string& id) {
  const ProblemView* view = snapshot.Find(id);
  if (view == nullptr) throw InputError(fmt::format("no problem has the id \"{}\"", id));
  return *view;
}

}  // namespace levin
