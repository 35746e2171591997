#include "scheduler/learning/records.h"

#include <algorithm>
#include <boost/json.hpp>
#include <exception>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "fmt/core.h"
#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "scheduler/learning/guide/guide.h"
#include "scheduler/learning/knowledge.h"

namespace levin {
namespace {

namespace json = boost::json;

constexpr std::string_view kSummaryKey = "summary";
constexpr std::string_view kGuideKey = "guide";
constexpr std::string_view kEntryPrefix = "entry/";
constexpr std::string_view kTaskPrefix = "task/";
constexpr std::string_view kPinPrefix = "pin/";

std::string KeyFor(std::string_view prefix, uint64_t id) {
  return fmt::format("{}{:016x}", prefix, id);
}

template <typename T>
void ReadField(const json::value& object, std::string_view key, T& field) {
  field = json::value_to<T>(object.at(key));
}

// For a field that the first release did not write.
template <typename T>
void ReadIfThere(const json::value& object, std::string_view key, T& field) {
  if (object.as_object().contains(key)) ReadField(object, key, field);
}

template <typename Enum>
Enum ReadEnum(const json::value& value, Enum last) {
  const auto number = value.to_number<uint8_t>();
  if (number > static_cast<uint8_t>(last)) throw InputError("a value is out of range");
  return static_cast<Enum>(number);
}

// Boost.JSON does not always read back the double that it wrote, and ties must break the same way
// after a restart.
std::string ExactText(double number) { return fmt::format("{}", number); }
double ReadExact(const json::value& text) { return std::stod(std::string(text.as_string())); }

json::value WriteCandidate(const Candidate& candidate, const Scope& scope) {
  const Verdict& verdict = candidate.verdict;
  return {{"program", Print(candidate.program, scope)},
          {"fit", static_cast<int>(verdict.fit)},
          {"misses", json::value_from(verdict.misses)},
          {"bits", ExactText(verdict.bits)},
          {"margin", ExactText(verdict.margin)},
          {"trusted", verdict.trusted},
          {"behaviour", verdict.behaviour},
          {"odds", ExactText(verdict.odds)},
          {"confidence", ExactText(verdict.confidence)},
          {"explains", verdict.explains},
          {"extrapolates", verdict.extrapolates}};
}

// Format 1 kept none.
bool HasConfidence(const json::value& candidate) {
  return candidate.as_object().contains("confidence");
}

Candidate ReadCandidate(const json::value& value, const Scope& scope) {
  Verdict verdict;
  verdict.fit = ReadEnum(value.at("fit"), Verdict::Fit::kMiss);
  ReadField(value, "misses", verdict.misses);
  verdict.bits = ReadExact(value.at("bits"));
  verdict.margin = ReadExact(value.at("margin"));
  ReadField(value, "trusted", verdict.trusted);
  if (HasConfidence(value)) {
    ReadField(value, "behaviour", verdict.behaviour);
    verdict.odds = ReadExact(value.at("odds"));
    verdict.confidence = ReadExact(value.at("confidence"));
    ReadField(value, "explains", verdict.explains);
    ReadIfThere(value, "extrapolates", verdict.extrapolates);
  } else {
    // All that its trust tells, until a run judges it again.
    verdict.confidence = verdict.trusted ? kTrustedConfidence : kTrustedConfidence / 2;
    verdict.odds = (1 / verdict.confidence) - 1;
  }
  return {Parse(value.at("program").as_string(), scope), std::move(verdict)};
}

KnownTask ReadKnownTask(const json::value& value, const Scope& scope) {
  BestPrograms best_programs;
  for (const json::value& item : value.at("candidates").as_array()) {
    Candidate candidate = ReadCandidate(item, scope);
    if (candidate.verdict.fit == Verdict::Fit::kMiss) {
      best_programs.nearest_miss = std::move(candidate);
    } else {
      best_programs.programs.push_back(std::move(candidate));
    }
  }
  ReadField(value, "solved_sweep", best_programs.solved_sweep);
  ReadField(value, "improved_sweep", best_programs.improved_sweep);
  best_programs.was_trusted = best_programs.trusted();
  ReadIfThere(value, "was_trusted", best_programs.was_trusted);
  KnownTask known;
  uint64_t sketch = 0;
  ReadIfThere(value, "sketch", sketch);
  const bool unjudged = value.at("unjudged").as_bool() ||
                        !std::ranges::all_of(value.at("candidates").as_array(), HasConfidence);
  known.answers = Answers(std::move(best_programs), sketch, unjudged);
  known.answers.set_fresh(value.at("fresh").as_bool());
  const FunctionPtr entry = scope.Find(value.at("entry").as_string());
  if (entry != nullptr && entry->is_defined()) known.entry = entry->id();
  json::object problems;
  ReadIfThere(value, "problems", problems);
  for (const auto& [id, names] : problems) {
    auto [wanted, given] = json::value_to<std::pair<std::string, std::string>>(names);
    known.problems[id] = {std::move(wanted), std::move(given)};
  }
  return known;
}

// `depth` is one more than that of anything that the entry calls, and so an order to read in.
json::value WriteEntry(const LibraryEntry& entry, uint32_t depth, const Scope& scope) {
  const Function& function = *entry.function;
  return {{"names", json::value_from(entry.names)},
          {"code", Print(function.code(), scope, function.type(), entry.name())},
          {"type", ToFullString(function.type())},
          {"depth", depth},
          {"origin", static_cast<int>(entry.origin)},
          {"behaviour", entry.behaviour},
          {"task", entry.task},
          {"former_task", entry.former_task},
          {"features", json::value_from(entry.features)},
          {"convincing", entry.convincing},
          {"margin", entry.margin},
          {"disputed_bits", entry.disputed_bits},
          {"sweep", entry.sweep},
          {"retired", entry.retired}};
}

FunctionPtr ReadFunction(const json::value& value, const Scope& scope, const std::string& name) {
  const Type type = ParseType(value.at("type").as_string());
  return Function::Define(Parse(value.at("code").as_string(), scope, {.self = name, .type = type}),
                          type);
}

LibraryEntry ReadEntry(const json::value& value, const Scope& scope) {
  LibraryEntry entry;
  ReadField(value, "names", entry.names);
  entry.function = ReadFunction(value, scope, entry.names.at(0));
  entry.origin = ReadEnum(value.at("origin"), LibraryEntry::Origin::kMined);
  ReadField(value, "behaviour", entry.behaviour);
  ReadField(value, "task", entry.task);
  ReadIfThere(value, "former_task", entry.former_task);
  ReadIfThere(value, "features", entry.features);
  ReadField(value, "convincing", entry.convincing);
  ReadField(value, "margin", entry.margin);
  ReadIfThere(value, "disputed_bits", entry.disputed_bits);
  ReadField(value, "sweep", entry.sweep);
  ReadField(value, "retired", entry.retired);
  entry.hides_builtin = std::ranges::any_of(
      entry.names, [](const std::string& name) { return FindBuiltin(name) != nullptr; });
  return entry;
}

Library ReadLibrary(std::span<const Record> records) {
  std::vector<json::value> values;
  std::vector<std::tuple<uint32_t, std::string_view, size_t>> order;
  for (const Record& record : records) {
    if (!record.key.starts_with(kEntryPrefix)) continue;
    values.push_back(json::parse(record.value));
    order.emplace_back(values.back().at("depth").to_number<uint32_t>(), record.key, order.size());
  }
  std::ranges::sort(order);
  Library library;
  for (const auto& [depth, key, index] : order)
    library.Add(ReadEntry(values[index], library.scope()));
  return library.Sorted();
}

Knowledge::Summary ReadSummary(const json::value& value) {
  Knowledge::Summary summary;
  ReadField(value, "version", summary.version);
  ReadField(value, "imports", summary.imports);
  const auto defined = json::value_to<std::vector<std::string>>(value.at("defined"));
  summary.defined = {defined.begin(), defined.end()};
  ReadIfThere(value, "mistake_bits", summary.mistake_bits);
  ReadField(value, "background", summary.background_hash);
  ReadField(value, "reuse", summary.learnt_with.reuse);
  ReadField(value, "mining", summary.learnt_with.mining);
  ReadField(value, "weights", summary.learnt_with.weights);
  return summary;
}

Vocabulary ReadVocabulary(const json::value& value, const Scope& scope) {
  Vocabulary vocabulary;
  vocabulary.variable_bits = ReadExact(value.at("variable"));
  for (const auto& [name, bits] : value.at("functions").as_object()) {
    FunctionPtr function = scope.Find(name);
    if (function == nullptr)
      throw InputError(fmt::format("nothing is called {}", std::string_view(name)));
    vocabulary.functions.push_back({std::move(function), ReadExact(bits)});
  }
  for (const auto& [text, bits] : value.at("constants").as_object()) {
    vocabulary.constants.push_back({Parse(text, scope), ReadExact(bits)});
  }
  return vocabulary;
}

// The entries that are in both libraries, but have lost a name.
absl::flat_hash_set<uint64_t> Renamed(const Library& before, const Library& after) {
  absl::flat_hash_set<uint64_t> renamed;
  for (const LibraryEntry& entry : before.entries()) {
    const LibraryEntry* now = after.Find(entry.function->id());
    const auto is_lost = [&](const std::string& name) { return after.Find(name) != now; };
    if (now != nullptr && std::ranges::any_of(entry.names, is_lost))
      renamed.insert(entry.function->id());
  }
  return renamed;
}

void WriteWithCallees(const FunctionPtr& function, Scope& scope, json::array& functions) {
  if (scope.Find(scope.NameOf(*function)) != nullptr) return;
  for (const FunctionPtr& callee : Callees(function->code()))
    WriteWithCallees(callee, scope, functions);
  const std::string name = fmt::format("pinned-{}", functions.size());
  functions.push_back({{"name", name},
                       {"code", Print(function->code(), scope, function->type(), name)},
                       {"type", ToFullString(function->type())}});
  scope.Bind(name, function);
}

[[noreturn]] void FailAsDamaged(const std::exception& error) {
  throw StateError(fmt::format("the stored library is damaged: {}", error.what()));
}

Record SummaryRecord(const Knowledge& knowledge) {
  const Scope& scope = knowledge.library().scope();
  const Vocabulary& vocabulary = knowledge.background().vocabulary;
  const Knowledge::Summary& summary = knowledge.summary();
  json::object functions;
  for (const auto& [function, bits] : vocabulary.functions) {
    functions[scope.NameOf(*function)] = ExactText(bits);
  }
  json::object constants;
  for (const auto& [term, bits] : vocabulary.constants)
    constants[Print(term, scope)] = ExactText(bits);
  const json::value value = {{"version", summary.version},
                             {"imports", json::value_from(summary.imports)},
                             {"defined", json::value_from(summary.defined)},
                             {"mistake_bits", summary.mistake_bits},
                             {"background", summary.background_hash},
                             {"reuse", summary.learnt_with.reuse},
                             {"mining", summary.learnt_with.mining},
                             {"weights", summary.learnt_with.weights},
                             {"variable", ExactText(vocabulary.variable_bits)},
                             {"functions", functions},
                             {"constants", constants}};
  return {std::string(kSummaryKey), json::serialize(value)};
}

Record GuideRecord(const Guide& guide) {
  if (guide.trained_at() == 0) return {std::string(kGuideKey), ""};
  const json::value value = {
      {"symbols", json::array(guide.symbols().begin(), guide.symbols().end())},
      {"weights", guide.weights()},
      {"trained_at", guide.trained_at()}};
  return {std::string(kGuideKey), json::serialize(value)};
}

Guide ReadGuide(const json::value& value) {
  return {json::value_to<std::vector<uint64_t>>(value.at("symbols")),
          value.at("weights").as_string(), value.at("trained_at").to_number<size_t>()};
}

Record TaskRecord(const Knowledge& knowledge, TaskKey key) {
  const auto found = knowledge.tasks().find(key);
  if (found == knowledge.tasks().end()) return {KeyFor(kTaskPrefix, key), ""};
  const KnownTask& known = found->second;
  json::array candidates;
  for (const Candidate& candidate : known.answers.programs()->Candidates()) {
    candidates.push_back(WriteCandidate(candidate, knowledge.library().scope()));
  }
  json::object problems;
  for (const auto& [id, name] : known.problems) problems[id] = json::array{name.wanted, name.given};
  const LibraryEntry* entry = knowledge.library().Find(known.entry);
  const json::value value = {{"candidates", candidates},
                             {"solved_sweep", known.answers.programs()->solved_sweep},
                             {"improved_sweep", known.answers.programs()->improved_sweep},
                             {"was_trusted", known.answers.programs()->was_trusted},
                             {"entry", entry == nullptr ? "" : entry->name()},
                             {"problems", problems},
                             {"sketch", known.answers.sketch()},
                             {"fresh", known.answers.fresh()},
                             {"unjudged", known.answers.unjudged()}};
  return {KeyFor(kTaskPrefix, key), json::serialize(value)};
}

Record PinRecord(const std::string& id, const Pins& pins) {
  Record record{std::string(kPinPrefix) + id, ""};
  if (!pins.contains(id)) return record;
  Scope scope;
  json::array functions;
  WriteWithCallees(pins.at(id), scope, functions);
  record.value = json::serialize(functions);
  return record;
}

// What turns the records of the library `before` into those of `knowledge`, with the tasks whose
// text has a name that has moved. If the `background` has changed, that is everything.
std::vector<Record> LibraryRecords(const Library& before, const Knowledge& knowledge,
                                   bool background) {
  const Library& after = knowledge.library();
  const absl::flat_hash_set<uint64_t> renamed = Renamed(before, after);
  const auto is_outdated = [&](const Term& code) {
    const auto is_renamed = [&](const FunctionPtr& callee) {
      return renamed.contains(callee->id());
    };
    return background || (!renamed.empty() && std::ranges::any_of(Callees(code), is_renamed));
  };
  std::vector<Record> records;
  for (const auto& [key, known] : knowledge.tasks()) {
    if (renamed.contains(known.entry) || std::ranges::any_of(known.answers.programs()->Candidates(),
                                                             is_outdated, &Candidate::program)) {
      records.push_back(TaskRecord(knowledge, key));
    }
  }
  for (const LibraryEntry& entry : before.entries()) {
    const uint64_t id = entry.function->id();
    if (after.Find(id) == nullptr) records.push_back({KeyFor(kEntryPrefix, id), ""});
  }
  absl::flat_hash_map<uint64_t, uint32_t> depths;
  for (const LibraryEntry& entry : after.entries()) {
    const uint64_t id = entry.function->id();
    uint32_t depth = 0;
    for (const FunctionPtr& callee : Callees(entry.function->code())) {
      depth = std::max(depth, depths.at(callee->id()) + 1);
    }
    depths[id] = depth;
    const LibraryEntry* earlier = before.Find(id);
    if (earlier == nullptr || *earlier != entry || is_outdated(entry.function->code())) {
      records.push_back(
          {KeyFor(kEntryPrefix, id), json::serialize(WriteEntry(entry, depth, after.scope()))});
    }
  }
  return records;
}

}  // namespace

void UnsavedRecords::NoteReplacement(const Knowledge& before, const Knowledge& after) {
  if (!library_) library_.emplace(before.library());
  rebased_ = rebased_ || before.summary().background_hash != after.summary().background_hash;
  retrained_ = retrained_ || &before.guide() != &after.guide();
  for (const auto& [key, was] : before.tasks()) {
    const auto now = after.tasks().find(key);
    const auto stored = [](const KnownTask& known) {
      return std::tuple(known.answers.programs().get(), known.entry, known.answers.fresh(),
                        known.answers.unjudged());
    };
    if (now == after.tasks().end() || stored(now->second) != stored(was) ||
        now->second.problems != was.problems) {
      tasks_.insert(key);
    }
  }
}

std::vector<Record> UnsavedRecords::Take(const Knowledge& knowledge, const Pins& pins) {
  std::vector<Record> records;
  if (library_) {
    records = LibraryRecords(*library_, knowledge, rebased_);
    records.push_back(SummaryRecord(knowledge));
  }
  if (retrained_) records.push_back(GuideRecord(knowledge.guide()));
  for (const TaskKey key : tasks_) records.push_back(TaskRecord(knowledge, key));
  for (const std::string& id : pins_) records.push_back(PinRecord(id, pins));
  *this = {};
  return records;
}

Knowledge ReadRecords(std::span<const Record> records) try {
  Library library = ReadLibrary(records);
  Background background;
  Knowledge::Tasks tasks;
  Knowledge::Summary summary;
  Guide guide;
  for (const Record& record : records) {
    if (record.key == kSummaryKey) {
      const json::value value = json::parse(record.value);
      summary = ReadSummary(value);
      background.vocabulary = ReadVocabulary(value, library.scope());
    } else if (record.key == kGuideKey) {
      guide = ReadGuide(json::parse(record.value));
    } else if (record.key.starts_with(kTaskPrefix)) {
      const TaskKey key = std::stoull(record.key.substr(kTaskPrefix.size()), nullptr, 16);
      tasks[key] = ReadKnownTask(json::parse(record.value), library.scope());
    }
  }
  return {std::move(background), std::move(library), std::move(tasks), std::move(summary),
          std::move(guide)};
} catch (const std::exception& error) {
  FailAsDamaged(error);
}

Pins ReadPins(std::span<const Record> records) try {
  Pins pins;
  for (const Record& record : records) {
    if (!record.key.starts_with(kPinPrefix)) continue;
    Scope scope;
    const json::value functions = json::parse(record.value);
    for (const json::value& value : functions.as_array()) {
      const std::string name(value.at("name").as_string());
      scope.Bind(name, ReadFunction(value, scope, name));
      pins[record.key.substr(kPinPrefix.size())] = scope.Find(name);
    }
  }
  return pins;
} catch (const std::exception& error) {
  FailAsDamaged(error);
}

}  // namespace levin
