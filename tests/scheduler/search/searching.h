// Tasks and vocabularies from a few lines of text, and the sweep of one task.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "interpreter/builtins.h"
#include "interpreter/random_data.h"
#include "scheduler/judge/verdict.h"
#include "scheduler/search/attempt.h"
#include "tests/interpreter/programs.h"

namespace levin {

inline const Checkpoint kNeverStop = [] { return true; };

// The functions named, at 4 bits each, with 0 and 1.
inline Vocabulary VocabularyOf(const std::string& names, bool open_literals = true,
                               const Scope& scope = {}) {
  Vocabulary vocabulary;
  for (const std::string& name : std::vector<std::string>(absl::StrSplit(names, ' ')))
    vocabulary.functions.push_back({scope.Find(name), 4});
  vocabulary.constants = {{Term::Int(0), 4}, {Term::Int(1), 4}};
  vocabulary.open_literals = open_literals;
  return vocabulary;
}

// The set `core`.
inline Vocabulary StandardLibrary() {
  Vocabulary vocabulary = VocabularyOf("if");
  vocabulary.functions.clear();
  for (const FunctionPtr& function : Builtins()) {
    if (function->builtin().price > 0)
      vocabulary.functions.push_back({function, function->builtin().price});
  }
  return vocabulary;
}

// Adds what `program` makes of `inputs` as an example, unless it fails.
inline void AddExample(Task& task, const Term& program, std::vector<Datum> inputs) {
  Evaluator evaluator(program);
  const Value output = evaluator.Run(inputs);
  if (!output.failed()) task.examples.push_back({std::move(inputs), Datum(output)});
}

// Examples of `program` on the given inputs of its one argument, or else on `count` random ones.
inline Task TaskOf(const std::string& program, const std::vector<std::string>& inputs = {},
                   size_t count = 12, uint64_t seed = 0) {
  const Term term = Parse(program, {});
  Task task{.type = Ground(InferType(term)), .examples = {}, .constants = {}, .sketch = {}};
  for (const std::string& input : inputs) {
    const Term argument = Parse(input, {});
    task.type = Ground(InferType(term, Type::Function({InferType(argument)}, Type::Variable(9))));
    AddExample(task, term, {EvaluateConstant(argument).value_or(Datum())});
  }
  for (Random random(seed); inputs.empty() && task.examples.size() < count;) {
    std::vector<Datum> arguments;
    for (const Type type : task.type.parameters()) arguments.push_back(RandomDatum(type, random));
    AddExample(task, term, std::move(arguments));
  }
  return task;
}

// Examples of `program` on `count` consecutive integers.
inline Task SequenceTask(const std::string& program, int64_t count, int64_t start = 0) {
  std::vector<std::string> inputs;
  for (int64_t n = start; n < start + count; ++n) inputs.push_back(std::to_string(n));
  return TaskOf(program, inputs);
}

struct Swept {
  Term program = Term::Hole();
  Verdict verdict;
  uint64_t steps = 0;
  RuleCounts rules;
  // The budget at which the program was found.
  int doubling = 0;
};

// Doubles the budget until a program is trusted, and returns the best.
inline Swept SweepTask(const Task& task, const Vocabulary& vocabulary, int last_doubling = 21,
                       RuleSet without = 0) {
  const auto shared_task = std::make_shared<const Task>(task);
  const auto shared_vocabulary = std::make_shared<const Vocabulary>(vocabulary);
  Swept best;
  Effort effort;
  effort.without = without;
  for (int doubling = 14; doubling <= last_doubling && !best.verdict.trusted; ++doubling) {
    effort.steps = uint64_t{1} << doubling;
    const Findings findings = Attempt(shared_task, shared_vocabulary, effort).Run(kNeverStop);
    best.steps += findings.steps;
    AddCounts(findings.rules, best.rules);
    effort.focus.insert(effort.focus.end(), findings.counterexamples.begin(),
                        findings.counterexamples.end());
    for (const Term& program : findings.programs) {
      const Verdict verdict = VerdictOn(task, program, PriceList(vocabulary));
      if (best.program == Term::Hole() || Better(verdict, best.verdict))
        best = {program, verdict, best.steps, best.rules, doubling};
    }
  }
  return best;
}

inline bool Fits(const Task& task, const Term& program) {
  return program != Term::Hole() &&
         VerdictOn(task, program, PriceList(Vocabulary())).misses.empty();
}

}  // namespace levin
