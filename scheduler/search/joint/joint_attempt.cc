#include "scheduler/search/joint/joint_attempt.h"

#include <algorithm>
#include <cmath>

#include "scheduler/search/attempt_setup.h"
#include "scheduler/search/joint/approach.h"
#include "scheduler/search/joint/loops.h"
#include "scheduler/search/joint/reuse.h"
#include "scheduler/search/joint/scout.h"

namespace levin {
namespace search {
namespace {

// How the steps are divided. Each is a fraction of what the work before it has left.
constexpr double kPreparationFraction = 1.0 / 8;
constexpr double kStockFraction = 0.6;
constexpr double kScoutFraction = 0.75;
constexpr double kStockTestFraction = 0.08;
constexpr double kApproachFraction = 0.25;
constexpr double kAdaptationFraction = 0.25;
constexpr double kLendingFraction = 0.1;
constexpr double kStockMatchFraction = 0.1;
constexpr double kRemainderFraction = 0.03;
constexpr double kVariantFraction = 0.2;
constexpr double kSharedTableFraction = 0.2;
constexpr double kLoopFraction = 0.4;

// Shares grow with the root of the budget, so that a larger one goes both deeper and wider.
constexpr double kRootShareSteps = 1 << 22;
constexpr double kFewestShares = 4;
constexpr double kMostShares = 4096;
// With fewer members, a scout would go no deeper than each does alone.
constexpr size_t kFewestToScout = 32;
// If the common inputs stand for this much of the examples, one enumeration on them does better.
constexpr double kLeastCoverage = 0.5;

constexpr int kItemsDrawn = 48;

// The limits of one evaluation, and the types in use, are those of an attempt of this size.
constexpr uint64_t kNominalSteps = uint64_t{1} << 24;
// Loops over numbers make lists far larger than the examples, and tabulating makes larger ones.
constexpr size_t kLeastExampleWeight = 60;
constexpr size_t kPreparationWeight = 2000;

// What the steps for each sequence buy, and the least and most of it.
constexpr uint64_t kStepsPerCompanion = 48;
constexpr uint64_t kStepsPerRemainder = 400;
constexpr size_t kMostCompanions = 1000;
constexpr size_t kMostRemainders = 32;
constexpr int kCompanionItems = 16;
constexpr double kCompanionTableSteps = 1 << 20;

// A table on the goals' rows, as large as that fraction of the steps allows.
std::unique_ptr<Table> GrowTable(const AttemptSetup& setup, const SharedGoals& goals,
                                 double fraction, StepMeter& meter) {
  Context context = setup.context();
  context.rows = goals.table_rows();
  const auto frames = goals.frames().first(context.rows * context.variables.size());
  context.frames.assign(frames.begin(), frames.end());
  context.hint_type = kNoType;
  context.hints.clear();
  context.task = nullptr;
  auto table = std::make_unique<Table>(setup.grammar(), std::move(context));
  const StepMeter::Allowance allowance(meter, fraction);
  for (int cost = 1; cost < kMaxCost; ++cost) {
    if (!table->BuildAll(cost, meter)) break;
  }
  return table;
}

// Does `work` with that fraction of the steps that are left.
void Within(StepMeter& meter, double fraction, absl::FunctionRef<void()> work) {
  const StepMeter::Allowance allowance(meter, fraction);
  work();
}

}  // namespace

class JointSearch {
 public:
  JointSearch(std::shared_ptr<const Group> group, std::shared_ptr<const Vocabulary> plain,
              std::shared_ptr<const PriceList> prices, Effort effort)
      : group_(std::move(group)),
        plain_(std::move(plain)),
        prices_(std::move(prices)),
        effort_(std::move(effort)) {
    for (const Group::Member& member : group_->members)
      example_weight_ = std::max(example_weight_, Weight(member.task->examples.front()));
  }

