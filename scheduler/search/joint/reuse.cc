#include "scheduler/search/joint/reuse.h"

#include <algorithm>
#include <map>

#include "scheduler/judge/evidence.h"

namespace levin::search {
namespace {

constexpr uint64_t kStepsPerParent = 200'000;
// What it takes to type, change and compile a program, by the node.
constexpr uint64_t kStepsToMutateNode = 150;
// A variant may take this many times the steps of the program that it comes from.
constexpr int64_t kSlowdown = 3;
constexpr size_t kLiteralTries = 24;
constexpr size_t kMostExamplesCompared = 6;
constexpr size_t kMostClimbs = 4;

int64_t Match(const Variant& variant, int64_t fuel, Matcher& matcher) {
  return matcher.Match(variant.code(), fuel, [&] { return variant.Program(); });
}

// A part that has the type of a whole solution is as good a start as one.
const Term& DrawParent(const Stock& stock, Type type, Random& random) {
  const Stock::Item& item = stock.DrawItem(random);
  return item.function->type() == type ? item.code : stock.DrawSolution(random).code;
}

void CollectScalars(Value value, Type type, std::vector<Term>& scalars) {
  constexpr size_t kMostScalars = 64;
  if (type == Type::Int() || type == Type::Char()) {
    if (!value.is_small() || scalars.size() == kMostScalars) return;
    const Term literal = Term::Literal(Datum(value), type);
    if (std::ranges::find(scalars, literal) == scalars.end()) scalars.push_back(literal);
  } else if (type.is_list()) {
    for (const Value item : value.Slice(0, std::min(value.size(), kMostScalars)))
      CollectScalars(item, type.element(), scalars);
  }
}

// How near `value` is to `wanted`, from 0 to 1. Lists of one length are compared place by place.
double Nearness(Value value, Value wanted) {
  if (!value.is_sequence() || value.size() != wanted.size() || value.empty())
    return Closeness(value, wanted);
  size_t same = 0;
  for (size_t i = 0; i < value.size(); ++i) same += Equal(value[i], wanted[i]) ? 1 : 0;
  return static_cast<double>(same) / static_cast<double>(value.size());
}

// Climbs towards one member's outputs.
class Climber {
 public:
  Climber(uint32_t member, const Task& task, Harvest& harvest)
      : member_(member), task_(task), harvest_(harvest), meter_(harvest.meter()) {
    for (const Example& example : examples()) {
      inputs_.push_back(ValuesOf(example.inputs));
      CollectScalars(example.output.value(), task.type.result(), scalars_);
    }
  }

  // The mean nearness on the first few examples, or 0 once it is sure to be under `least`.
  double Score(absl::FunctionRef<Value(Machine&, const Value*)> run, double least) {
    Machine& machine = meter_.machine();
    const Function* observer = harvest_.group().observer();
    double score = 1;
    for (size_t i = 0; i < inputs_.size() && score >= least; ++i) {
      Value* mark = machine.Mark();
      const Value wanted = task_.examples[i].output.value();
      const Value value = meter_.Evaluate(meter_.FuelFor(0), [&] {
        return Shown(run(machine, inputs_[i].data()), observer, machine);
      });
      score -= (1 - (value.failed() ? 0 : Nearness(value, wanted))) /
               static_cast<double>(inputs_.size());
      machine.Release(mark);
      meter_.Charge(2 + (Weight(wanted) / kItemsPerStep));
    }
    return score >= least ? score : 0;
  }

  // Takes each change that is nearer, or as near and no longer. Returns whether it got there.
  bool Climb(Term program, double score, Mutator& mutator, Random& random) {
    for (bool is_first = true; meter_.Charge(kStepsToMutateNode * program.size());
         is_first = false) {
      Variant variant(is_first || random.Below(4) == 0 ? program : mutator.Mutate(program));
      for (size_t i = 0; i < (variant.has_literals() ? kLiteralTries : 1); ++i) {
        if (i > 0) variant.ChangeLiterals(scalars_, random);
        const double reached =
            Score([&](Machine& machine,
                      const Value* inputs) { return variant.code().Call(machine, inputs); },
                  score);
        if (reached < score ||
            (reached == score && (i > 0 || variant.Program().size() > program.size())))
          continue;
        program = variant.Program();
        score = reached;
        if (score == 1) return harvest_.Offer(member_, program);
      }
    }
    return false;
  }

