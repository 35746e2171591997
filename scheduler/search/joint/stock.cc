#include "scheduler/search/joint/stock.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/joint/parts.h"
#include "scheduler/search/sequence.h"

namespace levin::search {
namespace {

// A solution's weight halves with each such number of nodes. At a margin of kDoubtfulBits it is as
// likely a fluke as not, and the odds double with each such number of bits less.
constexpr double kHalvingSize = 10;
constexpr double kDoubtfulBits = 5;
// The solutions of one kind share the weight of this power of their number, so that a common kind
// does not drown the rest.
constexpr double kKindPower = 0.4;
// What a function gets of the weight of a solution that calls it, or that has it as a part with no
// loop. Enumeration finds such a part again easily.
constexpr double kCalleeWeight = 2;
constexpr double kPlainPartWeight = 0.25;

// A share's prices keep this much of the prior, favour what a few solutions use, and are shaken.
constexpr double kPriorFraction = 0.2;
// With this many solutions, their prices and items count half as much as with very many.
constexpr double kHalfTrustAt = 16;
constexpr int kFavouredSolutions = 2;
constexpr double kFavourBits = 1;
constexpr double kShakeBits = 3;
constexpr double kLeastBits = 3;
constexpr int kLeanItems = 8;
constexpr double kMostCallBits = 9;

// The arguments on which any item is tabulated, and how many more each unit of weight earns.
constexpr size_t kLeastArguments = 48;
constexpr double kArgumentsPerWeight = 2048;
// Most items need few of the steps that are their due, so each may take this many times as many.
constexpr double kOverbooking = 4;
constexpr uint64_t kStepsPerNode = 100;

bool IsOnScalars(const Function& function) {
  const Type type = Ground(function.type());
  return type.is_function() && std::ranges::all_of(type.arguments(), &Type::is_scalar);
}

std::set<uint64_t> SymbolsIn(const Term& code, bool with_scalar_functions = true) {
  std::set<uint64_t> symbols;
  Walk(code, [&](const Term& node) {
    if (node.kind() == Term::Kind::kCall &&
        (with_scalar_functions || !IsOnScalars(*node.function())))
      symbols.insert(node.function()->symbol());
  });
  return symbols;
}

// Programs of one kind loop in the same way, and build the same things.
uint64_t KindOf(const Term& code) {
  const std::set<uint64_t> symbols = SymbolsIn(code, false);
  return std::accumulate(symbols.begin(), symbols.end(), uint64_t{0}, Mix);
}

std::vector<double> SortAndTotal(std::vector<Stock::Item>& items) {
  std::ranges::stable_sort(items, std::greater(), &Stock::Item::weight);
  std::vector<double> totals;
  totals.reserve(items.size());
  for (const Stock::Item& item : items)
    totals.push_back(item.weight + (totals.empty() ? 0 : totals.back()));
  return totals;
}

// A hash of what a function of a number gives on small ones.
std::optional<uint64_t> FirstValues(const Function& function, StepMeter& meter) {
  constexpr int64_t kFirst = 2;
  constexpr int64_t kLast = 24;
  const Type type = Ground(function.type());
  if (!std::ranges::equal(type.parameters(), std::array{Type::Int()})) return std::nullopt;
  uint64_t hash = type.hash();
  for (int64_t number = kFirst; number <= kLast; ++number) {
    const Value result = RunOnNumber(meter, meter.FuelFor(0), number, [&](const Value* argument) {
      const Value value = function.Call(meter.machine(), argument);
      hash = Mix(hash, Hash(value, meter.machine().fuel()));
      return value;
    });
    if (result.failed()) return std::nullopt;
  }
  return hash;
}

size_t SizeWithCallees(const FunctionPtr& function) {
  size_t size = function->code().size();
  for (const FunctionPtr& callee : AllCallees(function->code())) size += callee->code().size();
  return size;
}

}  // namespace

Stock::Stock(const Group& group, const Vocabulary& plain, StepMeter& meter)
    : plain_(plain), type_(group.type()), uses_weights_(group.uses_weights) {
  WeighSolutions(group, meter);
  if (solutions_.empty()) return;
  solution_totals_ = SortAndTotal(solutions_);
  if (group.uses_parts) {
    const StepMeter::Allowance allowance(meter, 0.5);
    AddParts(meter);
  }
  Sort();
  TabulateAndMerge(meter);
  Sort();
}

bool Stock::TakesWhatIsAtHand(const Function& function) const {
  return std::ranges::all_of(Ground(function.type()).parameters(), [&](Type parameter) {
    return parameter == Type::Int() || std::ranges::count(type_.parameters(), parameter) != 0;
  });
}

// A mined function may only abbreviate some boilerplate, or a little arithmetic. It would hide what
// kind of program this is, and what its parts are.
Term Stock::Unpatterned(const Function& function) const {
  return Inline(function.code(), [&](const Function& callee) {
    return in_library_.contains(callee.id()) && !Unify(callee.type(), type_) &&
           !(callee.loops() && TakesWhatIsAtHand(callee));
  });
}

void Stock::WeighSolutions(const Group& group, StepMeter& meter) {
  for (const Group::Entry& entry : group.library) in_library_.insert(entry.function->id());
  absl::flat_hash_map<uint64_t, double> kinds;
  for (const auto& [function, margin] : group.library) {
    if (function->arity() == 0 || !Unify(function->type(), type_)) continue;
    const double belief = 1 / (1 + std::exp2(1 - (std::max(margin, -100.0) / kDoubtfulBits)));
    const Term& code = solutions_.emplace_back(Item{function, Unpatterned(*function), belief}).code;
    ++kinds[KindOf(code)];
    meter.Charge(kStepsPerNode * code.size());
  }
  for (auto& [function, code, weight] : solutions_) {
    weight *= std::pow(kinds[KindOf(code)], kKindPower - 1) *
              std::exp2(-(std::min(code.size(), 1000U) / kHalvingSize));
    AddWeight(function, weight);
    for (const FunctionPtr& callee : Callees(code)) {
      if (in_library_.contains(callee->id())) AddWeight(callee, weight * kCalleeWeight);
    }
    for (const uint64_t symbol : SymbolsIn(code)) uses_[symbol] += weight;
  }
}

void Stock::AddParts(StepMeter& meter) {
  // By the hash of the code. Null if no program of the group's type could call it.
  absl::flat_hash_map<uint64_t, FunctionPtr> known;
  Sort();
  for (const Item& item : std::vector(items_)) {
    if (!meter.Charge(kStepsPerNode * item.code.size())) break;
    if (item.function->arity() == 0) continue;
    ForEachPart(item.code, [&](const Term& part) {
      const auto [place, is_new] = known.try_emplace(part.hash());
      FunctionPtr& function = place->second;
      if (is_new) function = Function::Define(part);
      if (is_new && !TakesWhatIsAtHand(*function)) function = nullptr;
      if (function) AddPart(function, item.weight * (function->loops() ? 1 : kPlainPartWeight));
    });
  }
  if (!CanWriteFormulas(plain_)) return;
  for (const auto& [function, code, weight] : std::vector(items_)) {
    if (const std::optional<Term> listing = Listing(function))
      AddPart(Function::Define(*listing), weight);
  }
}

void Stock::AddPart(const FunctionPtr& function, double weight) {
  if (!in_library_.contains(function->id())) parts_.insert(function->id());
  AddWeight(function, weight);
}

void Stock::AddWeight(const FunctionPtr& function, double weight) {
  const auto [place, is_new] = places_.try_emplace(function->id(), items_.size());
  if (is_new) items_.push_back({function, Unpatterned(*function)});
  items_[place->second].weight += weight;
}

void Stock::Sort() {
  item_totals_ = SortAndTotal(items_);
  places_.clear();
  for (size_t i = 0; i < items_.size(); ++i) places_[items_[i].function->id()] = i;
}

void Stock::TabulateAndMerge(StepMeter& meter) {
  const double steps_per_weight =
      kOverbooking * static_cast<double>(meter.remaining()) / item_totals_.back();
  absl::flat_hash_map<uint64_t, size_t> by_first_values;
  for (size_t i = 0; i < items_.size() && meter.Charge(1); ++i) {
    const FunctionPtr& function = items_[i].function;
    for (const FunctionPtr& callee : AllCallees(function->code()))
      Tabulate(callee, std::max(items_[i].weight, WeightOf(*callee)), steps_per_weight, meter);
    Tabulate(function, items_[i].weight, steps_per_weight, meter);
    const std::optional<uint64_t> behaviour = FirstValues(*function, meter);
    if (!behaviour) continue;
    size_t& kept = by_first_values.try_emplace(*behaviour, i).first->second;
    if (kept == i) continue;
    // The one that is shorter with nothing taken for granted is likelier to be right further on.
    size_t dropped = i;
    if (SizeWithCallees(function) < SizeWithCallees(items_[kept].function))
      std::swap(kept, dropped);
    items_[kept].weight += std::exchange(items_[dropped].weight, 0);
  }
  std::erase_if(items_, [](const Item& item) { return item.weight == 0; });
}

void Stock::Tabulate(const FunctionPtr& function, double weight, double steps_per_weight,
                     StepMeter& meter) {
  tabulation_.Add(
      *function, kLeastArguments + static_cast<size_t>(weight * kArgumentsPerWeight),
      std::max(static_cast<uint64_t>(std::min(weight * steps_per_weight, 0x1p60)), kLongestRun / 4),
      meter);
}

double Stock::WeightOf(const Function& function) const {
  const auto place = places_.find(function.id());
  return place == places_.end() ? 0 : items_[place->second].weight;
}

const Stock::Item& Stock::DrawItem(Random& random) const {
  return items_[random.Weighted(item_totals_)];
}

const Stock::Item& Stock::DrawSolution(Random& random) const {
  return solutions_[random.Weighted(solution_totals_)];
}

// A few solutions say little of what the other problems need.
double Stock::Trust() const {
  const auto count = static_cast<double>(solutions_.size());
  return count / (count + kHalfTrustAt);
}

void Stock::FitPrices(Vocabulary& vocabulary) const {
  const auto uses = [&](const Function& function) {
    const auto found = uses_.find(function.symbol());
    return found == uses_.end() ? 0 : found->second;
  };
  double all_uses = 0;
  double all_priors = 0;
  for (const auto& [function, bits] : vocabulary.functions) {
    all_uses += uses(*function);
    all_priors += std::exp2(-bits);
  }
  if (all_uses == 0) return;
  for (auto& [function, bits] : vocabulary.functions) {
    const double ratio = (uses(*function) / all_uses) / (std::exp2(-bits) / all_priors);
    bits -= std::log2(std::lerp(1, ratio, (1 - kPriorFraction) * Trust()));
  }
}

Vocabulary Stock::DrawVocabulary(Random& random, int items) const {
  Vocabulary vocabulary = plain_;
  std::set<uint64_t> favoured;
  std::vector<FunctionPtr> drawn;
  if (uses_weights_ && !solutions_.empty()) {
    FitPrices(vocabulary);
    for (int i = 0; i < kFavouredSolutions; ++i) {
      const Term& code = DrawSolution(random).code;
      favoured.merge(SymbolsIn(code));
      std::ranges::copy(Callees(code), std::back_inserter(drawn));
    }
  }
  for (auto& [function, bits] : vocabulary.functions) {
    bits += kShakeBits * (random.Fraction() - 0.5);
    bits = std::max<double>(bits - (favoured.contains(function->symbol()) ? kFavourBits : 0),
                            kLeastBits);
  }
  for (int i = 0; i < items && !solutions_.empty(); ++i) drawn.push_back(DrawItem(random).function);
  absl::flat_hash_set<uint64_t> added;
  for (const FunctionPtr& function : drawn) {
    if (WeightOf(*function) == 0 || !added.insert(function->id()).second) continue;
    const double bits = std::log2(item_totals_.back() / WeightOf(*function) / Trust());
    vocabulary.functions.push_back(
        {function, std::clamp<double>(bits, kLeastBits + 1, kMostCallBits)});
  }
  return vocabulary;
}

Vocabulary Stock::DrawLeanVocabulary(Random& random) const {
  return random.Below(2) == 0 ? plain_ : DrawVocabulary(random, kLeanItems);
}

void Stock::Lend(const Vocabulary& vocabulary, StepMeter& meter) const {
  tabulation_.Lend(meter);
  Tabulation own;
  for (const auto& [function, bits] : vocabulary.functions) {
    if (WeightOf(*function) > 0 && !tabulation_.Has(*function))
      own.Add(*function, kLeastArguments, std::min(meter.remaining() / 16, kLongestRun), meter);
  }
}

Term Stock::WithoutParts(const Term& program) const {
  return Inline(program, [&](const Function& function) { return parts_.contains(function.id()); });
}

}  // namespace levin::search
