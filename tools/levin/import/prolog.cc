// Metagol's and Popper's examples. A predicate becomes a function, whose output is its last
// argument, or else a yes-or-no question on all its arguments.
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "bank/problem.h"
#include "config/io/json_text.h"
#include "config/io/text.h"
#include "tools/levin/import/background.h"
#include "tools/levin/import/formats.h"
#include "tools/levin/import/prolog_file.h"

namespace levin {
namespace {

// The examples of one predicate.
using Target = std::vector<PrologFact>;
// Atoms and numbers, as JSON.
using Keys = std::set<std::string>;

std::vector<Target> TargetsOf(std::vector<std::vector<PrologFact>> example_sets) {
  std::vector<Target> targets;
  for (std::vector<PrologFact>& examples : example_sets) {
    std::map<std::pair<std::string, size_t>, Target> by_name_and_arity;
    for (PrologFact& example : examples) {
      Target& target = by_name_and_arity[{example.predicate, example.arguments.size()}];
      target.push_back(std::move(example));
    }
    for (auto& [key, target] : by_name_and_arity) targets.push_back(std::move(target));
  }
  return targets;
}

bool IsFlatTarget(const Target& target) { return std::ranges::all_of(target, &PrologFact::IsFlat); }
bool HasNegatives(const Target& target) { return !std::ranges::all_of(target, &PrologFact::holds); }

void AddKeys(const boost::json::array& values, Keys& keys) {
  for (const boost::json::value& value : values) {
    if (value.is_array()) {
      AddKeys(value.get_array(), keys);
    } else {
      keys.insert(JsonText(value));
    }
  }
}

Keys KeysOf(std::span<const PrologFact> facts) {
  Keys keys;
  for (const PrologFact& fact : facts) AddKeys(fact.arguments, keys);
  return keys;
}

// Whether the facts speak of the target's arguments. A few small numbers may be shared by chance.
bool IsDescribedBy(const Target& target, const Keys& known) {
  const Keys keys = KeysOf(target);
  size_t numbers = 0;
  for (const std::string& key : keys) {
    if (!known.contains(key)) continue;
    if (key.starts_with('"')) return true;
    ++numbers;
  }
  return IsFlatTarget(target) && numbers > 1 && 3 * numbers >= keys.size();
}

// Where one argument is a number in some facts and an atom in others, numbers are only names.
void MakeNumbersNames(std::span<const std::span<PrologFact>> groups) {
  std::map<std::pair<std::string, size_t>, boost::json::kind> kinds;
  bool mixed = false;
  const auto for_each_argument = [&](auto visit) {
    for (const std::span<PrologFact> facts : groups) {
      for (PrologFact& fact : facts) {
        for (size_t i = 0; i < fact.arguments.size(); ++i) visit(fact, i, fact.arguments[i]);
      }
    }
  };
  for_each_argument([&](const PrologFact& fact, size_t i, const boost::json::value& value) {
    mixed |= kinds.try_emplace({fact.predicate, i}, value.kind()).first->second != value.kind();
  });
  if (!mixed) return;
  for_each_argument([](const PrologFact&, size_t, boost::json::value& value) {
    if (!value.is_string()) value = JsonText(value);
  });
}

boost::json::array InputsOf(const PrologFact& fact) {
  boost::json::array inputs = fact.arguments;
  inputs.pop_back();
  return inputs;
}

// The line of the first example that gives an input a second output, or 0.
int SecondOutputLine(const Target& target) {
  std::map<std::string, const boost::json::value*> outputs;
  for (const PrologFact& fact : target) {
    if (!fact.holds) continue;
    const boost::json::value& output = fact.arguments.back();
    const auto entry = outputs.try_emplace(JsonText(InputsOf(fact)), &output).first;
    if (*entry->second != output) return fact.line;
  }
  return 0;
}

class PrologImport {
 public:
  PrologImport(PrologFile examples, const FactFile& background)
      : source_(std::move(examples)),
        takes_facts_(background.is_given || source_.calls_metagol),
        background_name_(background.name) {
    try {
      if (background.is_given || !source_.calls_metagol) other_ = ReadPrologFile(background.text);
    } catch (const LineError& error) {
      if (background.is_given) throw InputError(error.In(background.name));
    }
    facts_ = std::move(other_.facts);
    if (takes_facts_) facts_.insert(facts_.end(), source_.facts.begin(), source_.facts.end());
  }

