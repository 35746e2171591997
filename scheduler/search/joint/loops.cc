#include "scheduler/search/joint/loops.h"

#include <cmath>
#include <deque>

#include "interpreter/rewrite.h"

namespace levin::search {
namespace {

// Choices are drawn by this power of their probability.
constexpr double kFlatness = 0.4;
constexpr size_t kMostFrames = 24;
constexpr uint64_t kStepsPerFrame = 1 << 16;
constexpr int kDearestPlace = 20;
// Bodies are told apart on each of these numbers, with every number up to it.
constexpr std::array<int64_t, 5> kProbeNumbers = {12, 5, 7, 9, 16};

// Draws by probability, flattened so that dear choices get their turn.
template <typename Choice>
class Urn {
 public:
  void Add(Choice choice, int cost) {
    choices_.push_back(std::move(choice));
    totals_.push_back(std::exp2(-cost * kFlatness) + (totals_.empty() ? 0 : totals_.back()));
  }
  bool empty() const { return choices_.empty(); }
  const Choice& Draw(Random& random) const { return choices_[random.Weighted(totals_)]; }

 private:
  std::vector<Choice> choices_;
  std::vector<double> totals_;
};

// The lists that one call makes of the variable, and whose length varies with it.
Urn<Term> Sources(const Table& table, TypeId list) {
  Urn<Term> sources;
  for (int cost = 1; cost <= table.top(list); ++cost) {
    for (const Entry* entry : table.Level(list, cost)) {
      const std::span values(entry->values, table.rows());
      const Term term = ToTerm(*entry, 1, table.grammar());
      const auto is_plain = [](const Term& argument) {
        return argument.kind() == Term::Kind::kVariable || argument == Term::Int(1);
      };
      if (std::ranges::all_of(term.children(), is_plain) &&
          std::ranges::all_of(values, &Value::is_sequence) &&
          values.back().size() != values.front().size() && values.back().size() > 1 &&
          !Equal(values.back()[0], values.back()[1])) {
        sources.Add(term, entry->production->cost);
      }
    }
  }
  return sources;
}

// A program with a hole for a body, which sees the last two of the variables in scope there.
class Frame : private Code {
 public:
  // A body is of use only if it uses all the variables in `needed`, as in Entry::uses.
  Frame(Term sketch, uint32_t outer_variables, TypeId body_type, uint32_t needed)
      : Code{.run = RunBody, .children = &body_, .shape = {.count = outer_variables, .height = 0}},
        sketch_(std::move(sketch)),
        code_(sketch_),
        body_type_(body_type),
        needed_(needed) {
    code_.Fill(0, this);
  }

  TypeId body_type() const { return body_type_; }
  void Match(const Entry& body, const Grammar& grammar, Matcher& matcher) {
    if ((body.uses & needed_) != needed_ || matcher.meter().exhausted()) return;
    body_ = &body;
    matcher.Match(code_, matcher.meter().FuelFor(body.cost), [&] {
      return ReduceRedexes(Transform(sketch_, [&](const Term& node) {
        return node.kind() == Term::Kind::kHole ? ToTerm(body, 2, grammar) : node;
      }));
    });
  }

 private:
  static Value RunBody(const Code& code, Machine& machine, const Value* frame) {
    return code.children[0]->Run(machine, frame + code.shape.count);
  }

  const Code* body_ = nullptr;
  Term sketch_;
  CompiledTerm code_;
  TypeId body_type_;
  uint32_t needed_;
};

// The terms that take one call to make, grow with the variable and stay below it. Those that are
// `steep` stay at half of it or less.
Urn<Term> EarlierPlaces(const Table& table, bool steep) {
  const TypeId integer = table.context().variables.front();
  Urn<Term> places;
  for (int cost = 1; cost <= std::min(table.top(integer), kDearestPlace); ++cost) {
    for (const Entry* entry : table.Level(integer, cost)) {
      const std::span values(entry->values, table.rows());
      bool is_earlier = true;
      for (size_t row = 0; row < values.size() && is_earlier; ++row) {
        const int64_t number = table.frame(row)->AsInt();
        is_earlier = values[row].is_small() &&
                     values[row].AsInt() <= (steep ? number / 2 : number - 1) &&
                     values[row].AsInt() >= (row == 0 ? 0 : values[row - 1].AsInt());
      }
      if (!is_earlier || Equal(values.front(), values.back())) continue;
      const Term place = ToTerm(*entry, 1, table.grammar());
      if (place.height() == 2) places.Add(place, cost);
    }
  }
  return places;
}

// Adds recurrences whose body sees the place and one earlier term.
void AddRecurrences(const Table& table, size_t count, Random& random, std::deque<Frame>& frames) {
  const Urn<Term> places = EarlierPlaces(table, false);
  for (size_t i = 0; i < count && !places.empty(); ++i) {
    const Sequence first{0, {static_cast<int64_t>(random.Below(2))}};
    const Formula formula(first, true);
    const Term earlier = Formula::Earlier(Shift(places.Draw(random), 1));
    const Term step = Term::Apply(Term::Lambda(2, Term::Hole()), {formula.Place(), earlier});
    frames.emplace_back(formula.Program(step, 1), 3, table.context().variables.front(),
                        Entry::Bit(1));
  }
}

bool IsData(const Slot& slot, TypeId type) { return !slot.is_lambda() && slot.type == type; }

// The functions that make a number of a list, and perhaps of another number.
class Summaries {
 public:
  Summaries(const Grammar& grammar, TypeId integer, TypeId list) {
    for (const Production* production : grammar.productions(integer)) {
      const bool takes_list =
          production->arity > 0 && IsData(production->slots[production->arity - 1], list);
      if (takes_list && (production->arity == 1 ||
                         (production->arity == 2 && IsData(production->slots[0], integer))))
        urn_.Add(production, production->cost);
    }
  }
  bool empty() const { return urn_.empty(); }

