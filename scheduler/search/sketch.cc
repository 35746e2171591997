#include "scheduler/search/sketch.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "interpreter/builtins.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"

namespace levin::search {
namespace {

constexpr uint32_t kMostCallsOfParameter = 2;
constexpr size_t kMostCallSites = 8;
constexpr int kCallOfParameterCost = 2;

bool IsFunctionOfData(Type type) {
  return type.is_function() && std::ranges::all_of(type.arguments(), &Type::is_data);
}

}  // namespace

// Makes one form. Each hole of a function type becomes a lambda around a hole.
class Sketch::Expander {
 public:
  // A site is a hole and a function in its scope. At number `site`, the function is called `calls`
  // times, and a new hole sees the results. If `guarded`, that is the last branch of an `if`, as
  // recursion needs.
  struct Calls {
    size_t site = 0;
    uint32_t calls = 0;
    bool guarded = false;
  };

  Expander(size_t own_variables, Type unsettled, Calls calls)
      : own_variables_(own_variables), unsettled_(unsettled), calls_(calls) {}

  Form Run(const TypedTerm& sketch) {
    Term term = Expand(sketch);
    const int cost =
        kCallOfParameterCost * static_cast<int>(calls_.calls + (calls_.guarded ? 1 : 0));
    return {std::move(term), std::move(holes_), cost};
  }
  size_t sites() const { return sites_; }

 private:
  Term Expand(const TypedTerm& typed) {
    const Type type = Ground(typed.type, unsettled_);
    if (typed.term.kind() == Term::Kind::kHole) return ExpandHole(type);
    const size_t outer = variables_.size();
    if (typed.term.kind() == Term::Kind::kLambda)
      std::ranges::copy(type.parameters(), std::back_inserter(variables_));
    std::vector<Term> children;
    children.reserve(typed.children.size());
    for (const TypedTerm& child : typed.children) children.push_back(Expand(child));
    variables_.resize(outer);
    return typed.term.WithChildren(std::move(children));
  }

  Term ExpandHole(Type type) {
    if (type.is_function()) {
      std::ranges::copy(type.parameters(), std::back_inserter(variables_));
      const Term body = ExpandHole(type.result());
      variables_.resize(variables_.size() - type.parameters().size());
      return Term::Lambda(type.parameters().size(), body);
    }
    std::optional<size_t> callee;
    for (size_t slot = 0; slot < variables_.size(); ++slot) {
      if (IsFunctionOfData(variables_[slot]) && sites_++ == calls_.site) callee = slot;
    }
    if (!callee) return AddHole(type);
    if (!calls_.guarded) return AddCalls(type, *callee, calls_.calls);
    return Term::Call(FindBuiltin("if"), {AddHole(Type::Bool()), AddHole(type),
                                          AddCalls(type, *callee, calls_.calls)});
  }

  // Holes are numbered in the order in which they are written.
  Term AddCalls(Type type, size_t callee, uint32_t calls) {
    if (calls == 0) return AddHole(type);
    const Type function = variables_[callee];
    variables_.push_back(function.result());
    const Term rest = Term::Lambda(1, AddCalls(type, callee, calls - 1));
    variables_.pop_back();
    std::vector<Term> arguments;
    for (const Type parameter : function.parameters()) arguments.push_back(AddHole(parameter));
    const Term variable = Term::Variable(variables_.size() - 1 - callee);
    return Term::Apply(rest, {Term::Apply(variable, std::move(arguments))});
  }

  // The task's own parameters belong to the root table.
  Term AddHole(Type type) {
    const auto inner = std::span(variables_).subspan(std::min(own_variables_, variables_.size()));
    holes_.push_back({.type = type, .variables = {inner.begin(), inner.end()}});
    return Term::Hole();
  }

