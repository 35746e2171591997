#include "tools/levin/query/entries.h"

#include <cmath>
#include <set>

#include "bank/parallel.h"
#include "config/io/text.h"
#include "interpreter/inference.h"
#include "interpreter/printer.h"
#include "tools/levin/query/discoveries.h"

namespace levin {
namespace {

constexpr size_t kDiscoveriesShown = 20;

double RoundSeconds(double seconds) { return std::round(seconds * 1e4) / 1e4; }
// Downwards, so that no rounding takes it past the threshold of trust.
double RoundChance(double chance) { return std::floor(chance * 1e3) / 1e3; }

}  // namespace

double RoundBits(double bits) { return std::round(bits * 10) / 10; }

boost::json::object DescribeStatus(const Snapshot& snapshot) {
  boost::json::object counts;
  for (const Status status : kStatuses) counts[ToString(status)] = snapshot.count(status);
  boost::json::array workers;
  for (const WorkerView& worker : snapshot.workers) {
    workers.push_back({{"rank", worker.rank},
                       {"host", worker.host},
                       {"threads", worker.threads},
                       {"parts", worker.parts}});
  }
  boost::json::object rules;
  for (size_t i = 0; i < snapshot.rules.size(); ++i) {
    rules[search::Rules()[i].name] = {{"steps", snapshot.rules[i].steps},
                                      {"goals_met", snapshot.rules[i].goals_met}};
  }
  return {{"sweeps", snapshot.sweeps},
          {"counts", std::move(counts)},
          {"steps", snapshot.steps},
          {"cpu_seconds", RoundSeconds(snapshot.cpu_seconds)},
          {"bits", RoundBits(snapshot.bits)},
          {"seq", snapshot.last_event},
          {"paused", snapshot.paused},
          {"idle", snapshot.idle},
          {"workers", std::move(workers)},
          {"rules", std::move(rules)},
          {"warnings", boost::json::array(snapshot.warnings.begin(), snapshot.warnings.end())}};
}

boost::json::object DescribeBank(const Snapshot& snapshot) {
  boost::json::object bank = DescribeStatus(snapshot);
  boost::json::array& problems = bank["problems"].emplace_array();
  problems.resize(snapshot.problems.size());
  ForEachInParallel(problems.size(), snapshot.settings->threads, [&](size_t i) {
    problems[i] = DescribeProblem(snapshot, *snapshot.problems[i]);
  });
  boost::json::array& library = bank["library"].emplace_array();
  for (const LibraryEntry& entry : snapshot.library().entries()) {
    if (!entry.retired) library.emplace_back(DescribeEntry(snapshot, entry));
  }
  return bank;
}

boost::json::object DescribeInvalidProblem(const Problem& problem) {
  return {{"id", problem.id},
          {"revision", problem.revision},
          {"status", ToString(Status::kInvalid)},
          {"type", nullptr},
          {"program", nullptr},
          {"confidence", nullptr},
          {"trusted", false},
          {"tests_passed", 0},
          {"tests_total", problem.tests.size()},
          {"testing", false},
          {"steps", 0},
          {"cpu_seconds", 0},
          {"sweeps", 0},
          {"searched_bits", nullptr},
          {"solved_sweep", nullptr},
          {"first_solved_cpu_seconds", nullptr},
          {"resting", false},
          {"priority", problem.priority},
          {"pinned", false},
          {"error", problem.error}};
}

boost::json::object DescribeProblem(const Snapshot& snapshot, const ProblemView& view) {
  boost::json::object entry = DescribeInvalidProblem(*view.problem);
  entry["pinned"] = snapshot.catalogue->PinOf(view.id()) != nullptr;
  if (view.status == Status::kInvalid) return entry;
  entry["status"] = ToString(view.status);
  entry["type"] = ToString(view.task().type);
  entry["steps"] = view.spent.steps;
  entry["cpu_seconds"] = RoundSeconds(view.spent.cpu_seconds);
  entry["sweeps"] = view.spent.level;
  if (view.spent.searched_bits > 0) entry["searched_bits"] = view.spent.searched_bits;
  entry["resting"] = view.resting;
  entry["error"] = nullptr;
  if (const auto seconds = view.spent.first_solved_cpu_seconds)
    entry["first_solved_cpu_seconds"] = RoundSeconds(*seconds);
  if (view.program() == nullptr) return entry;
  entry["program"] = snapshot.Text(view, *view.program());
  entry["confidence"] = RoundChance(view.best_programs->best()->verdict.confidence);
  entry["trusted"] = view.best_programs->trusted();
  entry["tests_passed"] = view.tests_passed();
  entry["testing"] = view.testing;
  entry["solved_sweep"] = view.best_programs->solved_sweep;
  return entry;
}

const Catalogue::Usage& UsageOf(const Snapshot& snapshot, const LibraryEntry& entry) {
  return snapshot.catalogue->usage[&entry - snapshot.library().entries().data()];
}

boost::json::array CallersOf(const Snapshot& snapshot, const LibraryEntry& entry) {
  const std::vector<TaskKey>& tasks = UsageOf(snapshot, entry).tasks;
  const std::set<TaskKey> users(tasks.begin(), tasks.end());
  boost::json::array callers;
  for (const uint64_t id : snapshot.library().Callers(entry.function->id())) {
    const LibraryEntry& caller = *snapshot.library().Find(id);
    if (!users.contains(caller.task)) callers.emplace_back(caller.name());
  }
  return callers;
}

boost::json::object DescribeEntry(const Snapshot& snapshot, const LibraryEntry& entry) {
  const Function& function = *entry.function;
  const Catalogue::Usage& usage = UsageOf(snapshot, entry);
  return {{"name", entry.name()},
          {"type", ToString(function.type())},
          {"code", Print(function.code(), snapshot.scope(), function.type(), entry.name())},
          {"origin", ToString(entry.origin)},
          {"uses", usage.uses},
          {"saved_bits", RoundBits(usage.saved_bits)},
          {"sweep", entry.sweep},
          {"retired", entry.retired}};
}

boost::json::array DescribeLibrary(const Snapshot& snapshot, const LibraryFilter& filter) {
  if (filter.origin && filter.origin != "mined" && filter.origin != "solution" &&
      filter.origin != "defined") {
    throw InputError("an origin is mined, solution or defined, not " + Excerpt(*filter.origin));
  }
  const Type wanted = filter.type ? ParseType(*filter.type) : Type::Variable(0);
  const LibraryEntry* named = filter.name ? snapshot.library().Find(*filter.name) : nullptr;
  boost::json::array entries;
  for (const Discovery& discovery : RankDiscoveries(snapshot)) {
    const LibraryEntry& entry = *discovery.entry;
    if (filter.origin && ToString(entry.origin) != *filter.origin) continue;
    if (filter.name ? &entry != named : entry.retired) continue;
    if (filter.type && !Unify(entry.function->type(), wanted)) continue;
    boost::json::object fields = DescribeEntry(snapshot, entry);
    boost::json::array& opened = fields["opened"].emplace_array();
    for (const ProblemView* view : discovery.opened) opened.emplace_back(view->id());
    std::vector<std::string> values;
    if (!opened.empty() && entries.size() < kDiscoveriesShown)
      values = SampleValues(entry.function, snapshot.scope());
    fields["values"] = boost::json::array(values.begin(), values.end());
    entries.emplace_back(std::move(fields));
  }
  return entries;
}

}  // namespace levin
