#include "scheduler/search/joint/set_goals.h"

#include <algorithm>
#include <numeric>

namespace levin::search {
namespace {

constexpr int64_t kLargestTerm = 1 << 14;
constexpr size_t kMostPartialTests = 48;
// Terms are first run on the numbers from here up, where their early quirks are over.
constexpr int64_t kFirstProbe = 8;
constexpr size_t kFewestProbes = 20;
constexpr size_t kMostProbes = 64;
constexpr uint64_t kProbingSteps = 6000;
// A term shows promise by excluding this many numbers for some goal.
constexpr size_t kPromisingCount = 16;

}  // namespace

SetSearch::SetSearch(const Sequences& sequences, uint64_t patience, Harvest& harvest)
    : sequences_(sequences), patience_(patience), harvest_(harvest), values_(kLargestTerm + 1) {
  for (uint32_t member = 0; member < sequences.size(); ++member) {
    if (sequences[member]) AddGoals(member);
  }
  std::ranges::stable_sort(goals_, {}, [](const Goal& goal) { return goal.alike.front(); });
}

void SetSearch::AddGoals(uint32_t member) {
  const auto terms = std::span(sequences_[member]->terms).subspan(kMostExceptions);
  if (terms.front() < 0 || terms.back() > kLargestTerm ||
      std::ranges::adjacent_find(terms, std::greater_equal()) != terms.end()) {
    return;
  }
  int64_t spacing = 0;
  for (const int64_t term : terms) spacing = std::gcd(spacing, term - terms.front());
  std::vector<int64_t> between;
  for (int64_t n = terms.front(); n < terms.back() && between.size() < kMostNumbers; n += spacing) {
    if (!std::ranges::binary_search(terms, n)) between.push_back(n);
  }
  harvest_.meter().Charge(4 * (terms.size() + between.size()));
  if (between.empty()) return;
  const std::vector<int64_t> listed(terms.begin(), terms.end());
  goals_.push_back({member, true, spacing, listed, between});
  if (between.size() < kMostNumbers) goals_.push_back({member, false, spacing, between, listed});
}

Value SetSearch::At(int64_t number) {
  auto& [from, value] = values_[number];
  ++looks_;
  if (std::exchange(from, tries_) != tries_)
    value = RunOnNumber(harvest_.meter(), steps_ * (4 + (number / 8)), number, *run_);
  return value;
}

// A term is of use only if it gives some numbers one value, and some another. Terms that divide the
// probes in the same way are taken to be the same.
bool SetSearch::DividesAnew() {
  StepMeter& meter = harvest_.meter();
  absl::flat_hash_map<uint64_t, size_t> classes;
  uint64_t behaviour = 1;
  size_t probes = 0;
  for (const uint64_t end = meter.steps() + kProbingSteps;
       probes < kMostProbes && (probes < kFewestProbes || meter.steps() < end); ++probes) {
    const Value value = At(kFirstProbe + static_cast<int64_t>(probes));
    if (!value.is_small()) return false;
    behaviour = Mix(behaviour, classes.try_emplace(value.bits(), classes.size()).first->second);
    meter.Charge(4);
  }
  return classes.size() > 1 && classes.size() <= probes * 3 / 4 && harvest_.IsNew(behaviour);
}

SetSearch::Numbers SetSearch::Excluded(const Goal& goal) {
  const Value value = At(goal.alike.front());
  const auto has_it = [&](int64_t number) { return At(number).bits() == value.bits(); };
  if (!value.is_small() || !std::ranges::all_of(goal.alike, has_it)) return {};
  Numbers excluded;
  for (size_t i = 0; i < goal.unlike.size(); ++i) {
    // Of two tests that suffice, one excludes half. The other is seldom much weaker.
    if (!At(goal.unlike[i]).is_small() || (i == 16 && excluded.count() < 2)) return {};
    excluded[i] = !has_it(goal.unlike[i]);
  }
  return excluded;
}

void SetSearch::Try(Type type, int64_t steps, Run run, absl::FunctionRef<Term()> spell) {
  StepMeter& meter = harvest_.meter();
  ++tries_;
  run_ = &run;
  steps_ = steps;
  if (!DividesAnew()) return;
  // Large numbers are dear, so they are kept for terms that are quick or show promise on small
  // ones.
  uint64_t patience = meter.steps() + patience_;
  for (Goal& goal : goals_) {
    const uint64_t looks = std::exchange(looks_, 0);
    patience += looks;
    if (!meter.Charge(looks) || meter.steps() > patience) return;
    const Numbers excluded = Excluded(goal);
    if (excluded.none() || !harvest_.Wants(goal.member)) continue;
    if (excluded.count() > kPromisingCount)
      patience = std::max(patience, meter.steps() + kLongestRun);
    Consider(goal, {spell(), At(goal.alike.front()), type, excluded});
  }
}

void SetSearch::Consider(Goal& goal, Test test) {
  harvest_.meter().Charge(100 + (4 * goal.partial.size()));
  if (test.excluded.count() == goal.unlike.size()) {
    Offer(goal, {&test});
    return;
  }
  for (const Test& earlier : goal.partial) {
    if ((test.excluded & ~earlier.excluded).none()) return;
    if ((test.excluded | earlier.excluded).count() < goal.unlike.size()) continue;
    Offer(goal, {&earlier, &test});
    return;
  }
  if (goal.partial.size() < kMostPartialTests) goal.partial.push_back(std::move(test));
}

void SetSearch::Offer(const Goal& goal, std::initializer_list<const Test*> tests) {
  const Sequence& sequence = *sequences_[goal.member];
  std::optional<Term> whole;
  for (const Test* test : tests) {
    Term holds = test->term;
    bool is_negated = !goal.lists_alike;
    if (test->type == Type::Bool()) {
      is_negated = is_negated == test->value.AsBool();
    } else {
      holds = CallOf("=", {holds, Term::Int(test->value.AsInt())});
    }
    if (is_negated) holds = CallOf("not", {holds});
    whole = whole ? CallOf(goal.lists_alike ? "and" : "or", {*whole, holds}) : holds;
  }
  std::vector<Term> forms{*whole};
  if (goal.spacing > 1) {
    const Term left = CallOf("mod", {Term::Variable(0), Term::Int(goal.spacing)});
    const Term is_in_step = CallOf("=", {left, Term::Int(sequence.terms.back() % goal.spacing)});
    forms.push_back(CallOf("and", {is_in_step, *whole}));
  }
  const Formula formula(sequence, false);
  for (size_t given = 0; given <= kMostExceptions; ++given) {
    for (const Term& test : forms) {
      const Term listed =
          CallOf("nth-where", {Term::Lambda(1, test), Term::Int(sequence.terms[given]),
                               formula.Place(-static_cast<int64_t>(given))});
      if (harvest_.Offer(goal.member, formula.Program(listed, given))) return;
    }
  }
}

void TryStockAsTests(const Stock& stock, const Sequences& sequences, Harvest& harvest) {
  constexpr int64_t kStepsOnSmallNumber = 100;
  StepMeter& meter = harvest.meter();
  SetSearch sets(sequences, kLongestRun / 4, harvest);
  for (const Stock::Item& item : stock.items()) {
    const Function& function = *item.function;
    if (meter.exhausted()) return;
    if (!IsLoopOnNumber(function)) continue;
    const StepMeter::Allowance allowance(meter, 0.75);
    sets.Try(
        Ground(function.type()).result(), kStepsOnSmallNumber,
        [&](const Value* number) { return function.Call(meter.machine(), number); },
        [&] { return Term::Call(item.function, {Term::Variable(0)}); });
  }
}

}  // namespace levin::search
