#include "tools/levin/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "bank/problem.h"
#include "config/document/json.h"
#include "config/io/json_text.h"
#include "interpreter/evaluator.h"
#include "interpreter/printer.h"
#include "scheduler/engine/snapshot.h"
#include "tools/levin/report/chart.js.h"
#include "tools/levin/report/graph.h"
#include "tools/levin/report/page.css.h"
#include "tools/levin/report/page.html.h"
#include "tools/levin/report/page.js.h"

namespace levin {
namespace {

namespace json = boost::json;

constexpr size_t kMaxChartPoints = 2000;
constexpr size_t kMaxShownMisses = 3;
constexpr size_t kMaxShownBytes = 300;
// Enough for any example that is worth showing, and small enough for thousands of them.
constexpr int64_t kShownStepLimit = 100'000;

// Lower for the problems that need a person more.
int Urgency(const ProblemView& view) {
  switch (view.status) {
    case Status::kInvalid:
      return 0;
    case Status::kOverfit:
      return 1;
    case Status::kApproximate:
      return 2;
    case Status::kUnsolved:
      return 3;
    case Status::kSolved:
      break;
  }
  return view.best_programs->trusted() ? 5 : 4;
}

std::string Abridged(std::string text) {
  if (text.size() <= kMaxShownBytes) return text;
  size_t end = kMaxShownBytes;
  while ((text[end] & 0xc0) == 0x80) --end;  // Keeps the last character whole.
  return text.substr(0, end) + "…";
}

// Says what `program` gives on the first few of the examples that it gets wrong.
void NoteMisses(const Term& program, Type type, std::span<const Example> examples,
                std::span<const uint32_t> misses, std::string_view noun, json::array& notes) {
  Evaluator evaluator(program, kShownStepLimit);
  for (const uint32_t miss : misses.first(std::min(misses.size(), kMaxShownMisses))) {
    const Value result = evaluator.Run(examples[miss].inputs);
    std::string outcome = "is missed";
    if (!result.failed()) {
      outcome = "gives " + Abridged(ToJsonText(result, type.result()));
    } else if (!result.gave_up()) {
      outcome = fmt::format("fails: {}", Describe(result.failure()));
    }
    notes.emplace_back(fmt::format("{} {} {} {}", noun, miss + 1,
                                   Abridged(FormatExample(examples[miss], type)), outcome));
  }
  if (misses.size() > kMaxShownMisses) {
    notes.emplace_back(fmt::format("And {} more.", misses.size() - kMaxShownMisses));
  }
}

// What a person should know about the problem.
json::array Notes(const Snapshot& snapshot, const ProblemView& view) {
  json::array notes;
  if (view.status == Status::kInvalid) return json::array(1, json::string(view.problem->error));
  const Task& task = view.task();
  if (const Candidate* best = view.best_programs->best()) {
    if (view.status == Status::kSolved) {
      if (!best->verdict.trusted) notes.emplace_back("Not trusted yet: more examples would help.");
      return notes;
    }
    NoteMisses(best->program, task.type, task.examples, best->verdict.misses, "Example", notes);
    NoteMisses(best->program, task.type, view.problem->tests, view.failed_tests, "Test", notes);
  } else if (const std::optional<std::string> obstacle = snapshot.Obstacle(view)) {
    notes.emplace_back(fmt::format("No program can exist: {}", *obstacle));
  } else if (const std::optional<Candidate>& miss = view.best_programs->nearest_miss) {
    notes.emplace_back(fmt::format("Nearest miss, right on {} of {} examples: {}",
                                   task.examples.size() - miss->verdict.misses.size(),
                                   task.examples.size(), snapshot.Text(view, miss->program)));
  }
  return notes;
}

json::array ProblemRows(const Snapshot& snapshot) {
  auto problems = snapshot.problems;
  std::ranges::stable_sort(problems, {}, [](const auto& view) { return Urgency(*view); });
  json::array rows;
  for (const auto& view : problems) {
    const Term* program = view->program();
    rows.emplace_back(json::object{
        {"id", view->id()},
        {"description", view->problem->description},
        {"status", ToString(view->status)},
        {"urgency", Urgency(*view)},
        {"type", view->status == Status::kInvalid ? "" : ToString(view->task().type)},
        {"program", program == nullptr ? "" : snapshot.Text(*view, *program)},
        {"notes", Notes(snapshot, *view)},
        {"level", view->spent.level},
        {"cpu_seconds", view->spent.cpu_seconds},
    });
  }
  return rows;
}

// The current entries: those that save the most first, then the most used.
json::array LibraryRows(const Snapshot& snapshot) {
  absl::flat_hash_map<TaskKey, std::vector<std::string_view>> ids;
  for (const auto& view : snapshot.problems) ids[view->key].push_back(view->id());

  const Library& library = snapshot.library();
  const std::vector<Catalogue::Usage>& usage = snapshot.catalogue->usage;
  std::vector<size_t> order(usage.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) {
    return std::pair(std::max(usage[i].saved_bits, 0.0), usage[i].uses);
  });