  size_t own_variables_;
  Type unsettled_;
  Calls calls_;
  size_t sites_ = 0;
  std::vector<Type> variables_;
  std::vector<Hole> holes_;
};

Sketch::Sketch(const Task& task, const Vocabulary& vocabulary, uint64_t turn) {
  std::vector<Type> choices{Type::Int()};
  for (Type part : task.type.arguments()) {
    for (; std::ranges::count(choices, part) == 0; part = part.is_list() ? part.element() : part)
      choices.push_back(part);
  }
  const TypedTerm sketch = Annotate(*task.sketch, task.type);
  const auto add = [&](Expander::Calls calls) {
    Expander expander(task.type.parameters().size(), choices[turn % choices.size()], calls);
    forms_.push_back(expander.Run(sketch));
    return expander.sites();
  };
  const size_t sites = std::min(add({}), kMostCallSites);
  const bool has_if = std::ranges::count(vocabulary.functions, FindBuiltin("if"),
                                         &Vocabulary::PricedFunction::function) != 0;
  for (size_t site = 0; site < sites; ++site) {
    for (uint32_t calls = 1; calls <= kMostCallsOfParameter; ++calls) {
      add({site, calls, false});
      if (has_if) add({site, calls, true});
    }
  }
}

void Sketch::AddTypes(Universe& universe) const {
  for (const Form& form : forms_) {
    for (const Hole& hole : form.holes) {
      if (hole.type.is_data()) universe.Add(hole.type);
      for (const Type type : hole.variables) {
        if (type.is_data()) universe.Add(type);
      }
    }
  }
}

void Sketch::AddSignatures(Grammar& grammar) {
  for (Form& form : forms_) {
    for (Hole& hole : form.holes) {
      Signature signature;
      for (const Type type : hole.variables)
        signature.parameters.push_back(grammar.universe().Find(type));
      if (signature.arity() != 0) hole.signature = grammar.Intern(signature);
    }
  }
}

void Sketch::Grow(Table& root, StepMeter& meter) const {
  std::vector<Table*> tables;
  for (const Form& form : forms_) {
    for (const Hole& hole : form.holes) {
      Table* table = hole.signature == Slot::kData ? &root : &root.Body(hole.signature, meter);
      if (std::ranges::count(tables, table) == 0) tables.push_back(table);
    }
  }
  for (int cost = 1; cost < kMaxCost; ++cost) {
    for (Table* table : tables) {
      if (!table->BuildAll(cost, meter)) return;
    }
  }
}

class Sketch::Filler {
 public:
  Filler(const Form& form, const Table& root, const Goal& goal, Slice slice, StepMeter& meter,
         absl::FunctionRef<bool(const Term&)> found)
      : form_(form),
        root_(root),
        goal_(goal),
        meter_(meter),
        found_(found),
        enumerator_(meter, slice),
        code_(form.term),
        fillings_(form.holes.size()) {
    const Term& body = form.term.body();
    if (body.kind() == Term::Kind::kCall && body.children().size() == 1 &&
        body.children()[0].kind() == Term::Kind::kHole) {
      observer_ = body.function().get();
    }
  }

  // Tries every way to spend exactly `cost` on the holes from number `hole` on.
  bool Fill(size_t hole, int cost, int64_t fuel) {
    if (hole == fillings_.size()) return cost != 0 || Try(fuel);
    const TypeId type = root_.grammar().universe().Find(form_.holes[hole].type);
    if (type == kNoType) return false;
    if (observer_ != nullptr) return FillObserved(type, cost, fuel);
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
    const int signature = form_.holes[hole].signature;
    return signature == Slot::kData ? root_ : *root_.Body(signature);
  }

  // The enumerator works out a filling's value on the first row from those of its operands, so
  // only the observer is left to run.
  bool FillObserved(TypeId type, int cost, int64_t fuel) {
    Machine& machine = meter_.machine();
    const auto use = [&](const Entry& filling) {
      if (filling.first.failed()) return true;
      Value* mark = machine.Mark();
      const Value shown =
          meter_.Evaluate(fuel, [&] { return observer_->Call(machine, &filling.first); });
      const bool is_right = Equal(shown, goal_.outputs[0]);
      machine.Release(mark);
      if (!is_right) return true;
      fillings_[0] = &filling;
      code_.Fill(0, &filling);
      return Try(fuel);
    };
    if (cost > root_.complete(type))
      return enumerator_.Generate(root_, type, cost, use) && meter_.Charge(1);
    return enumerator_.ForEach(root_, type, cost, true, use);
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
    return found_(Transform(form_.term.body(), [&](const Term& node) {
      if (node.kind() != Term::Kind::kHole) return node;
      const size_t hole = next++;
      return ToTerm(*fillings_[hole], TableOf(hole).variable_count(), root_.grammar());
    }));
  }

  const Form& form_;
  const Table& root_;
  const Goal& goal_;
  StepMeter& meter_;
  absl::FunctionRef<bool(const Term&)> found_;
  Enumerator enumerator_;
  CompiledTerm code_;
  std::vector<const Entry*> fillings_;
  // The function, if the sketch is only a call of one on the hole.
  const Function* observer_ = nullptr;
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
  std::deque<Filler> fillers;
  for (const Form& form : forms_) fillers.emplace_back(form, root, goal, slice, meter, report);
  for (; cost < std::min(bound, kMaxCost); ++cost) {
    for (size_t i = 0; i < forms_.size(); ++i) {
      // The sketch's own code comes free, and so do its steps.
      const int64_t fuel = meter.FuelFor(cost) * (1 + (forms_[i].term.size() / 8));
      if (cost >= forms_[i].cost && !fillers[i].Fill(0, cost - forms_[i].cost, fuel)) return;
    }
  }
}

}  // namespace levin::search
