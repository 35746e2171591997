#include "scheduler/search/joint/approach.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "interpreter/rewrite.h"
#include "scheduler/search/attempt_setup.h"
#include "scheduler/search/joint/nearness.h"
#include "scheduler/search/joint/parts.h"

namespace levin::search {
namespace {

// The steps for one table: before a term that gets nearer is taken, and before giving up.
constexpr uint64_t kLeastStrideSteps = 1 << 16;
constexpr uint64_t kMostStrideSteps = 1 << 20;
constexpr int kMostStrides = 64;
constexpr double kFatalSlipWeight = 16;

class Approach {
 public:
  Approach(const Task& task, const Vocabulary& vocabulary, Random& random, Harvest& harvest)
      : setup_(task, vocabulary, EffortFor(random)),
        meter_(harvest.meter()),
        observer_(harvest.group().observer()),
        type_(setup_.grammar().universe().Find(harvest.group().type().result())),
        arity_(task.type.parameters().size()) {
    // A wrong item may be beyond mending, or it may not.
    const double slip_weight = random.Below(2) == 0 ? 1 : kFatalSlipWeight;
    for (const Value output : setup_.goal().outputs)
      yardsticks_.emplace_back(output, task.type.result(), slip_weight);
  }

  // The program, if it gets all the way.
  std::optional<Term> Run() {
    for (int strides = 0; strides < kMostStrides && Stride(); ++strides) {
      if (nearness_ == 1) return Term::Lambda(arity_, *body_);
    }
    return std::nullopt;
  }

 private:
  static Effort EffortFor(Random& random) {
    Effort effort;
    effort.steps = 4 * kMostStrideSteps;
    effort.seed = random.Next();
    return effort;
  }

  // The inputs, and the value so far.
  Context NextContext() const {
    Context context = setup_.context();
    context.task = nullptr;
    context.unlabelled.clear();
    if (!body_) return context;
    context.variables.push_back(type_);
    context.innermost = 1;
    context.frames.clear();
    for (size_t row = 0; row < context.rows; ++row) {
      const auto inputs = std::span(setup_.context().frames).subspan(row * arity_, arity_);
      context.frames.insert(context.frames.end(), inputs.begin(), inputs.end());
      context.frames.push_back(values_[row].value());
    }
    return context;
  }

  double NearnessOf(const Entry& entry) {
    Machine& machine = meter_.machine();
    double total = 0;
    for (size_t row = 0; row < yardsticks_.size(); ++row) {
      Value* mark = machine.Mark();
      const Value shown = meter_.Evaluate(
          meter_.FuelFor(0), [&] { return Shown(entry.values[row], observer_, machine); });
      total += yardsticks_[row].Nearness(shown, meter_);
      machine.Release(mark);
      if (shown.failed()) return 0;
    }
    return total / static_cast<double>(yardsticks_.size());
  }

  // Takes the term that gains most for each bit. False if none gains.
  bool Stride() {
    const uint64_t start = meter_.steps();
    const StepMeter::Allowance allowance(
        meter_, std::min(1.0, kMostStrideSteps / static_cast<double>(meter_.remaining() + 1)));
    Table table(setup_.grammar(), NextContext());
    const Entry* best = nullptr;
    double best_gain = 0;
    for (int cost = 1;
         cost < kMaxCost && (best == nullptr || meter_.steps() - start < kLeastStrideSteps) &&
         table.Build(type_, cost, meter_);
         ++cost) {
      for (const Entry* entry : table.Level(type_, cost)) {
        const double nearness = NearnessOf(*entry);
        const double gain = nearness == 1 ? 1 : (nearness - nearness_) / cost;
        if (gain <= best_gain) continue;
        best = entry;
        best_gain = gain;
      }
    }
    if (best != nullptr) Take(*best, table);
    meter_.Free(table.bytes());
    return best != nullptr;
  }

  void Take(const Entry& entry, const Table& table) {
    nearness_ = NearnessOf(entry);
    const Term term = ToTerm(entry, table.variable_count(), table.grammar());
    if (!body_) {
      body_ = term;
    } else {
      body_ = Uses(term, 0) ? At(Term::Lambda(1, term), *body_) : Shift(term, -1);
    }
    std::vector<Datum> values;
    values.reserve(table.rows());
    for (const Value value : std::span(entry.values, table.rows())) values.emplace_back(value);
    values_ = std::move(values);
  }

  AttemptSetup setup_;
  StepMeter& meter_;
  const Function* observer_;
  TypeId type_;
  uint32_t arity_;
  std::vector<Yardstick> yardsticks_;
  // The term so far, its value on each row, and how near those are.
  std::optional<Term> body_;
  std::vector<Datum> values_;
  double nearness_ = 0;
};

}  // namespace

void ApproachMembers(const Stock& stock, Random& random, Harvest& harvest) {
  constexpr uint64_t kStepsToSetUp = 20'000;
  const Group& group = harvest.group();
  while (harvest.meter().Charge(kStepsToSetUp)) {
    const uint32_t member = group.DrawMember(random);
    const Vocabulary vocabulary = stock.DrawLeanVocabulary(random);
    if (const auto program =
            Approach(*group.members[member].task, vocabulary, random, harvest).Run())
      harvest.OfferToAll(*program);
  }
}

}  // namespace levin::search