  // A program that calls one on `list`.
  Term Draw(Term list, Random& random) const {
    const Production& summary = *urn_.Draw(random);
    std::vector<Term> arguments;
    if (summary.arity == 2) arguments.push_back(Term::Int(static_cast<int64_t>(random.Below(2))));
    arguments.push_back(std::move(list));
    return Term::Lambda(1, Term::Call(summary.function, std::move(arguments)));
  }

 private:
  Urn<const Production*> urn_;
};

// Adds loops over a list that is made of the number.
void AddTraversals(const Table& table, TypeId list, const Summaries& summaries, size_t count,
                   Random& random, std::deque<Frame>& frames) {
  const Grammar& grammar = table.grammar();
  Urn<const Production*> loops;
  for (const Production* production : grammar.productions(list)) {
    const Slot& function = production->slots[0];
    if (production->arity == 2 && function.is_lambda() && function.type != list &&
        IsData(production->slots[1], list) &&
        grammar.signature(function.signature).parameters == table.context().variables) {
      loops.Add(production, production->cost);
    }
  }
  const Urn<Term> sources = Sources(table, list);
  for (size_t i = 0; i < count && !sources.empty() && !loops.empty(); ++i) {
    const Production& loop = *loops.Draw(random);
    const Term& source = sources.Draw(random);
    // Over a range, a body without the number gives a running total, which remainders cover.
    const bool is_range = !source.function()->is_defined();
    const Term items = Term::Call(loop.function, {Term::Lambda(1, Term::Hole()), source});
    frames.emplace_back(summaries.Draw(items, random), 0, loop.slots[0].type,
                        Entry::Bit(1) | (is_range ? Entry::Bit(0) : 0));
  }
}

// Adds loops that shrink the number until nothing is left. A gentle step would only be a range.
void AddDescents(const Table& table, const Summaries& summaries, size_t count, Random& random,
                 std::deque<Frame>& frames) {
  if (!table.grammar().BuiltinCost("unfold")) return;
  const Urn<Term> steps = EarlierPlaces(table, true);
  const Term is_done = Term::Lambda(1, CallOf("=", {Term::Variable(0), Term::Int(0)}));
  for (size_t i = 0; i < count && !steps.empty(); ++i) {
    const Term items = CallOf("unfold", {is_done, Term::Lambda(1, Term::Hole()),
                                         Term::Lambda(1, steps.Draw(random)), Term::Variable(0)});
    frames.emplace_back(summaries.Draw(items, random), 0, table.context().variables.front(),
                        Entry::Bit(1));
  }
}

std::deque<Frame> DrawFrames(const Table& table, size_t count, Random& random) {
  std::deque<Frame> frames;
  AddRecurrences(table, count / 4, random, frames);
  const TypeId list = table.grammar().universe().Find(Type::List(Type::Int()));
  if (list == kNoType) return frames;
  const Summaries summaries(table.grammar(), table.context().variables.front(), list);
  if (summaries.empty()) return frames;
  AddTraversals(table, list, summaries, count, random, frames);
  AddDescents(table, summaries, count / 4, random, frames);
  return frames;
}

Context BodyProbes(TypeId integer) {
  Context context;
  context.variables = {integer, integer};
  context.innermost = 2;
  for (const int64_t number : kProbeNumbers) {
    for (int64_t item = 1; item <= number; ++item, ++context.rows)
      context.frames.insert(context.frames.end(), {Value::Small(number), Value::Small(item)});
  }
  return context;
}

}  // namespace

void MatchLoops(const Table& table, Random& random, Matcher& matcher) {
  StepMeter& meter = matcher.meter();
  const size_t count = std::clamp<size_t>(meter.remaining() / kStepsPerFrame, 4, kMostFrames);
  std::deque<Frame> frames = DrawFrames(table, count, random);
  Table bodies(table.grammar(), BodyProbes(table.context().variables.front()));
  for (int cost = 1; cost < kMaxCost && !frames.empty() && !meter.exhausted(); ++cost) {
    for (Frame& frame : frames) {
      if (!bodies.Build(frame.body_type(), cost, meter)) break;
      for (const Entry* body : bodies.Level(frame.body_type(), cost))
        frame.Match(*body, table.grammar(), matcher);
    }
  }
  meter.Free(bodies.bytes());
}

}  // namespace levin::search
