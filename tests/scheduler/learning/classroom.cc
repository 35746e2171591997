#include "tests/scheduler/learning/classroom.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "fmt/format.h"
#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "interpreter/random_data.h"

namespace levin::test {

Background SmallBackground(const NamedCode& definitions) {
  Background background;
  for (const char* name : {"nil", "cons", "car", "cdr", "fold", "if", "+", "-", "*", "<", "="}) {
    background.vocabulary.functions.push_back({FindBuiltin(name), 5});
  }
  for (const int number : {0, 1}) background.vocabulary.constants.push_back({Term::Int(number), 4});
  background.vocabulary.variable_bits = 1;
  Scope scope;
  for (const auto& [name, code] : definitions) {
    const FunctionPtr function = Function::Define(Parse(code, scope, {.self = name}));
    scope.Bind(name, function);
    background.definitions.push_back({name, function});
    background.vocabulary.functions.push_back({function, 5});
  }
  return background;
}

Classroom::Classroom(LearningOptions options, Background background)
    : learner_(std::make_unique<Learner>(std::move(background), options)) {}

TaskKey Classroom::Pose(const std::string& name, std::string_view type, std::string_view reference,
                        std::optional<Datum> wrong) {
  auto task = std::make_shared<Task>();
  task->type = ParseType(type);
  Evaluator evaluator(Parse(reference, learner_->scope()));
  Random random(HashBytes(reference));
  while (task->examples.size() < 16) {
    Example example;
    for (const Type parameter : task->type.parameters()) {
      example.inputs.push_back(RandomDatum(parameter, random));
    }
    const Value output = evaluator.Run(example.inputs);
    if (output.failed()) continue;
    example.output = Datum(output);
    task->examples.push_back(std::move(example));
  }
  if (wrong) task->examples.back().output = *std::move(wrong);
  if (tasks_.contains(name)) Delete(name);
  tasks_[name] = task;
  return learner_->AddProblem(task, name, std::filesystem::path(name).filename().string());
}

void Classroom::Delete(const std::string& name) {
  learner_->RemoveProblem(Key(name), name);
  tasks_.erase(name);
}

Changes Classroom::Tell(const std::string& name, std::string_view program) {
  return Tell(name, Parse(program, learner_->scope()));
}

Changes Classroom::Tell(const std::string& name, const Term& program) {
  const Verdict verdict = VerdictOn(*tasks_.at(name), program, *learner_->prices());
  return learner_->Absorb(Key(name), {{program, verdict}}, *learner_->prices(), sweep_);
}

TaskKey Classroom::Solve(const std::string& name, std::string_view type, std::string_view program) {
  const TaskKey key = Pose(name, type, program);
  Tell(name, program);
  return key;
}

Changes Classroom::Promote() {
  const std::shared_ptr<Promotion> promotion = learner_->PlanPromotion();
  if (promotion == nullptr) return {};
  promotion->Run([] { return true; });
  return learner_->Apply(*promotion, sweep_++);
}

std::vector<Record> Classroom::Records() {
  for (Record& record : learner_->TakeRecords()) store_[record.key] = std::move(record.value);
  std::vector<Record> records;
  for (const auto& [key, value] : store_) {
    if (!value.empty()) records.push_back({key, value});
  }
  return records;
}

void Classroom::Restart(LearningOptions options, Background background) {
  learner_ = std::make_unique<Learner>(std::move(background), options, Records());
  for (const auto& [name, task] : tasks_)
    learner_->AddProblem(task, name, std::filesystem::path(name).filename().string());
}

std::string Classroom::Program(const std::string& name) const {
  const auto best_programs = learner_->BestProgramsOf(Key(name));
  return best_programs->best() == nullptr
             ? ""
             : Print(best_programs->best()->program, learner_->scope(), tasks_.at(name)->type);
}

int64_t Classroom::Evaluate(std::string_view expression) const {
  Evaluator evaluator(Parse(fmt::format("(lambda (unused) {})", expression), learner_->scope()));
  return evaluator.Run(std::vector{Datum::Int(0)}).AsInt();
}

LibraryEntry Classroom::Entry(std::string_view name) const {
  const LibraryEntry* entry = learner_->catalogue()->library.Find(name);
  if (entry == nullptr) throw std::out_of_range(fmt::format("no {} in\n{}", name, Describe()));
  return *entry;
}

std::vector<std::string> Classroom::Current() const {
  std::vector<std::string> names;
  for (const LibraryEntry& entry : learner_->catalogue()->library.entries()) {
    if (!entry.retired) names.push_back(entry.name());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<double> Classroom::Price(const std::string& task, std::string_view function) const {
  const uint64_t id = learner_->scope().Find(function)->id();
  std::optional<double> cheapest;
  for (const Pricing& pricing : learner_->Pricings(Key(task), 1 << 24, Pass::kDeep)) {
    for (const auto& [offered, bits] : pricing.vocabulary->functions) {
      if (offered->id() == id) cheapest = std::min(bits, cheapest.value_or(bits));
    }
  }
  return cheapest;
}

std::string Classroom::Describe() const {
  std::set<std::string> lines;
  const auto catalogue = learner_->catalogue();
  for (size_t i = 0; i < catalogue->usage.size(); ++i) {
    const LibraryEntry& entry = catalogue->library.entries()[i];
    lines.insert(fmt::format("{} {} {} retired={} uses={} saves={:.3f}",
                             fmt::join(entry.names, "/"), ToString(entry.origin),
                             Print(entry.function->code(), learner_->scope()), entry.retired,
                             catalogue->usage[i].uses, catalogue->usage[i].saved_bits));
  }
  for (const auto& [name, task] : tasks_) lines.insert(fmt::format("{}: {}", name, Program(name)));
  return fmt::format("{}\n{:.3f} bits", fmt::join(lines, "\n"), learner_->description_bits());
}

}  // namespace levin::test