 private:
  std::span<const Example> examples() const {
    return std::span(task_.examples).first(std::min(task_.examples.size(), kMostExamplesCompared));
  }

  uint32_t member_;
  const Task& task_;
  Harvest& harvest_;
  StepMeter& meter_;
  std::vector<std::vector<Value>> inputs_;
  std::vector<Term> scalars_;
};

void Adapt(uint32_t member, const Task& task, const Stock& stock, Mutator& mutator, Random& random,
           Harvest& harvest) {
  StepMeter& meter = harvest.meter();
  Climber climber(member, task, harvest);
  std::multimap<double, Term> starts;
  bool is_solved = false;
  for (const auto& [function, code, weight] : stock.solutions()) {
    if (meter.exhausted()) return;
    const double score = climber.Score(
        [&](Machine& machine, const Value* inputs) { return function->Call(machine, inputs); },
        starts.size() < kMostClimbs ? 0 : starts.begin()->first);
    if (score == 1) is_solved = harvest.Offer(member, Term::Reference(function)) || is_solved;
    if (score > 0 && score < 1) starts.emplace(score, code);
    if (starts.size() > kMostClimbs) starts.erase(starts.begin());
  }
  for (; !is_solved && !starts.empty(); starts.erase(std::prev(starts.end()))) {
    const StepMeter::Allowance allowance(meter, 1.0 / static_cast<double>(starts.size()));
    const auto& [score, code] = *starts.rbegin();
    is_solved = climber.Climb(code, score, mutator, random);
  }
}

}  // namespace

void MatchStock(const Stock& stock, Type type, Slice slice, Matcher& matcher) {
  for (size_t i = slice.index; i < stock.items().size() && matcher.meter().Charge(500);
       i += slice.count) {
    const FunctionPtr& function = stock.items()[i].function;
    if (function->arity() == 0 || !Unify(function->type(), type)) continue;
    Match(Variant(Term::Reference(function)), kLongestRun / 16, matcher);
  }
}

void AdaptSolutions(const Stock& stock, Slice slice, Mutator& mutator, Random& random,
                    Harvest& harvest) {
  const Group& group = harvest.group();
  const size_t count = group.members.size();
  for (size_t member = slice.index; member < count; member += slice.count) {
    const size_t left = (count - member + slice.count - 1) / slice.count;
    const StepMeter::Allowance allowance(harvest.meter(), 1.0 / static_cast<double>(left));
    Adapt(member, *group.members[member].task, stock, mutator, random, harvest);
  }
}

void MatchVariants(const Stock& stock, Type type, Mutator& mutator, Random& random,
                   Matcher& matcher) {
  StepMeter& meter = matcher.meter();
  while (!meter.exhausted()) {
    const Term& parent = DrawParent(stock, type, random);
    const int64_t fuel = meter.FuelFor(kMaxCost) / 4 +
                         (kSlowdown * Match(Variant(parent), kLongestRun / 64, matcher));
    // Each parent gets the same steps, so slow ones have fewer variants.
    for (const uint64_t end = meter.steps() + kStepsPerParent;
         meter.steps() < end && !meter.exhausted();) {
      Term program = parent;
      while (random.Below(3) != 0 && meter.Charge(kStepsToMutateNode * program.size()))
        program = mutator.Mutate(program);
      Variant variant(program);
      meter.Charge(kStepsToMutateNode / 3 * program.size());
      for (size_t i = 0; i < (variant.has_literals() ? kLiteralTries : 1) && meter.steps() < end;
           ++i) {
        if (i > 0) variant.ChangeLiterals({}, random);
        Match(variant, fuel, matcher);
      }
    }
  }
}

}  // namespace levin::search