  GroupFindings Prepare(const Checkpoint& checkpoint) {
    StepMeter meter = MakeMeter(kPreparationFraction, kPreparationWeight, checkpoint);
    Within(meter, kStockFraction, [&] { stock_.emplace(*group_, *plain_, meter); });
    Harvest harvest(*group_, *stock_, *prices_, meter);
    if (group_->observer() == nullptr && CanWriteFormulas(*plain_)) IndexSequences(harvest);
    if (!goals_) goals_ = GoalsOnCommonInputs(*group_, meter);
    PlanShares();
    return {std::move(harvest).Finish(), meter.steps(), meter.stopped()};
  }

  size_t share_count() const { return shares_.size(); }

  GroupFindings RunShare(size_t number, const Checkpoint& checkpoint) const {
    const Share& share = shares_[number];
    StepMeter meter = MakeMeter(share.fraction, share.least_weight, checkpoint);
    Harvest harvest(*group_, *stock_, *prices_, meter);
    Random random(Mix(effort_.seed, number));
    (this->*share.work)(share.slice, random, harvest);
    return {std::move(harvest).Finish(), meter.steps(), meter.stopped()};
  }

 private:
  using Work = void (JointSearch::*)(Slice, Random&, Harvest&) const;
  struct Share {
    Work work;
    // Among the shares that do the same work.
    Slice slice;
    double fraction;
    size_t least_weight;
  };

  // The longest come first.
  void PlanShares() {
    const double root = std::sqrt(static_cast<double>(effort_.steps) / kRootShareSteps);
    const auto bounded = [](double count) {
      return static_cast<uint64_t>(std::clamp(count, kFewestShares, kMostShares));
    };
    const bool has_common_work = goals_ || !stock_->solutions().empty();
    if (coverage() < kLeastCoverage && group_->members.size() >= kFewestToScout)
      Plan(&JointSearch::RunScout, bounded(root / 2), has_common_work ? kScoutFraction : 1);
    if (sequence_goals_ != nullptr && !stock_->items().empty())
      Plan(&JointSearch::RunStockTests, 1, kStockTestFraction, kPreparationWeight);
    if (has_common_work) Plan(&JointSearch::RunCommonShare, bounded(root), 1);
  }

  // Adds `slices` shares, with that fraction of the steps that no share has yet.
  void Plan(Work work, uint64_t slices, double fraction,
            size_t least_weight = kLeastExampleWeight) {
    for (uint64_t i = 0; i < slices; ++i)
      shares_.push_back(
          {work, {i, slices}, unplanned_ * fraction / static_cast<double>(slices), least_weight});
    unplanned_ *= 1 - fraction;
  }

  double coverage() const { return goals_ ? goals_->coverage() : 0; }

  void RunScout(Slice /*slice*/, Random& random, Harvest& harvest) const {
    Effort effort = effort_;
    // With its own shares, it holds what one share may.
    effort.table_bytes = effort_.table_bytes / 5;
    Scout(*stock_, std::move(effort), random, harvest);
  }

  void RunStockTests(Slice /*slice*/, Random& /*random*/, Harvest& harvest) const {
    TryStockAsTests(*stock_, sequences_, harvest);
  }

  void RunCommonShare(Slice slice, Random& random, Harvest& harvest) const {
    StepMeter& meter = harvest.meter();
    const Vocabulary vocabulary = stock_->DrawVocabulary(random, kItemsDrawn);
    Mutator mutator(group_->type(), vocabulary, *stock_, random);
    const bool has_solutions = !stock_->solutions().empty();
    if (!group_->members.front().task->type.result().is_scalar())
      Within(meter, kApproachFraction, [&] { ApproachMembers(*stock_, random, harvest); });
    // The inputs of sequences are all alike, so matching does all that this would.
    if (has_solutions && sequence_goals_ == nullptr) {
      Within(meter, std::lerp(1, kAdaptationFraction, coverage()),
             [&] { AdaptSolutions(*stock_, slice, mutator, random, harvest); });
    }
    if (!goals_) return;

    Matcher matcher(*goals_, sequence_goals_ != nullptr ? &sequences_ : nullptr, harvest);
    if (sequence_goals_ != nullptr) {
      Within(meter, kLendingFraction, [&] { stock_->Lend(vocabulary, meter); });
      Within(meter, kRemainderFraction, [&] { sequence_goals_->SolveRemainders(slice, harvest); });
    }
    if (has_solutions) {
      Within(meter, kStockMatchFraction,
             [&] { MatchStock(*stock_, group_->type(), slice, matcher); });
      Within(meter, kVariantFraction,
             [&] { MatchVariants(*stock_, group_->type(), mutator, random, matcher); });
    }
    const AttemptSetup setup = SetUp(vocabulary, random);
    const std::unique_ptr<Table> table = GrowTable(setup, *goals_, kSharedTableFraction, meter);
    if (sequence_goals_ != nullptr)
      Within(meter, kLoopFraction, [&] { MatchLoops(*table, random, matcher); });
    matcher.MatchEnumeration(*table, setup.grammar().universe().Find(group_->type().result()));
  }