  json::array rows;
  for (const size_t i : order) {
    const LibraryEntry& entry = library.entries()[i];
    if (entry.retired) continue;
    const Function& function = *entry.function;
    json::array problems;
    for (const TaskKey key : usage[i].tasks) {
      for (const std::string_view id : ids[key]) problems.emplace_back(id);
    }
    // A caller that is a problem's solution is already listed as that problem.
    json::array callers;
    for (const uint64_t id : library.Callers(function.id())) {
      const LibraryEntry& caller = *library.Find(id);
      const bool listed = caller.origin == LibraryEntry::Origin::kSolution &&
                          std::ranges::count(usage[i].tasks, caller.task) > 0;
      if (!listed) callers.emplace_back(caller.name());
    }
    rows.emplace_back(json::object{
        {"name", entry.name()},
        {"origin", ToString(entry.origin)},
        {"type", ToString(function.type())},
        {"code", Print(function.code(), library.scope(), function.type(), entry.name())},
        {"uses", usage[i].uses},
        {"saved_bits", usage[i].saved_bits},
        {"problems", std::move(problems)},
        {"callers", std::move(callers)},
    });
  }
  return rows;
}

// The events that happened, timed from the first. A clock that was set back does not show.
std::vector<Event> Timeline(std::span<const Event> history) {
  std::vector<Event> timeline;
  double previous = 0;
  for (const Event& event : history) {
    if (event.kind == "gap") continue;
    const double time =
        timeline.empty() ? 0 : timeline.back().time + std::max(event.time - previous, 0.0);
    previous = event.time;
    timeline.emplace_back(event).time = time;
  }
  return timeline;
}

// An even sample of the moments at which a curve moves, and the last moment.
json::array ChartPoints(std::span<const Event> timeline) {
  std::vector<const Event*> changes;
  for (const Event& event : timeline) {
    if (changes.empty() || event.solved != changes.back()->solved ||
        event.bits != changes.back()->bits) {
      changes.push_back(&event);
    }
  }
  json::array points;
  const auto add = [&](const Event& event) {
    points.emplace_back(
        json::object{{"time", event.time}, {"solved", event.solved}, {"bits", event.bits}});
  };
  const size_t stride = changes.size() / kMaxChartPoints + 1;
  for (size_t i = 0; i < changes.size(); ++i) {
    if (i % stride == 0 || i + 1 == changes.size()) add(*changes[i]);
  }
  if (!timeline.empty()) add(timeline.back());
  return points;
}

json::array PromotionMarks(std::span<const Event> timeline, const Library& library) {
  json::array marks;
  for (const Event& event : timeline) {
    const LibraryEntry* entry = event.kind == "promoted" ? library.Find(event.id) : nullptr;
    if (entry == nullptr) continue;
    marks.emplace_back(
        json::object{{"time", event.time}, {"solved", event.solved}, {"name", entry->name()}});
  }
  return marks;
}

}  // namespace

std::string RenderReport(const Snapshot& snapshot, std::span<const Event> history,
                         std::string_view title) {
  const report::Graph graph = report::DrawLibrary(*snapshot.catalogue);
  const std::vector<Event> timeline = Timeline(history);
  json::object counts;
  for (const Status status : kStatuses) counts[ToString(status)] = snapshot.count(status);

  json::object bank;
  bank["title"] = title;
  bank["sweeps"] = snapshot.sweeps;
  bank["cpu_seconds"] = snapshot.cpu_seconds;
  bank["last_time"] = history.empty() ? 0 : history.back().time;
  bank["warnings"] = json::array(snapshot.warnings.begin(), snapshot.warnings.end());
  bank["counts"] = std::move(counts);
  bank["problems"] = ProblemRows(snapshot);
  bank["library"] = LibraryRows(snapshot);
  bank["history"] = ChartPoints(timeline);
  bank["promotions"] = PromotionMarks(timeline, snapshot.library());
  bank["graph"] = {{"names", json::array(graph.names.begin(), graph.names.end())},
                   {"note", graph.note}};

  // With no `<` in it, nothing in the data can end its <script> element.
  const std::string data = absl::StrReplaceAll(JsonText(bank), {{"<", "\\u003c"}});
  return fmt::format(kReportPage, fmt::arg("style", kReportStyle), fmt::arg("graph", graph.svg),
                     fmt::arg("bank", data),
                     fmt::arg("script", fmt::format("{}\n{}", kReportCharts, kReportScript)));
}

}  // namespace levin
