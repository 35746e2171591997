// Functions that call themselves. No example gives the result of such a call, so it is guessed:
//
//   on two lists  it is the rest of the output, once an item has been made, which gives cases
//   on a state    the same, where the output lists the states
//   on a count    the body is guessed instead, and run up from the first values
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/hash.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/comparison.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/sequence.h"

namespace levin::search {
namespace {

// The table's variables, as seen from within lambdas that bind `bound` more.
std::vector<Term> OuterVariables(const Split& split, int bound) {
  std::vector<Term> variables = Term::Parameters(split.table().variable_count());
  for (Term& variable : variables) variable = Shift(variable, bound);
  return variables;
}

// Solves cases over the table's variables, for a term within a recursion that rebinds `slots`.
std::optional<Solution> SolveWithin(Split& split, std::span<const size_t> slots, TypeId type,
                                    const std::vector<Case>& cases, int spent, double fraction) {
  const std::optional<Solution> part =
      SolveCases(split, split.table().context().variables, type, cases, spent, fraction);
  if (!part) return std::nullopt;
  std::vector<Term> variables = OuterVariables(split, 1 + static_cast<int>(slots.size()));
  for (size_t i = 0; i < slots.size(); ++i)
    variables[slots[i]] = Term::Variable(slots.size() - 1 - i);
  return Solution{Substitute(part->term, variables), part->cost};
}

// That recursion, given its body.
std::optional<Solution> Recursion(const Split& split, std::span<const size_t> slots, int price,
                                  const std::optional<Solution>& body) {
  if (!body) return std::nullopt;
  std::vector<Term> arguments = {Term::Lambda(1 + slots.size(), body->term)};
  for (const size_t slot : slots) arguments.push_back(OuterVariables(split, 0)[slot]);
  return Solution{
      CallOf(slots.size() == 1 ? "recurse" : "recurse2", std::move(arguments)),
      price + body->cost + (static_cast<int>(slots.size()) * split.grammar().variable_cost())};
}

// The input with which every output starts, if there is one.
std::optional<size_t> FirstItemAmongInputs(const Task& task) {
  for (size_t slot = 0; slot < task.type.parameters().size(); ++slot) {
    const auto starts_output = [&](const Example& example) {
      const Value output = example.output.value();
      return !output.empty() && Equal(output[0], example.inputs[slot].value());
    };
    if (Type::List(task.type.parameters()[slot]) == task.type.result() &&
        std::ranges::all_of(task.examples, starts_output))
      return slot;
  }
  return std::nullopt;
}

// How the two lists of a call come from those of its caller.
struct Stride {
  std::array<bool, 2> shortens;
  bool swaps = false;
};

// (recurse2 (lambda (self xs ys) (if done rest (cons item (self ...)))) xs ys). If there are two
// strides, a test chooses, and each makes an item of the one that it takes off.
class ListWalk {
 public:
  ListWalk(Split& split, std::array<size_t, 2> slots, std::span<const Stride> strides)
      : split_(split), slots_(slots), strides_(strides), items_(strides.size()) {}

  std::optional<Solution> Solve(int price) {
    const TypeId list = split_.goal().type;
    const TypeId truth = split_.universe().Find(Type::Bool());
    spent_ = price + (2 * split_.grammar().variable_cost());
    if (!split_.EveryRow([&](size_t row) { return Follow(row); })) return std::nullopt;
    // The items are the likeliest part to rule a walk out.
    std::optional<Solution> step = SolveStep(0);
    if (strides_.size() == 2) {
      const std::optional<Solution> test = step ? SolvePart(truth, choices_) : std::nullopt;
      step = split_.Call(split_.Role("if"), {test, step, test ? SolveStep(1) : std::nullopt});
    }
    const std::optional<Solution> rest = step ? SolvePart(list, rests_) : std::nullopt;
    if (!rest) return std::nullopt;
    const std::optional<Solution> done = stops_early_ ? SolvePart(truth, ends_) : IsStuck();
    return Recursion(split_, slots_, price, split_.Call(split_.Role("if"), {done, rest, step}));
  }