  ForeignFile Run() {
    std::vector<Target> targets = TargetsOf(std::move(source_.example_sets));
    const Keys known = KeysOf(facts_);
    std::vector<bool> described;
    std::vector<std::span<PrologFact>> flat = {facts_};
    for (Target& target : targets) {
      described.push_back(IsDescribedBy(target, known));
      if (described.back() && IsFlatTarget(target)) flat.emplace_back(target);
    }
    const bool defines = takes_facts_ && std::ranges::count(described, true) > 0;
    if (defines) {
      MakeNumbersNames(flat);
      Language language = Language::kCore;
      if (flat.size() == 1 + targets.size()) {
        language = std::ranges::all_of(targets, HasNegatives) ? Language::kWithNegation
                                                              : Language::kHornClauses;
      }
      file_.settings = BackgroundSettings(facts_, language);
    }
    for (size_t i = 0; i < targets.size(); ++i) Add(targets[i], described[i]);
    if (targets.empty() && !source_.calls_metagol)
      Note("found no pos(...) fact, and no call of `learn`");
    ReportLeftOut(defines);
    return std::move(file_);
  }

 private:
  void Add(const Target& target, bool is_described) {
    const std::string name = Excerpt(target[0].predicate);
    const bool is_flat = IsFlatTarget(target);
    std::set<std::string> functors;
    for (const PrologFact& fact : target)
      functors.insert(fact.functors.begin(), fact.functors.end());
    const bool has_one_argument = target[0].arguments.size() == 1;
    const int second_output = SecondOutputLine(target);
    const bool is_question = has_one_argument || (second_output != 0 && HasNegatives(target)) ||
                             (takes_facts_ && is_flat && (is_described || HasNegatives(target)));
    if (is_flat && is_described && !takes_facts_) {
      Note("left out {}, whose arguments are only keys into {}; name that file with --background",
           name, background_name_);
    } else if (functors.size() > 1) {
      Note("left out {}, whose terms have more than one functor", name);
    } else if (!is_question && second_output != 0) {
      Note(
          "left out {}, which is not a function: line {} gives an input a second output; add "
          "negative examples or --background",
          name, second_output);
    } else {
      if (is_question && is_flat && !takes_facts_) {
        Note(
            "the arguments of {} may be only keys into a background file, and then no program "
            "over them means anything; name that file with --background",
            name);
      }
      AddProblem(target, is_question);
    }
  }

  void AddProblem(const Target& target, bool is_question) {
    // Past the limit it is negative examples that go, as there are far more of those.
    const auto positives =
        static_cast<size_t>(std::ranges::count(target, true, &PrologFact::holds));
    const size_t room = kMaxExamples - std::min(positives, kMaxExamples);
    const size_t stride = 1 + (target.size() - positives) / (room + 1);
    boost::json::array examples;
    std::set<std::string> seen;
    for (size_t negatives = 0; const PrologFact& fact : target) {
      if (!fact.holds && !is_question) {
        negatives_.Add(fact.line);
      } else if (!fact.holds && ++negatives % stride != 0) {
        surplus_.Add(fact.line);
      } else {
        boost::json::object example = is_question
                                          ? MakeExample(fact.arguments, fact.holds)
                                          : MakeExample(InputsOf(fact), fact.arguments.back());
        if (seen.insert(JsonText(example)).second) examples.push_back(std::move(example));
      }
    }
    ForeignProblem& problem = file_.problems.emplace_back();
    problem.name = target[0].predicate;
    problem.fields["examples"] = std::move(examples);
    problem.is_untyped = true;
  }

  void ReportLeftOut(bool defines) {
    source_.computed_examples.Report(
        "examples that the program computes; write them out as lists, or as pos(...) facts", file_);
    source_.unreadable_examples.Report("examples with variables, operators or bodies", file_);
    negatives_.Report("negative examples, since each input has just one right output", file_);
    surplus_.Report(fmt::format("negative examples past the limit of {}", kMaxExamples), file_);
    source_.rules.Report("other clauses; rules go under `define` in levin.yaml", file_);
    if (!takes_facts_) {
      source_.fact_lines.Report("other facts; name this file with --background too", file_);
      return;
    }
    other_.rules.Report(
        fmt::format("the clauses of {} that are not ground facts", background_name_), file_);
    if (!defines && !facts_.empty()) Note("left out the facts, which do not bear on the examples");
  }

  template <typename... Parts>
  void Note(fmt::format_string<Parts...> format, Parts&&... parts) {
    file_.notes.push_back(fmt::format(format, std::forward<Parts>(parts)...));
  }

  PrologFile source_;
  PrologFile other_;
  // If not, `facts_` only shows which arguments are keys.
  bool takes_facts_;
  std::string background_name_;
  std::vector<PrologFact> facts_;
  LeftOut negatives_;
  LeftOut surplus_;
  ForeignFile file_;
};

}  // namespace

ForeignFile ReadPrologExamples(std::string_view text, const FactFile& background) {
  return PrologImport(ReadPrologFile(text), background).Run();
}

}  // namespace levin
