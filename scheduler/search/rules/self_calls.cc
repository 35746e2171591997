// Functions of a count that call themselves on the two counts below it. Where the examples are
// consecutive, `recurrence` solves for one. Where they are scattered, no call's value is given, so
// the body is guessed, cheapest first, and run up from the first two values.
#include <algorithm>
#include <array>
#include <vector>

#include "interpreter/hash.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"
#include "scheduler/search/sequence.h"

namespace levin::search {
namespace {

constexpr int64_t kLargestCount = 200;
constexpr int64_t kLargestFirstValue = 2;
constexpr size_t kSelfCallProbes = 8;

int64_t CountIn(const Example& example) { return example.inputs[0].value().AsInt(); }

// The variables of a body are the count, the value before the last, and the last.
Context SelfCallContext(TypeId number) {
  Context context;
  context.variables.assign(3, number);
  context.innermost = 3;
  context.rows = kSelfCallProbes;
  context.probing = true;
  Random random(0);
  for (size_t i = 0; i < 3 * kSelfCallProbes; ++i)
    context.frames.push_back(Value::Small(static_cast<int64_t>(1 + random.Below(30))));
  return context;
}

// Requires examples in the order of their counts.
bool GivesAll(const Entry& body, std::array<int64_t, 2> first,
              const std::vector<const Example*>& examples, StepMeter& meter) {
  Machine& machine = meter.machine();
  std::array frame = {Value::Small(1), Value::Small(first[0]), Value::Small(first[1])};
  return std::ranges::all_of(examples, [&](const Example* example) {
    for (int64_t count = frame[0].AsInt() + 1; count <= CountIn(*example); ++count) {
      frame[0] = Value::Small(count);
      const Value next = meter.Evaluate(meter.FuelFor(2 * body.cost),
                                        [&] { return body.Run(machine, frame.data()); });
      if (next.failed() || !meter.Charge(1)) return false;
      frame = {frame[0], frame[2], next};
    }
    return Equal(frame[CountIn(*example) == 0 ? 1 : 2], example->output.value());
  });
}

Term AsRecurrence(const Term& body, std::array<int64_t, 2> first) {
  const Term count = Term::Variable(1);
  const Term earlier = Term::Variable(0);
  const std::array arguments = {count, CallOf("nth", {CallOf("-", {count, Term::Int(2)}), earlier}),
                                CallOf("last", {earlier})};
  const Term start = Term::Call(Function::List(2), {Term::Int(first[0]), Term::Int(first[1])});
  return Term::Lambda(
      1, CallOf("recur", {Term::Lambda(2, Substitute(body, arguments)), start, Term::Variable(0)}));
}

}  // namespace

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
  StepMeter& meter = split.meter();
  meter.Charge(kStepsToStartTable + examples.size());
  const TypeId number = split.goal().type;
  Table table(split.grammar(), SelfCallContext(number));
  for (int cost = 1; cost < std::min(split.bound(), kMaxCost) && !split.best() &&
                     table.Build(number, cost, meter);
       ++cost) {
    for (const Entry* body : table.Level(number, cost)) {
      if ((body->uses & (Entry::Bit(1) | Entry::Bit(2))) == 0) continue;
      for (int64_t a = 0; a <= kLargestFirstValue && !meter.exhausted(); ++a) {
        for (int64_t b = 0; b <= kLargestFirstValue; ++b) {
          Value* mark = meter.machine().Mark();
          const bool fits = GivesAll(*body, {a, b}, examples, meter);
          meter.machine().Release(mark);
          if (fits) split.OfferProgram(AsRecurrence(ToTerm(*body, 3, split.grammar()), {a, b}));
        }
      }
    }
  }
  meter.Free(table.bytes());
}

}  // namespace levin::search
