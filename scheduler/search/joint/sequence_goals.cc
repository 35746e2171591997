#include "scheduler/search/joint/sequence_goals.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "scheduler/search/joint/parts.h"
#include "scheduler/search/sequence/recurrence.h"
#include "scheduler/search/sequence/relation.h"

namespace levin::search {
namespace {

// Programs are looked up by their values on a window of places. It starts late, since the first
// terms of a sequence are often exceptions.
constexpr int kWindowStart = 4;
constexpr size_t kWidestWindow = 16;
constexpr size_t kFilterRows = 7;
constexpr size_t kPlacesChecked = 36;
// A whole sequence is looked for at these shifts, and a remainder at fewer.
constexpr std::array kShifts = {0, 1, 2, -1, 3, -2, 4, -3};
constexpr size_t kRemainderShifts = 3;
constexpr uint32_t kNoGoal = UINT32_MAX;
constexpr size_t kFilterBitsPerGoal = 16;
constexpr Wide kLargestFactor = Wide{1} << 40;

size_t RowOf(size_t place) { return (place + kPlacesChecked - kWindowStart) % kPlacesChecked; }

template <typename Numbers>
Wide Bend(const Numbers& at, size_t place) {
  return Wide{at(place)} - (2 * Wide{at(place - 1)}) + at(place - 2);
}

// A hash of numbers that stays the same if they are scaled, or a straight line is added: that of
// their second differences, as parts of the first that is not zero.
class Shape {
 public:
  void Add(int64_t number) {
    const uint64_t step = static_cast<uint64_t>(number) - last_;
    const auto bend = static_cast<double>(static_cast<int64_t>(step - last_step_));
    last_ = number;
    last_step_ = step;
    if (++count_ <= 2) return;
    if (unit_ == 0) unit_ = bend;
    // Rounding to a float hides the error of rounding large numbers to doubles.
    key_ = Mix(key_, bend == 0 ? 0 : std::bit_cast<uint32_t>(static_cast<float>(bend / unit_)));
  }
  uint64_t key() const { return key_; }

