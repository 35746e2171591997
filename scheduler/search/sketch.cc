#include "scheduler/search/sketch.h"

#include "interpreter/rewrite.h"

namespace levin::search {

Sketch::Sketch(const Term& sketch, Type type, uint64_t turn) : term_(sketch) {
  std::vector<Type> choices{Type::Int()};
  for (Type part : type.arguments()) {
    for (; std::ranges::count(choices, part) == 0; part = part.is_list() ? part.element() : part)
      choices.push_back(part);
  }
  std::vector<Type> variables;
  term_ = Expand(Annotate(sketch, type), choices[turn % choices.size()], variables);
  // The task's own parameters belong to the root table.
  for (Hole& hole : holes_) {
    const size_t own = std::min(type.parameters().size(), hole.variables.size());
    hole.variables.erase(hole.variables.begin(),
                         hole.variables.begin() + static_cast<ptrdiff_t>(own));
  }
}

Term Sketch::Expand(const TypedTerm& typed, Type unsettled, std::vector<Type>& variables) {
  const Type type = Ground(typed.type, unsettled);
  if (typed.term.kind() == Term::Kind::kHole) return ExpandHole(type, variables);
  const size_t outer = variables.size();
  if (typed.term.kind() == Term::Kind::kLambda)
    std::ranges::copy(type.parameters(), std::back_inserter(variables));
  std::vector<Term> children;
  children.reserve(typed.children.size());
  for (const TypedTerm& child : typed.children)
    children.push_back(Expand(child, unsettled, variables));
  variables.resize(outer);
  return typed.term.WithChildren(std::move(children));
}

Term Sketch::ExpandHole(Type type, std::vector<Type>& variables) {
  if (!type.is_function()) {
    holes_.push_back({.type = type, .variables = variables});
    return Term::Hole();
  }
  std::ranges::copy(type.parameters(), std::back_inserter(variables));
  const Term body = ExpandHole(type.result(), variables);
  variables.resize(variables.size() - type.parameters().size());
  return Term::Lambda(type.parameters().size(), body);
}

void Sketch::AddTypes(Universe& universe) const {
  for (const Hole& hole : holes_) {
    if (hole.type.is_data()) universe.Add(hole.type);
    for (const Type type : hole.variables) {
      if (type.is_data()) universe.Add(type);
    }
  }
}

void Sketch::AddSignatures(Grammar& grammar) {
  for (Hole& hole : holes_) {
    Signature signature;
    for (const Type type : hole.variables)
      signature.parameters.push_back(grammar.universe().Find(type));
    if (signature.arity() != 0) hole.signature = grammar.Intern(signature);
  }
}

void Sketch::Grow(Table& root, StepMeter& meter) const {
  std::vector<Table*> tables;
  tables.reserve(holes_.size());
  for (const Hole& hole : holes_)
    tables.push_back(hole.signature == Slot::kData ? &root : &root.Body(hole.signature, meter));
  for (int cost = 1; cost < kMaxCost; ++cost) {
    for (Table* table : tables) {
      if (!table->BuildAll(cost, meter)) return;
    }
  }
}

class Sketch::Filler {
 public:
  Filler(const Sketch& sketch, const Table& root, const Goal& goal, Slice slice, StepMeter& meter,
         absl::FunctionRef<bool(const Term&)> found)
      : sketch_(sketch),
        root_(root),
        goal_(goal),
        meter_(meter),
        found_(found),
        enumerator_(meter, slice),
        code_(sketch.term_),
        fillings_(sketch.holes_.size()) {}

  // Tries every way to spend exactly `cost` on the holes from number `hole` on.
  bool Fill(size_t hole, int cost, int64_t fuel) {
    if (hole == fillings_.size()) return cost != 0 || Try(fuel);
    const TypeId type = root_.grammar().universe().Find(sketch_.holes_[hole].type);
    if (type == kNoType) return false;
    for (int own = hole + 1 == fillings_.size() ? cost : 1; own <= cost; ++own) {
      const auto use = [&](const Entry& filling) {
        fillings_[hole] = &filling;
        code_.Fill(hole, &filling);
        return Fill(hole + 1, cost - own, fuel);
      };
      if (!enumerator_.ForEach(TableOf(hole), type, own, hole == 0, use) || !meter_.Charge(1))
        return false;
    }
    return true;
  }

 private:
  const Table& TableOf(size_t hole) const {
    const int signature = sketch_.holes_[hole].signature;
    return signature == Slot::kData ? root_ : *root_.Body(signature);
  }

  bool Try(int64_t fuel) {
    Machine& machine = meter_.machine();
    meter_.CountCandidate();
    const bool fits = AllRows(goal_.rows, [&](size_t row) {
      Value* mark = machine.Mark();
      const bool right =
          Equal(meter_.Evaluate(fuel, [&] { return code_.Call(machine, root_.frame(row)); }),
                goal_.outputs[row]);
      machine.Release(mark);
      return right;
    });
    if (!fits) return true;
    size_t next = 0;
    return found_(Transform(sketch_.term_.body(), [&](const Term& node) {
      if (node.kind() != Term::Kind::kHole) return node;
      const size_t hole = next++;
      return ToTerm(*fillings_[hole], TableOf(hole).variable_count(), root_.grammar());
    }));
  }

  const Sketch& sketch_;
  const Table& root_;
  const Goal& goal_;
  StepMeter& meter_;
  absl::FunctionRef<bool(const Term&)> found_;
  Enumerator enumerator_;
  CompiledTerm code_;
  std::vector<const Entry*> fillings_;
};

void Sketch::Search(const Table& root, const Goal& goal, Slice slice, int bound, StepMeter& meter,
                    absl::FunctionRef<int(const Solution&)> found) const {
  int cost = 0;
  const auto report = [&](const Term& body) {
    // Having found a filling, it only finishes those of the same cost.
    if (const int wanted = found({ReduceRedexes(body), cost}); wanted < bound)
      bound = std::min(wanted, cost + 1);
    return cost < bound;
  };
  Filler filler(*this, root, goal, slice, meter, report);
  // The sketch's own code comes free, and so do its steps.
  const auto fuel_for = [&] { return meter.FuelFor(cost) * (1 + (term_.size() / 8)); };
  while (cost < std::min(bound, kMaxCost) && filler.Fill(0, cost, fuel_for())) ++cost;
}

}  // namespace levin::search
