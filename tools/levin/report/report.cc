#include "tools/levin/report/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "config/io/json_text.h"
#include "interpreter/printer.h"
#include "scheduler/engine/snapshot.h"
#include "tools/levin/query/discoveries.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/report/cards.js.h"
#include "tools/levin/report/chart.js.h"
#include "tools/levin/report/graph.h"
#include "tools/levin/report/page.css.h"
#include "tools/levin/report/page.html.h"
#include "tools/levin/report/page.js.h"
#include "tools/levin/report/problems.h"

namespace levin {
namespace {

namespace json = boost::json;

constexpr size_t kMaxChartPoints = 2000;
constexpr size_t kEntriesWithValues = 48;
// So many seconds with no work count as a break, such as the day between two nights.
constexpr double kLongBreak = 1800;

json::array IdsOf(std::span<const ProblemView* const> views) {
  json::array ids;
  for (const ProblemView* view : views) ids.emplace_back(view->id());
  return ids;
}

// The current entries: those that opened most problems first, then those that save the most.
json::array LibraryRows(const Snapshot& snapshot) {
  absl::flat_hash_map<TaskKey, std::vector<const ProblemView*>> views;
  for (const auto& view : snapshot.problems) {
    if (view->status != Status::kInvalid) views[view->key].push_back(view.get());
  }
  std::vector<Discovery> discoveries = RankDiscoveries(snapshot);
  std::ranges::stable_sort(discoveries, std::greater(), [&](const Discovery& discovery) {
    const Catalogue::Usage& usage = UsageOf(snapshot, *discovery.entry);
    return std::tuple(discovery.opened.size(), std::max(usage.saved_bits, 0.0), usage.uses);
  });

  const Library& library = snapshot.library();
  json::array rows;
  for (const auto& [entry, opened] : discoveries) {
    if (entry->retired) continue;
    const Function& function = *entry->function;
    const Catalogue::Usage& usage = UsageOf(snapshot, *entry);
    std::vector<const ProblemView*> users;
    for (const TaskKey key : usage.tasks)
      users.insert(users.end(), views[key].begin(), views[key].end());
    // Problems with the same examples may differ in their tests, and the worst outcome counts.
    const std::vector<const ProblemView*>& owners = views[entry->task];
    const auto worst = std::ranges::min_element(
        owners, {}, [](const ProblemView* view) { return report::Urgency(*view); });
    std::vector<std::string> values;
    if (rows.size() < kEntriesWithValues) values = SampleValues(entry->function, library.scope());
    rows.emplace_back(json::object{
        {"name", entry->name()},
        {"origin", ToString(entry->origin)},
        {"type", ToString(function.type())},
        {"code", Print(function.code(), library.scope(), function.type(), entry->name())},
        {"values", json::array(values.begin(), values.end())},
        {"saved_bits", usage.saved_bits},
        {"solves", IdsOf(owners)},
        {"kind", owners.empty() ? "" : report::KindOf(**worst)},
        {"opened", IdsOf(opened)},
        {"problems", IdsOf(users)},
        {"callers", CallersOf(snapshot, *entry)},
    });
  }
  return rows;
}

// The events that happened, each with a CPU time that never falls. A store of format 1 did not
// keep that, so there it is the time since the event before, unless that was a long break.
std::vector<Event> Timeline(std::span<const Event> history) {
  std::vector<Event> timeline;
  for (Event event : history) {
    if (event.kind == "gap") continue;
    if (!timeline.empty()) {
      const Event& before = timeline.back();
      const double elapsed = event.time - before.time;
      if (event.cpu_seconds == 0 && elapsed < kLongBreak)
        event.cpu_seconds = before.cpu_seconds + elapsed;
      event.cpu_seconds = std::max(event.cpu_seconds, before.cpu_seconds);
    }
    timeline.push_back(std::move(event));
  }
  return timeline;
}

// The moments at which work began again after a long break.
json::array Breaks(std::span<const Event> timeline) {
  json::array breaks;
  for (size_t i = 1; i < timeline.size(); ++i) {
    const Event& before = timeline[i - 1];
    const Event& after = timeline[i];
    if (after.time - before.time - (after.cpu_seconds - before.cpu_seconds) < kLongBreak) continue;
    breaks.push_back({{"time", after.cpu_seconds}, {"date", after.time}});
  }
  return breaks;
}

// An even sample of the moments at which a curve moves.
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
        json::object{{"time", event.cpu_seconds}, {"solved", event.solved}, {"bits", event.bits}});
  };
  const size_t stride = changes.size() / kMaxChartPoints + 1;
  for (size_t i = 0; i < changes.size(); ++i) {
    if (i % stride == 0 || i + 1 == changes.size()) add(*changes[i]);
  }
  return points;
}

json::array PromotionMarks(std::span<const Event> timeline, const Library& library) {
  json::array marks;
  for (const Event& event : timeline) {
    const LibraryEntry* entry = event.kind == "promoted" ? library.Find(event.id) : nullptr;
    if (entry == nullptr || entry->retired) continue;
    marks.emplace_back(json::object{
        {"time", event.cpu_seconds}, {"solved", event.solved}, {"name", entry->name()}});
  }
  return marks;
}

}  // namespace

std::string RenderReport(const Snapshot& snapshot, std::span<const Event> history,
                         std::string_view title) {
  const report::Graph graph = report::DrawLibrary(*snapshot.catalogue);
  const std::vector<Event> timeline = Timeline(history);
  json::array points = ChartPoints(timeline);
  double cpu_seconds = snapshot.cpu_seconds;
  if (!timeline.empty()) {
    // The curves end at the bank as it is, which files may have changed since the last event.
    cpu_seconds = std::max(cpu_seconds, timeline.back().cpu_seconds);
    points.push_back({{"time", cpu_seconds},
                      {"solved", snapshot.count(Status::kSolved)},
                      {"bits", timeline.back().bits}});
  }

  json::object bank;
  bank["title"] = title;
  bank["sweeps"] = snapshot.sweeps;
  bank["cpu_seconds"] = cpu_seconds;
  bank["last_time"] = history.empty() ? 0 : history.back().time;
  bank["warnings"] = json::array(snapshot.warnings.begin(), snapshot.warnings.end());
  bank["solved"] = snapshot.count(Status::kSolved);
  bank["kinds"] = json::array(report::kKinds.begin(), report::kKinds.end());
  bank["problems"] = report::ProblemRows(snapshot);
  bank["library"] = LibraryRows(snapshot);
  bank["points"] = std::move(points);
  bank["breaks"] = Breaks(timeline);
  bank["promotions"] = PromotionMarks(timeline, snapshot.library());
  bank["graph"] = {{"names", json::array(graph.names.begin(), graph.names.end())},
                   {"note", graph.note}};

  // With no `<` in it, nothing in the data can end its <script> element.
  const std::string data = absl::StrReplaceAll(JsonText(bank), {{"<", "\\u003c"}});
  return fmt::format(
      kReportPage, fmt::arg("style", kReportStyle), fmt::arg("graph", graph.svg),
      fmt::arg("bank", data),
      fmt::arg("script", fmt::format("{}\n{}\n{}", kReportCharts, kReportCards, kReportScript)));
}

}  // namespace levin
