#include "scheduler/search/joint/loops.h"

#include <cmath>
#include <deque>

#include "interpreter/rewrite.h"

namespace levin::search {
namespace {

constexpr double kFlatness = 0.4;
constexpr size_t kFrames = 16;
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

// A program with a hole for the body of its one inner lambda.
struct Frame {
  Frame(Term sketch, TypeId body) : sketch(std::move(sketch)), code(this->sketch), body(body) {}

  Term sketch;
  CompiledTerm code;
  TypeId body;
};

std::deque<Frame> DrawFrames(const Table& table, Random& random) {
  const Grammar& grammar = table.grammar();
  const TypeId integer = table.context().variables.front();
  const TypeId list = grammar.universe().Find(Type::List(Type::Int()));
  if (list == kNoType) return {};
  const auto is_data = [](const Slot& slot, TypeId type) {
    return !slot.is_lambda() && slot.type == type;
  };
  Urn<const Production*> loops;
  for (const Production* production : grammar.productions(list)) {
    const Slot& function = production->slots[0];
    if (production->arity == 2 && function.is_lambda() && function.type != list &&
        is_data(production->slots[1], list) &&
        grammar.signature(function.signature).parameters == std::vector{integer}) {
      loops.Add(production, production->cost);
    }
  }
  Urn<const Production*> summaries;
  for (const Production* production : grammar.productions(integer)) {
    if (production->arity == 1 ? is_data(production->slots[0], list)
                               : production->arity == 2 && is_data(production->slots[0], integer) &&
                                     is_data(production->slots[1], list)) {
      summaries.Add(production, production->cost);
    }
  }
  const Urn<Term> sources = Sources(table, list);

  std::deque<Frame> frames;
  while (!sources.empty() && !loops.empty() && !summaries.empty() && frames.size() < kFrames) {
    const Production& loop = *loops.Draw(random);
    const Production& summary = *summaries.Draw(random);
    std::vector<Term> arguments{
        Term::Call(loop.function, {Term::Lambda(1, Term::Hole()), sources.Draw(random)})};
    if (summary.arity == 2)
      arguments.insert(arguments.begin(), Term::Int(static_cast<int64_t>(random.Below(2))));
    frames.emplace_back(Term::Lambda(1, Term::Call(summary.function, std::move(arguments))),
                        loop.slots[0].type);
  }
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
  std::deque<Frame> frames = DrawFrames(table, random);
  Table bodies(table.grammar(), BodyProbes(table.context().variables.front()));
  for (int cost = 1; cost < kMaxCost && !frames.empty() && !meter.exhausted(); ++cost) {
    for (Frame& frame : frames) {
      if (!bodies.Build(frame.body, cost, meter)) break;
      for (const Entry* body : bodies.Level(frame.body, cost)) {
        if ((body->uses & Entry::Bit(1)) == 0) continue;
        if (meter.exhausted()) break;
        frame.code.Fill(0, body);
        matcher.Match(frame.code, meter.FuelFor(cost), [&] {
          return Transform(frame.sketch, [&](const Term& node) {
            return node.kind() == Term::Kind::kHole ? ToTerm(*body, 2, table.grammar()) : node;
          });
        });
      }
    }
  }
  meter.Free(bodies.bytes());
}

}  // namespace levin::search
