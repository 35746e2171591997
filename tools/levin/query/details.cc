#include "tools/levin/query/details.h"

#include <algorithm>
#include <span>

#include "config/document/json.h"
#include "interpreter/evaluator.h"
#include "interpreter/printer.h"
#include "interpreter/rewrite.h"
#include "tools/levin/export/python/writer.h"
#include "tools/levin/query/doubt_detail.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/query/sample_call.h"
#include "tools/levin/query/selection.h"

namespace levin {
namespace {

constexpr size_t kMostMistakesShown = 20;

// What `program` does on those of `examples` that it gets wrong.
boost::json::array Mistakes(const Term& program, Type type, std::span<const Example> examples,
                            std::span<const uint32_t> wrong) {
  boost::json::array mistakes;
  Evaluator evaluator(program);
  int64_t steps = 0;
  for (const uint32_t index : wrong.first(std::min(wrong.size(), kMostMistakesShown))) {
    const Example& example = examples[index];
    boost::json::object mistake{{"index", index},
                                {"inputs", InputsToJson(example.inputs, type)},
                                {"output", ToJson(example.output.value(), type.result())}};
    if (const Value value = evaluator.Run(example.inputs); value.failed()) {
      mistake["error"] = Describe(value.failure());
    } else {
      mistake["value"] = ToJson(value, type.result());
    }
    mistakes.emplace_back(std::move(mistake));
    // A query cannot be interrupted, so it shows fewer of the slow ones.
    steps += evaluator.steps();
    if (steps >= kDefaultStepLimit / 2) break;
  }
  return mistakes;
}

// `program` with all that was learnt written out. The user's own definitions stay as calls.
Term WithoutLibrary(const Term& program, const Library& library) {
  return Inline(program, [&library](const Function& function) {
    const LibraryEntry* entry = library.Find(function.id());
    return entry == nullptr || entry->origin != LibraryEntry::Origin::kDefined;
  });
}

std::string PythonOf(const Snapshot& snapshot, const std::string& word) {
  std::vector<std::string> notes;
  return WritePython(exports::Select(snapshot, {&word, 1}, exports::LoneCalls::kWrittenOut, notes));
}

boost::json::object DescribeEntryAndUsers(const Snapshot& snapshot, const LibraryEntry& entry) {
  boost::json::array users;
  for (const ProblemView* view : snapshot.ProblemsOf(UsageOf(snapshot, entry).tasks))
    users.emplace_back(view->id());
  boost::json::object detail = DescribeEntry(snapshot, entry);
  detail["users"] = std::move(users);
  detail["callers"] = CallersOf(snapshot, entry);
  detail["earlier_names"] = boost::json::array(entry.names.begin() + 1, entry.names.end());
  return detail;
}

void AddProgramDetail(const Snapshot& snapshot, const ProblemView& view,
                      boost::json::object& detail) {
  const Task& task = view.task();
  const auto& [program, verdict] = *view.best_programs->best();
  detail["inlined"] = snapshot.Text(view, WithoutLibrary(program, snapshot.library()));
  detail["python"] = PythonOf(snapshot, view.id());
  detail["suspect_examples"] = Mistakes(program, task.type, task.examples, verdict.misses);
  detail["failed_tests"] = Mistakes(program, task.type, view.problem->tests, view.failed_tests);
  AddDoubtDetail(snapshot, view, detail);
  const auto entries = snapshot.library().entries();
  const auto entry = std::ranges::find_if(entries, [&view](const LibraryEntry& candidate) {
    return candidate.task == view.key && !candidate.retired;
  });
  if (entry != entries.end()) detail["entry"] = DescribeEntryAndUsers(snapshot, *entry);
}

void AddFailureDetail(const Snapshot& snapshot, const ProblemView& view,
                      boost::json::object& detail) {
  if (const auto obstacle = snapshot.Obstacle(view)) detail["obstacle"] = *obstacle;
  if (!view.best_programs->nearest_miss) return;
  const Task& task = view.task();
  const auto& [program, verdict] = *view.best_programs->nearest_miss;
  detail["nearest_miss"] = {
      {"program", snapshot.Text(view, program)},
      {"examples_passed", task.examples.size() - verdict.misses.size()},
      {"mistakes", Mistakes(program, task.type, task.examples, verdict.misses)}};
}

}  // namespace

boost::json::object DetailProblem(const Snapshot& snapshot, const ProblemView& view) {
  boost::json::object detail = DescribeProblem(snapshot, view);
  detail["file"] = view.problem->file;
  detail["description"] = view.problem->description;
  detail["type_note"] = view.problem->type_note;
  detail["examples_total"] = view.problem->task ? view.task().examples.size() : 0;
  for (const char* key : {"suspect_examples", "failed_tests", "doubtful", "unsettled"})
    detail[key].emplace_array();
  for (const char* key :
       {"inlined", "python", "pinned_program", "question", "entry", "obstacle", "nearest_miss"}) {
    detail[key] = nullptr;
  }
  if (const FunctionPtr pin = snapshot.catalogue->PinOf(view.id()))
    detail["pinned_program"] = Print(pin->code(), snapshot.scope(), pin->type());
  if (view.program() != nullptr) AddProgramDetail(snapshot, view, detail);
  if (view.status == Status::kUnsolved) AddFailureDetail(snapshot, view, detail);
  return detail;
}

boost::json::array TopPrograms(const Snapshot& snapshot, const ProblemView& view, size_t most) {
  boost::json::array programs;
  for (const auto& [program, verdict] : view.best_programs->programs) {
    if (programs.size() == most) break;
    programs.push_back({{"program", snapshot.Text(view, program)},
                        {"bits", RoundBits(verdict.bits)},
                        {"examples_passed", view.task().examples.size() - verdict.misses.size()}});
  }
  return programs;
}

boost::json::object DetailEntry(const Snapshot& snapshot, const LibraryEntry& entry) {
  const Function& function = *entry.function;
  const Scope& scope = snapshot.scope();
  boost::json::object detail = DescribeEntryAndUsers(snapshot, entry);
  detail["inlined"] = Print(WithoutLibrary(function.code(), snapshot.library()), scope,
                            function.type(), entry.name());
  detail["python"] = PythonOf(snapshot, entry.name());
  detail["example"] = nullptr;
  if (const std::optional<SampleCall> sample = FindSampleCall(entry.function)) {
    detail["example"] = {{"call", Print(sample->call, scope)},
                         {"value", ToJson(sample->value.value(), sample->type)}};
  }
  return detail;
}

}  // namespace levin