 private:
  // Adds the cases of one example. False if it cannot come from these strides.
  bool Follow(size_t row) {
    Case call{row, {split_.table().frame(row), split_.table().frame(row + 1)}, split_.output(row)};
    Value& first = call.arguments[slots_[0]];
    Value& second = call.arguments[slots_[1]];
    const auto add = [&](std::vector<Case>& cases, Value result) {
      cases.push_back({row, call.arguments, result});
    };
    const auto is_stuck = [&](const Stride& stride) {
      return (stride.shortens[0] && first.empty()) || (stride.shortens[1] && second.empty());
    };
    const auto gives_item = [&](const Stride& stride) {
      return strides_.size() == 1 ||
             Equal((stride.shortens[0] ? first : second)[0], call.output[0]);
    };
    for (; !call.output.empty() && std::ranges::none_of(strides_, is_stuck);
         call.output = call.output.From(1)) {
      const auto stride = std::ranges::find_if(strides_, gives_item);
      if (stride == strides_.end() || !split_.meter().Charge(30)) return false;
      add(ends_, Value::Bool(false));
      add(choices_, Value::Bool(stride == strides_.begin()));
      add(items_[stride - strides_.begin()], call.output[0]);
      first = first.From(stride->shortens[0] ? 1 : 0);
      second = second.From(stride->shortens[1] ? 1 : 0);
      if (stride->swaps) std::swap(first, second);
    }
    stops_early_ = stops_early_ || std::ranges::none_of(strides_, is_stuck);
    add(ends_, Value::Bool(true));
    add(rests_, call.output);
    return true;
  }

  // Whether a list that some stride shortens is empty.
  std::optional<Solution> IsStuck() const {
    const TypeId truth = split_.universe().Find(Type::Bool());
    const auto is_empty = [&](uint32_t list) {
      return split_.Call(
          Comparison(split_, "null?", split_.table().context().variables[slots_[list]]),
          {Solution{Term::Variable(1 - list), split_.grammar().variable_cost()}});
    };
    if (strides_.size() == 1 && !strides_[0].shortens[1]) return is_empty(0);
    return split_.Call(split_.grammar().FindRole("or", truth), {is_empty(0), is_empty(1)});
  }

  // A term within the lambda.
  std::optional<Solution> SolvePart(TypeId type, const std::vector<Case>& cases) {
    std::optional<Solution> part = SolveWithin(split_, slots_, type, cases, spent_, 0.5);
    if (part) spent_ += part->cost;
    return part;
  }

  std::optional<Solution> SolveStep(size_t number) {
    const Stride& stride = strides_[number];
    const int variable_cost = split_.grammar().variable_cost();
    std::vector<Term> lists = Term::Parameters(2);
    int cost = 3 * variable_cost;
    for (size_t i = 0; i < lists.size(); ++i) {
      if (!stride.shortens[i]) continue;
      const Production* cdr =
          split_.grammar().FindRole("cdr", split_.table().context().variables[slots_[i]]);
      if (cdr == nullptr) return std::nullopt;
      lists[i] = Term::Call(cdr->function, {lists[i]});
      cost += cdr->cost;
    }
    if (stride.swaps) std::swap(lists[0], lists[1]);
    return split_.Call(split_.Role("cons"),
                       {SolvePart(split_.universe().ElementOf(split_.goal().type), items_[number]),
                        Solution{Term::Apply(Term::Variable(2), std::move(lists)), cost}});
  }