  StepMeter MakeMeter(double fraction, size_t least_weight, const Checkpoint& checkpoint) const {
    return {{.steps = static_cast<uint64_t>(static_cast<double>(effort_.steps) * fraction),
             .table_bytes = effort_.table_bytes / 4,
             .attempt_steps = kNominalSteps,
             .example_weight = std::max(example_weight_, least_weight)},
            checkpoint};
  }

  // The constants come from the examples of some member.
  AttemptSetup SetUp(const Vocabulary& vocabulary, Random& random) const {
    Effort effort;
    effort.steps = kNominalSteps;
    effort.seed = random.Next();
    return {*group_->members[random.Below(group_->members.size())].task, vocabulary, effort};
  }

  void IndexSequences(Harvest& harvest) {
    for (const Group::Member& member : group_->members)
      sequences_.push_back(SequenceOf(*member.task));
    std::unique_ptr<SequenceGoals> goals = SequenceGoals::For(sequences_);
    if (!goals) return;
    StepMeter& meter = harvest.meter();
    Random random(effort_.seed);
    const AttemptSetup setup = SetUp(stock_->DrawVocabulary(random, kCompanionItems), random);
    const auto left = static_cast<double>(meter.remaining());
    const std::unique_ptr<Table> table = GrowTable(
        setup, *goals, kCompanionTableSteps / (left + (10 * kCompanionTableSteps)), meter);
    const uint64_t each = meter.remaining() / sequences_.size();
    goals->Index(
        {*stock_, *table, std::clamp<size_t>(each / kStepsPerCompanion, 8, kMostCompanions), meter},
        {*stock_, meter}, std::clamp<size_t>(each / kStepsPerRemainder, 2, kMostRemainders),
        harvest);
    sequence_goals_ = goals.get();
    goals_ = std::move(goals);
  }

  std::shared_ptr<const Group> group_;
  std::shared_ptr<const Vocabulary> plain_;
  std::shared_ptr<const PriceList> prices_;
  Effort effort_;
  size_t example_weight_ = 0;
  std::optional<Stock> stock_;
  Sequences sequences_;
  std::unique_ptr<const SharedGoals> goals_;
  // The same, if the members are sequences.
  const SequenceGoals* sequence_goals_ = nullptr;
  std::vector<Share> shares_;
  double unplanned_ = 1 - kPreparationFraction;
};

}  // namespace search

JointAttempt::JointAttempt(std::shared_ptr<const Group> group,
                           std::shared_ptr<const Vocabulary> vocabulary,
                           std::shared_ptr<const PriceList> prices, Effort effort)
    : search_(std::make_unique<search::JointSearch>(std::move(group), std::move(vocabulary),
                                                    std::move(prices), std::move(effort))) {}

JointAttempt::~JointAttempt() = default;

GroupFindings JointAttempt::Prepare(const Checkpoint& checkpoint) {
  return search_->Prepare(checkpoint);
}

size_t JointAttempt::share_count() const { return search_->share_count(); }

GroupFindings JointAttempt::RunShare(size_t share, const Checkpoint& checkpoint) const {
  return search_->RunShare(share, checkpoint);
}

}  // namespace levin