 private:
  uint64_t last_ = 0;
  uint64_t last_step_ = 0;
  int count_ = 0;
  double unit_ = 0;
  uint64_t key_ = 0;
};

Wide CommonFactor(Wide a, Wide b) { return b == 0 ? std::max(a, -a) : CommonFactor(b, a % b); }

}  // namespace

std::unique_ptr<SequenceGoals> SequenceGoals::For(const Sequences& sequences) {
  std::vector<size_t> lengths;
  for (const auto& sequence : sequences) lengths.push_back(sequence ? sequence->terms.size() : 0);
  std::ranges::sort(lengths);
  const size_t usual = lengths[lengths.size() / 2];
  if (usual < kWindowStart + kFilterRows + 1) return nullptr;
  return std::unique_ptr<SequenceGoals>(
      new SequenceGoals(sequences, std::min(usual - kWindowStart, kWidestWindow)));
}

SequenceGoals::SequenceGoals(const Sequences& sequences, size_t window) : sequences_(sequences) {
  std::vector<Value> frames;
  frames.reserve(kPlacesChecked);
  for (size_t row = 0; row < kPlacesChecked; ++row)
    frames.push_back(Value::Small(static_cast<int64_t>((row + kWindowStart) % kPlacesChecked)));
  SetRows(std::move(frames), window);
}

void SequenceGoals::Index(Companions companions, const Transforms& transforms, size_t remainders,
                          Harvest& harvest) {
  StepMeter& meter = harvest.meter();
  companions_ = std::move(companions);
  for (uint32_t member = 0; member < sequences_.size() && !meter.stopped(); ++member) {
    if (!sequences_[member]) continue;
    for (Remainder& remainder :
         companions_->Split(*sequences_[member], kWindowStart, remainders, meter)) {
      targets_.push_back({member, std::move(remainder)});
    }
    for (Source& source : transforms.SourcesOf(*sequences_[member], meter))
      targets_.push_back({member, {.rest = source.sequence.terms}, std::move(source)});
  }
  filter_.resize(std::bit_ceil(kFilterBitsPerGoal * kRemainderShifts * (targets_.size() + 1)));
  for (uint32_t target = 0; target < targets_.size() && !meter.stopped(); ++target) {
    const bool is_whole = targets_[target].remainder.form == Remainder::Form::kWhole;
    for (const int shift : std::span(kShifts).first(is_whole ? kShifts.size() : kRemainderShifts))
      AddGoal(target, shift);
    meter.Charge(100);
  }

  // Every straight line has one shape, so one program does for all of them.
  const auto straight = first_by_key_.extract([&] {
    Shape shape;
    for (size_t row = 0; row < table_rows(); ++row) shape.Add(0);
    return shape.key();
  }());
  Proposal zero([](size_t) { return Value::Small(0); },
                [] { return Term::Lambda(1, Term::Int(0)); });
  for (uint32_t i = straight ? straight.mapped() : kNoGoal; i != kNoGoal; i = goals_[i].next) {
    if (goals_[i].shift == 0) Complete(goals_[i], zero, harvest);
  }
}

void SequenceGoals::AddGoal(uint32_t target, int shift) {
  const Remainder& remainder = targets_[target].remainder;
  const size_t start = kWindowStart - shift;
  if (start < remainder.first || start + table_rows() > remainder.rest.size()) return;
  Shape shape;
  for (size_t row = 0; row < table_rows(); ++row) {
    shape.Add(remainder.rest[start + row]);
    if (row + 1 == kFilterRows) filter_[shape.key() & (filter_.size() - 1)] = true;
  }
  // The simplest goals come first, so the rest go in second place.
  const auto [first, is_new] = first_by_key_.try_emplace(shape.key(), goals_.size());
  const uint32_t next = is_new ? kNoGoal : std::exchange(goals_[first->second].next, goals_.size());
  goals_.push_back({target, shift, next});
}

void SequenceGoals::Match(Proposal& proposal, Harvest& harvest) const {
  Shape shape;
  for (size_t row = 0; row < table_rows(); ++row) {
    if (!proposal[row].is_small()) return;
    shape.Add(proposal[row].AsInt());
    if (row + 1 == kFilterRows && !filter_[shape.key() & (filter_.size() - 1)]) return;
  }
  harvest.meter().Charge(table_rows());
  const auto first = first_by_key_.find(shape.key());
  if (first == first_by_key_.end()) return;
  shape = {};
  for (size_t place = 0; place < kPlacesChecked; ++place) {
    const Value value = proposal[RowOf(place)];
    shape.Add(value.is_small() ? value.AsInt() : 0);
  }
  if (!harvest.IsNew(shape.key())) return;
  for (uint32_t i = first->second; i != kNoGoal && harvest.meter().Charge(20); i = goals_[i].next)
    Complete(goals_[i], proposal, harvest);
}

// Solves divisor * rest = factor * program + slope * place + constant.
void SequenceGoals::Complete(const Goal& goal, Proposal& proposal, Harvest& harvest) const {
  const Target& target = targets_[goal.target];
  if (!harvest.Wants(target.member)) return;
  const auto rest = [&](size_t place) { return target.remainder.rest[place]; };
  const auto program = [&](size_t place) { return proposal[RowOf(place + goal.shift)].AsInt(); };
  const size_t start = kWindowStart - goal.shift;
  Wide divisor = 1;
  Wide factor = 0;
  for (size_t place = start + 2; place < start + table_rows() && factor == 0; ++place) {
    if (Bend(program, place) == 0) continue;
    const Wide common =
        CommonFactor(Bend(program, place), Bend(rest, place)) * (Bend(program, place) < 0 ? -1 : 1);
    divisor = Bend(program, place) / common;
    factor = Bend(rest, place) / common;
  }
  const auto is_plain = [](Wide number) {
    return -kLargestFactor < number && number < kLargestFactor;
  };
  if (!is_plain(divisor) || !is_plain(factor)) return;
  const auto line = [&](size_t place) {
    return (divisor * rest(place)) - (factor * program(place));
  };
  const Wide slope = line(start + 1) - line(start);
  const Wide constant = line(start) - (slope * start);
  if (!is_plain(slope) || !is_plain(constant)) return;

  const size_t least = std::max<int>(static_cast<int>(target.remainder.first), -goal.shift);
  size_t given = std::min(target.remainder.rest.size(), kPlacesChecked - goal.shift);
  while (given > least && proposal[RowOf(given - 1 + goal.shift)].is_small() &&
         line(given - 1) == constant + (slope * (given - 1))) {
    --given;
  }
  // A late start is allowed for a sequence that the program reaches late, or that has exceptions.
  if (given > std::max<size_t>(least, kMostExceptions)) return;
  Offer(
      target, given,
      [&](const Formula& formula) {
        return Over(SumOf({{{static_cast<int64_t>(factor),
                             At(proposal.Program(), formula.Place(goal.shift))},
                            {static_cast<int64_t>(slope), formula.Place()},
                            {static_cast<int64_t>(constant), std::nullopt}}}),
                    static_cast<int64_t>(divisor));
      },
      harvest);
}

void SequenceGoals::Offer(const Target& target, size_t given,
                          absl::FunctionRef<Term(const Formula&)> rest, Harvest& harvest) const {
  const Formula formula(target.source ? target.source->sequence : *sequences_[target.member],
                        target.remainder.looks_back);
  const Term program =
      formula.Program(companions_->Join(target.remainder, formula, rest(formula)), given);
  harvest.Offer(target.member, target.source ? target.source->rebuild(program) : program);
}

void SequenceGoals::SolveRemainders(Slice slice, Harvest& harvest) const {
  StepMeter& meter = harvest.meter();
  std::vector<const Target*> exact;
  for (const Target& target : targets_) {
    const Remainder::Form form = target.remainder.form;
    if (target.member % slice.count == slice.index && target.remainder.first <= 1 &&
        (target.source || form == Remainder::Form::kProduct ||
         form == Remainder::Form::kComposition)) {
      exact.push_back(&target);
    }
  }
  for (size_t left = exact.size(); const Target* target : exact) {
    const StepMeter::Allowance allowance(meter, 1.0 / static_cast<double>(left--));
    const Remainder& remainder = target->remainder;
    const auto given = static_cast<int64_t>(remainder.first);
    const Sequence rest{given, {remainder.rest.begin() + given, remainder.rest.end()}};
    if (const std::optional<Term> program = FindRecurrence(rest, meter)) {
      Offer(
          *target, given, [&](const Formula& formula) { return At(*program, formula.Place()); },
          harvest);
    }
  }
}

}  // namespace levin::search
