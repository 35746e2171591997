#include "scheduler/judge/judge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "interpreter/hash.h"
#include "interpreter/pattern.h"
#include "scheduler/judge/evidence.h"
#include "scheduler/judge/nearby.h"
#include "scheduler/judge/variants.h"
#include "scheduler/judge/words.h"

namespace levin::search {
namespace {

// Bounds on the work. Ranking looks at the first probes only.
constexpr size_t kRankingProbes = 24;
constexpr size_t kMadeUpProbes = 16;
constexpr int64_t kNextTerms = 12;
constexpr size_t kSwappedArguments = 16;
constexpr uint64_t kStepsToWeigh = 4'000'000;
// Past this many misses, a variant's weight is too small to count.
constexpr size_t kMostRivalMisses = 3;
// Stands for the hash of an output where a program fails.
constexpr uint64_t kFailedOutput = 1;

// Functions have special cases at 0, at 1 and at the empty list, so what is found there is no sign
// of a mistake.
bool IsAtEdge(const Example& example, Type type) {
  if (example.inputs.size() > 1) return false;
  const Value value = example.inputs[0].value();
  const Type input = type.parameters()[0];
  return input.is_list() ? value.empty()
                         : input == Type::Int() && (value.AsInt() == 0 || value.AsInt() == 1);
}

// In `term`, and once in each function that it rests on.
double CountChoices(const Term& term, absl::flat_hash_set<uint64_t>& counted) {
  double choices = 0;
  Walk(term, [&](const Term& node) {
    if (node.kind() != Term::Kind::kCall) return;
    const Function& function = *node.function();
    if (function.builtin_name() == "if" || function.builtin_name() == "rewrite") ++choices;
    if (function.is_defined() && counted.insert(function.id()).second)
      choices += std::min(1.0, CountChoices(function.code(), counted));
  });
  return choices;
}

std::optional<int64_t> EndOfRange(const Task& task) {
  if (task.type.parameters().size() != 1 || task.type.parameters()[0] != Type::Int())
    return std::nullopt;
  std::set<int64_t> inputs;
  for (const Example& example : task.examples) inputs.insert(example.inputs[0].value().AsInt());
  const int64_t most = *inputs.rbegin();
  const bool is_filled = __int128_t{most} - *inputs.begin() < std::ssize(inputs);
  return is_filled && Value::FitsInline(most) ? std::optional(most) : std::nullopt;
}

// The next example with another output, going round, or that example itself.
const Example& ContrastTo(std::span<const Example> examples, size_t place) {
  size_t other = (place + 1) % examples.size();
  while (other != place && examples[other].output == examples[place].output)
    other = (other + 1) % examples.size();
  return examples[other];
}

double TabledFraction(const Term& program, const Task& task) {
  size_t items = 0;
  Walk(program, [&](const Term& term) {
    if (term.kind() == Term::Kind::kCall && term.function()->kind() == Function::Kind::kList)
      items += std::ranges::count(term.children(), Term::Kind::kLiteral, &Term::kind);
  });
  size_t outputs = 0;
  for (size_t i = 0; items > 0 && i < task.examples.size(); ++i)
    outputs += Weight(task.examples[i].output.value());
  return items == 0 ? 0 : std::min(1.0, static_cast<double>(items) / static_cast<double>(outputs));
}

double UnconditionalEdit(const Task& task) {
  if (task.type.result() != Type::Str() || task.type.parameters()[0] != Type::Str()) return 0;
  double kept = 0;
  size_t unchanged = 0;
  for (const Example& example : task.examples) {
    const Value text = example.inputs[0].value();
    if (std::ranges::any_of(text, [](Value c) { return IsMark(c) || IsDigit(c); })) return 0;
    kept += Closeness(text, example.output.value());
    unchanged += example.inputs[0] == example.output ? 1 : 0;
  }
  return unchanged % task.examples.size() == 0 ? kept / static_cast<double>(task.examples.size())
                                               : 0;
}

}  // namespace

uint32_t UsedParameters(const Term& program) {
  uint32_t used = 0;
  for (uint32_t index = 0; index < program.arity(); ++index)
    used |= (Uses(program.body(), index) ? 1U : 0U) << index;
  return used;
}

Judge::Judge(const Task& task, const PriceList& prices)
    : task_(task), prices_(prices), evidence_(EvidenceBits(task)), series_end_(EndOfRange(task)) {
  size_t heaviest = 0;
  for (const Example& example : task.examples) heaviest = std::max(heaviest, Weight(example));
  // Room for a program that is quadratic in its input.
  step_limit_ = static_cast<int64_t>(
      std::min<size_t>(1'000'000 + (16 * heaviest * heaviest), kDefaultStepLimit));
}

const Regularities& Judge::regularities() {
  return regularities_ ? *regularities_ : regularities_.emplace(task_);
}

uint32_t Judge::NovelArguments(std::span<const Datum> inputs) {
  uint32_t novel = 0;
  for (size_t i = 0; i < inputs.size(); ++i)
    novel = (novel << 1) | (regularities().IsNovel(inputs, i) ? 1 : 0);
  return novel;
}

std::span<const Judge::Probe> Judge::probes() {
  if (probes_) return *probes_;
  std::vector<Probe>& probes = probes_.emplace();
  for (const uint32_t index : task_.unlabelled.sample) {
    const std::vector<Datum>& inputs = task_.unlabelled.inputs[index];
    probes.push_back({inputs, Probe::Origin::kUnlabelled, NovelArguments(inputs)});
  }
  if (series_end_) {
    for (int64_t next = *series_end_ + 1; next <= *series_end_ + kNextTerms; ++next)
      probes.push_back({{Datum::Int(next)}, Probe::Origin::kBlended});
    return probes;
  }
  const auto make_up = [&](size_t up_to, Change change, Probe::Origin origin) {
    if (probes.size() >= up_to) return;
    for (std::vector<Datum>& inputs : NearbyInputs(task_, up_to - probes.size(), change))
      probes.push_back({std::move(inputs), origin});
  };
  const bool has_text = ReadsText(task_);
  make_up(has_text ? kMadeUpProbes / 2 : kMadeUpProbes, Change::kSwapWords,
          Probe::Origin::kBlended);
  if (has_text) make_up(kMadeUpProbes, Change::kSpliceWords, Probe::Origin::kSpliced);
  // A lone example may have nothing to be mixed with.
  if (probes.empty()) make_up(kMadeUpProbes, Change::kResize, Probe::Origin::kSpliced);
  return probes;
}

Value Judge::Evaluate(Evaluator& evaluator, std::span<const Datum> inputs) {
  const Value value = evaluator.Run(inputs);
  steps_ += evaluator.steps();
  return value;
}

Judge::Run Judge::RunExamples(const Term& program) {
  Run run;
  Evaluator evaluator(program, step_limit_);
  int64_t slowest = 0;
  bool gave_up = false;
  for (uint32_t i = 0; i < task_.examples.size(); ++i) {
    const Value wanted = task_.examples[i].output.value();
    // A program that loops once would take as long on every other example.
    const Value value = gave_up ? Value::Failed(Failure::kOutOfSteps)
                                : Evaluate(evaluator, task_.examples[i].inputs);
    gave_up = value.gave_up();
    slowest = std::max(slowest, evaluator.steps());
    if (Equal(value, wanted)) {
      run.explained_bits += evidence_[i];
      continue;
    }
    run.misses.push_back(i);
    run.partly_explained_bits += evidence_[i] * Closeness(value, wanted);
    run.excusable = run.excusable && !value.failed() && prices_.MayBeNoisy(task_) &&
                    2 * run.misses.size() < task_.examples.size() &&
                    !IsAtEdge(task_.examples[i], task_.type);
    if (!run.excusable) continue;
    run.correction_bits +=
        std::min(evidence_[i], CorrectionBits(value, wanted, task_.type.result()));
  }
  brief_limit_ = std::min(step_limit_, 10'000 + (16 * slowest));
  return run;
}

double Judge::Irregularity(const Term& program, uint64_t& behaviour) {
  Evaluator evaluator(program, brief_limit_);
  const uint32_t used = UsedParameters(program);
  // All the made-up inputs of one kind say as much as a real one.
  const double made_up_weight = (ReadsText(task_) ? 2.0 : 1.0) / kMadeUpProbes;
  std::array<double, Regularities::kKinds> breaches{};
  for (const Probe& probe : probes().first(std::min(probes().size(), kRankingProbes))) {
    const Value value = Evaluate(evaluator, probe.inputs);
    behaviour = Mix(behaviour, Hash(value));
    const bool is_real = probe.origin == Probe::Origin::kUnlabelled;
    // A spliced word may be nonsense, and a made-up number too large.
    const bool is_excused = value.failed()
                                ? value.gave_up() || probe.origin == Probe::Origin::kSpliced ||
                                      (!is_real && value.failure() == Failure::kOverflow)
                                : (probe.novel & used) != 0;
    if (is_excused) continue;
    const auto broken = regularities().Broken(probe.inputs, value);
    for (size_t kind = 0; kind < breaches.size(); ++kind) {
      if (broken[kind]) breaches[kind] += is_real ? 1 : made_up_weight;
    }
  }
  double irregularity = 0;
  for (const double count : breaches) irregularity += 1 - std::exp2(-count);
  return irregularity;
}

double Judge::Fragility(const Term& program) {
  constexpr size_t kShortSizes = 3;
  Evaluator evaluator(program, brief_limit_);
  const std::vector<Datum>& whole = task_.examples.front().inputs;
  double failures = 0;
  for (size_t size = 0; size < kShortSizes; ++size) {
    std::vector<Datum> inputs = whole;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Value list = whole[i].value();
      const Type type = task_.type.parameters()[i];
      if (type.is_list() && type != Type::Str() && list.size() > size)
        inputs[i] = Datum(list.Slice(0, size));
    }
    if (inputs != whole && Evaluate(evaluator, inputs).failed()) ++failures;
  }
  return failures / kShortSizes;
}

size_t Judge::CountIgnoredParameters(const Term& program) {
  Evaluator evaluator(program, brief_limit_);
  const std::vector<Example>& examples = task_.examples;
  const auto is_ignored = [&](uint32_t parameter) {
    if (!Uses(program.body(), program.arity() - 1 - parameter)) return true;
    bool varies = false;
    const size_t swaps = program.arity() == 1 ? 0 : std::min(examples.size(), kSwappedArguments);
    for (size_t swap = 0; swap < swaps; ++swap) {
      const size_t place = swap * examples.size() / swaps;
      std::vector<Datum> inputs = examples[place].inputs;
      inputs[parameter] = ContrastTo(examples, place).inputs[parameter];
      if (inputs == examples[place].inputs) continue;
      if (!Equal(Evaluate(evaluator, inputs), examples[place].output.value())) return false;
      varies = true;
    }
    return varies;
  };
  return std::ranges::count_if(std::views::iota(0U, program.arity()), is_ignored);
}

std::optional<Term> Judge::RepeatedCall(const Term& program) {
  for (const FunctionPtr& callee : Callees(program)) {
    if (callee->arity() != program.arity()) continue;
    Term call = Term::Reference(callee);
    if (prices_.BorrowedBits(call) == 0 || !TryInferType(call, task_.type)) continue;
    Evaluator whole(program, brief_limit_);
    Evaluator part(call, brief_limit_);
    const auto agree = [&](const Example& example) {
      return Equal(Evaluate(whole, example.inputs), Evaluate(part, example.inputs));
    };
    // The first examples are often alike in all problems.
    if (call == program || std::ranges::all_of(task_.examples | std::views::reverse, agree))
      return call;
  }
  return std::nullopt;
}

double Judge::Length(const Term& program, double irregularity) {
  const double oddities = static_cast<double>(CountIgnoredParameters(program)) + Fragility(program);
  double bits = prices_.TypedBits(Annotate(program, task_.type), task_.constants) +
                (kIrregularityBits * irregularity) + (kUnusualUseBits * oddities);
  // Two problems are seldom the same function, so examples that do not tell them apart should not
  // settle it.
  if (const std::optional<Term> call = RepeatedCall(program))
    bits += std::clamp(prices_.BorrowedBits(*call) - prices_.Bits(*call), 0.0, kLeastCallBits);
  return bits;
}

double Judge::BlameOdds(const Grounds& grounds, size_t misses) const {
  if (misses == 0) return 0;
  double odds = FlukeOdds(grounds);
  for (size_t i = 0; i < misses; ++i) {
    const double places =
        static_cast<double>(task_.examples.size() - i) / static_cast<double>(i + 1);
    odds *= std::max(1.0, std::exp2(prices_.mistake_bits()) / places);
  }
  return odds;
}

Verdict Judge::Examine(const Term& program) {
  Run run = RunExamples(program);
  Verdict verdict;
  verdict.misses = std::move(run.misses);
  verdict.bits = prices_.Bits(program);
  verdict.margin = run.explained_bits + run.partly_explained_bits - verdict.bits;
  for (const uint32_t miss : verdict.misses) verdict.behaviour = Mix(verdict.behaviour, miss);
  if (!run.excusable) return verdict;

  const double irregularity = Irregularity(program, verdict.behaviour);
  absl::flat_hash_set<uint64_t> counted;
  grounds_ = {.program_bits = Length(program, irregularity),
              .evidence_bits = run.explained_bits,
              .examples = static_cast<double>(task_.examples.size() - verdict.misses.size()),
              .tabled = TabledFraction(program, task_),
              .cases = 1 + CountChoices(program, counted),
              .surprises = irregularity};
  const double bits =
      grounds_.program_bits + (static_cast<double>(verdict.misses.size()) * prices_.mistake_bits());
  // An example is blamed only if a mistake there is likelier than a fluke everywhere else.
  if (BlameOdds(grounds_, verdict.misses.size()) >= 1) return verdict;
  verdict.fit = verdict.misses.empty() ? Verdict::Fit::kExact : Verdict::Fit::kApproximate;
  verdict.bits = bits + run.correction_bits;
  verdict.margin = run.explained_bits - bits;
  return verdict;
}

size_t Judge::CountMisses(const Term& program, std::span<const uint32_t> excused, size_t most) {
  Evaluator evaluator(program, brief_limit_);
  size_t misses = 0;
  for (uint32_t i = 0; i < task_.examples.size() && misses <= most; ++i) {
    const Example& example = task_.examples[i];
    if (std::ranges::binary_search(excused, i)) continue;
    const Value value = Evaluate(evaluator, example.inputs);
    if (value.gave_up()) return most + 1;
    misses += Equal(value, example.output.value()) ? 0 : 1;
  }
  return misses;
}

std::vector<uint64_t> Judge::Outputs(const Term& program, std::span<const uint64_t> usual) {
  Evaluator evaluator(program, brief_limit_);
  std::vector<uint64_t> outputs(usual.begin(), usual.end());
  outputs.resize(probes().size());
  const uint64_t deadline = steps_ + kStepsToWeigh;
  for (size_t i = 0; i < outputs.size() && steps_ < deadline; ++i) {
    const Value value = Evaluate(evaluator, probes()[i].inputs);
    if (!value.failed()) outputs[i] = Mix(kFailedOutput, Hash(value));
    if (value.failed() && !value.gave_up() && usual.empty()) outputs[i] = kFailedOutput;
  }
  return outputs;
}

std::vector<Judge::Rival> Judge::FindRivals(const TypedTerm& program,
                                            std::span<const uint32_t> excused,
                                            std::span<const uint64_t> outputs,
                                            std::span<const LooseNumber> numbers) {
  // Of those that behave alike, only the heaviest counts.
  std::map<std::vector<uint64_t>, Rival> by_outputs;
  const double own_bits = Length(program.term, grounds_.surprises);
  const auto consider = [&](const Term& variant, size_t misses, bool is_known_to_differ) {
    std::vector<uint64_t> others = Outputs(variant, outputs);
    if (!is_known_to_differ && std::ranges::equal(others, outputs)) return;
    if (!TryInferType(variant, task_.type)) return;
    uint64_t behaviour = 0;
    const double bits = Length(variant, Irregularity(variant, behaviour));
    const Rival rival{variant, misses,
                      std::exp2(std::min(0.0, own_bits - bits) - static_cast<double>(2 * misses))};
    Rival& kept = by_outputs.try_emplace(std::move(others), rival).first->second;
    if (rival.weight > kept.weight) kept = rival;
  };
  for (const LooseNumber& number : numbers) {
    for (const Term& extreme : number.extremes)
      consider(extreme, 0, number.telling_input.has_value());
  }
  // The terms of a series are no sample, so one is enough to rule a variant out.
  const size_t most_misses =
      series_end_ ? 0 : std::min(kMostRivalMisses, (task_.examples.size() - 1) / 2);
  const uint64_t deadline = steps_ + kStepsToWeigh;
  for (const Term& variant : VariantsOf(program, task_, prices_)) {
    if (steps_ > deadline) break;
    const size_t misses = CountMisses(variant, excused, most_misses);
    if (misses <= most_misses) consider(variant, misses, false);
  }
  std::vector<Rival> rivals;
  rivals.reserve(by_outputs.size());
  for (auto& [others, rival] : by_outputs) rivals.push_back(std::move(rival));
  std::ranges::stable_sort(rivals, std::greater(), &Rival::weight);
  return rivals;
}

std::optional<Term> Judge::Shorten(const Term& program) {
  double least = Examine(program).bits;
  std::optional<Term> shortest;
  const uint64_t deadline = steps_ + kStepsToWeigh;
  for (const Term& variant : SimplificationsOf(Annotate(program, task_.type), task_, prices_)) {
    if (steps_ > deadline) break;
    if (prices_.Bits(variant) >= least || CountMisses(variant, {}, 0) != 0 ||
        !TryInferType(variant, task_.type))
      continue;
    if (const double bits = Examine(variant).bits; bits < least) {
      least = bits;
      shortest = variant;
    }
  }
  return shortest;
}

bool Judge::BreaksOff(const Term& program, std::span<const uint64_t> outputs) {
  const auto next_terms = outputs.last(kNextTerms);
  const int64_t first = std::ranges::find(next_terms, kFailedOutput) - next_terms.begin();
  if (first == kNextTerms || task_.type.result() != Type::Int()) return false;
  Evaluator evaluator(program, brief_limit_);
  const auto size_at = [&](int64_t back) {
    const Datum place = Datum::Int(*series_end_ + 1 + first - back);
    const Value term = Evaluate(evaluator, {&place, 1});
    return term.failed() ? 1 : std::max(1.0, std::abs(static_cast<double>(term.AsInt())));
  };
  // Every other term, since many series weave two together.
  const double last = size_at(2);
  return last * last / size_at(4) < 0x1p62;
}

Judge::Case Judge::Weigh(const Term& program, Verdict& verdict) {
  const std::vector<uint64_t> outputs = Outputs(program, {});
  // That another task chose the same code is no reason to think that its variants are wrong here.
  const TypedTerm typed = Annotate(
      RepeatedCall(program) == program ? program.body().function()->code() : program, task_.type);
  const uint64_t deadline = steps_ + kStepsToWeigh;
  Case result{.grounds = grounds_,
              .rivals = {},
              .numbers = FindLooseNumbers(typed, task_, [&](const Term& variant) {
                return steps_ < deadline && CountMisses(variant, verdict.misses, 0) == 0;
              })};
  result.rivals = FindRivals(typed, verdict.misses, outputs, result.numbers);
  Grounds& grounds = result.grounds;
  for (const Rival& rival : result.rivals) grounds.rival_weight += rival.weight;
  grounds.reads_text = ReadsText(task_);
  verdict.extrapolates = grounds.extrapolates = series_end_.has_value();
  grounds.unconditional_edit = UnconditionalEdit(task_);
  const double blame_odds = BlameOdds(grounds, verdict.misses.size());
  verdict.explains = verdict.margin > 0 && FlukeOdds(grounds) + blame_odds < 1;
  // Many series start alike. A call picks another task's solution from among many such, so it
  // counts as the code that it stands for.
  if (series_end_) grounds.program_bits += prices_.BorrowedBits(program);

  const uint32_t used = UsedParameters(program);
  std::set<std::string> novel_patterns;
  bool fails = series_end_ && BreaksOff(program, outputs);
  for (size_t i = 0; i < task_.unlabelled.sample.size(); ++i) {
    const Probe& probe = probes()[i];
    if (grounds.reads_text && (probe.novel & used) != 0)
      novel_patterns.insert(PatternOf(probe.inputs, task_.type));
    fails = fails || outputs[i] == kFailedOutput;
  }
  grounds.surprises += static_cast<double>(novel_patterns.size()) /
                       static_cast<double>(regularities().pattern_count());
  verdict.odds =
      fails ? std::numeric_limits<double>::infinity() : OddsAgainst(grounds) + blame_odds;
  SetConfidence(verdict, 0);
  return result;
}

}  // namespace levin::search