  Split& split_;
  std::array<size_t, 2> slots_;
  std::span<const Stride> strides_;
  // The cases for whether it is done, for what it then gives, for whether it takes the first
  // stride, and for each stride's item.
  std::vector<Case> ends_;
  std::vector<Case> rests_;
  std::vector<Case> choices_;
  std::vector<std::vector<Case>> items_;
  // Whether some output ends while every stride could go on.
  bool stops_early_ = false;
  int spent_ = 0;
};

constexpr int64_t kLargestCount = 200;
constexpr size_t kMostEarlierValues = 3;
// The first values are tried from 0 up to below this.
constexpr int64_t kFirstValues = 3;

int64_t CountIn(const Example& example) { return example.inputs[0].value().AsInt(); }

// The variables of a body are the count and then that many `earlier` values, in order.
Context SelfCallContext(TypeId number, size_t earlier) {
  constexpr size_t kSelfCallProbes = 8;
  Context context;
  context.variables.assign(1 + earlier, number);
  context.innermost = 1 + earlier;
  context.rows = kSelfCallProbes;
  context.probing = true;
  Random random(0);
  while (context.frames.size() < context.innermost * kSelfCallProbes)
    context.frames.push_back(Value::Small(static_cast<int64_t>(1 + random.Below(30))));
  return context;
}

// Requires examples in the order of their counts.
bool GivesAll(const Entry& body, std::span<const Value> first,
              const std::vector<const Example*>& examples, StepMeter& meter) {
  std::array<Value, 1 + kMostEarlierValues> frame{};
  std::ranges::copy(first, frame.begin() + 1);
  int64_t count = std::ssize(first);
  return std::ranges::all_of(examples, [&](const Example* example) {
    for (; count <= CountIn(*example); ++count) {
      frame[0] = Value::Small(count);
      const Value next = meter.Evaluate(meter.FuelFor(2 * body.cost),
                                        [&] { return body.Run(meter.machine(), frame.data()); });
      if (next.failed() || !meter.Charge(1)) return false;
      std::shift_left(frame.begin() + 1, frame.end(), 1);
      frame[first.size()] = next;
    }
    return Equal(frame[first.size() + 1 - (count - CountIn(*example))], example->output.value());
  });
}

Term AsRecurrence(const Term& body, std::span<const Value> first) {
  const Term count = Term::Variable(1);
  const Term earlier = Term::Variable(0);
  std::vector<Term> arguments = {count};
  for (int64_t back = std::ssize(first); back > 1; --back)
    arguments.push_back(CallOf("nth", {CallOf("-", {count, Term::Int(back)}), earlier}));
  arguments.push_back(CallOf("last", {earlier}));
  const Term start =
      Term::Quote(Value::Sequence(first.data(), first.size()), Type::List(Type::Int()));
  return Term::Lambda(
      1, CallOf("recur", {Term::Lambda(2, Substitute(body, arguments)), start, Term::Variable(0)}));
}

// Goes on to the next list of first values. False after the last.
bool Advance(std::span<Value> first) {
  return std::ranges::any_of(first, [](Value& value) {
    value = Value::Small((value.AsInt() + 1) % kFirstValues);
    return value.AsInt() != 0;
  });
}

void GuessBodies(Split& split, const std::vector<const Example*>& examples, size_t earlier) {
  StepMeter& meter = split.meter();
  meter.Charge(kStepsToStartTable);
  const TypeId number = split.goal().type;
  Table table(split.grammar(), SelfCallContext(number, earlier));
  // A body that leaves out the earliest of three values has been tried with two.
  const uint32_t needed = Entry::Bit(1) | (earlier == 2 ? Entry::Bit(2) : 0);
  std::vector<Value> first(earlier, Value::Small(0));
  for (int cost = 1; cost < std::min(split.bound(), kMaxCost) && !split.best() &&
                     table.Build(number, cost, meter);
       ++cost) {
    for (const Entry* body : table.Level(number, cost)) {
      for (bool is_left = (body->uses & needed) != 0; is_left && !meter.exhausted();
           is_left = Advance(first)) {
        Value* mark = meter.machine().Mark();
        const bool fits = GivesAll(*body, first, examples, meter);
        meter.machine().Release(mark);
        if (fits)
          split.OfferProgram(AsRecurrence(ToTerm(*body, 1 + earlier, split.grammar()), first));
      }
    }
  }
  meter.Free(table.bytes());
}

}  // namespace

bool HasTwoLists(const Task& task) {
  const auto is_list = [](Type type) { return type.is_list() && type != Type::Str(); };
  return std::ranges::count_if(task.type.parameters(), is_list) >= 2;
}

void WalkTwoLists(Split& split) {
  constexpr Stride kFirst{{true, false}};
  constexpr Stride kSecond{{false, true}};
  // Where either of two would do, the one that comes first is taken.
  const std::vector<std::vector<Stride>> walks = {
      {kFirst, kSecond}, {kSecond, kFirst}, {{{true, false}, true}}, {{{true, true}}}};
  const std::optional<int> price = split.grammar().BuiltinCost("recurse2");
  const std::vector<TypeId>& variables = split.table().context().variables;
  std::vector<size_t> slots;
  for (size_t slot = 0; slot < variables.size(); ++slot) {
    if (split.universe().type(variables[slot]).is_list()) slots.push_back(slot);
  }
  const bool are_alike =
      variables[slots[0]] == split.goal().type && variables[slots[1]] == split.goal().type;
  for (const std::vector<Stride>& strides : std::span(walks).last(are_alike ? walks.size() : 1)) {
    if (price) split.Offer(ListWalk(split, {slots[0], slots[1]}, strides).Solve(*price));
  }
}

bool StartsWithAnInput(const Task& task) {
  return task.type.result() != Type::Str() && FirstItemAmongInputs(task).has_value();
}

// (recurse (lambda (self x) (if done (list x) (cons x (self next)))) x)
void FollowStates(Split& split) {
  const std::optional<int> price = split.grammar().BuiltinCost("recurse");
  const std::optional<size_t> slot = FirstItemAmongInputs(split.task());
  if (!price || !slot) return;
  std::vector<Case> steps;
  std::vector<Case> ends;
  for (const size_t row : split.rows()) {
    Case call{row, {split.table().frame(row), split.table().frame(row + 1)}, Value::Empty()};
    for (Value rest = split.output(row); !rest.empty() && split.meter().Charge(20);
         rest = rest.From(1)) {
      call.arguments[*slot] = rest[0];
      ends.push_back({row, call.arguments, Value::Bool(rest.size() == 1)});
      if (rest.size() > 1) steps.push_back({row, call.arguments, rest[1]});
    }
  }
  const TypeId truth = split.universe().Find(Type::Bool());
  const std::optional<Solution> done = SolveWithin(split, {{*slot}}, truth, ends, *price, 0.3);
  if (!done) return;
  const std::optional<Solution> next = SolveWithin(
      split, {{*slot}}, split.table().context().variables[*slot], steps, *price + done->cost, 1);
  if (!next) return;
  const Solution state{Term::Variable(0), split.grammar().variable_cost()};
  const Solution others{Term::Apply(Term::Variable(1), {next->term}), state.cost + next->cost};
  split.Offer(
      Recursion(split, {{*slot}}, *price,
                split.Call(split.Role("if"), {done, split.Call(split.Role("list"), {state}),
                                              split.Call(split.Role("cons"), {state, others})})));
}

bool HasScatteredCounts(const Task& task) {
  return task.type == Type::Function({Type::Int()}, Type::Int()) && !SequenceOf(task) &&
         std::ranges::all_of(task.examples, [](const Example& example) {
           return CountIn(example) >= 0 && CountIn(example) <= kLargestCount;
         });
}

void GuessSelfCalls(Split& split) {
  std::vector<const Example*> examples;
  for (const Example& example : split.task().examples) examples.push_back(&example);
  std::ranges::stable_sort(examples, {}, [](const Example* example) { return CountIn(*example); });
  split.meter().Charge(examples.size());
  for (size_t earlier = 2; earlier <= kMostEarlierValues; ++earlier) {
    const StepMeter::Allowance allowance(split.meter(), earlier == kMostEarlierValues ? 1 : 0.5);
    GuessBodies(split, examples, earlier);
  }
}

}  // namespace levin::search
