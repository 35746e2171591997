#include "scheduler/search/attempt.h"

#include <algorithm>

#include "scheduler/judge/evidence.h"
#include "scheduler/search/attempt_setup.h"
#include "scheduler/search/collector.h"
#include "scheduler/search/split.h"
#include "scheduler/search/test_ahead.h"
#include "scheduler/search/tuning.h"

namespace levin {

using search::Collector;
using search::Goal;
using search::Rows;
using search::Solution;
using search::Solver;
using search::StepMeter;

class Attempt::Search {
 public:
  Search(std::shared_ptr<const Task> task, const Vocabulary& vocabulary, Effort effort)
      : task_(std::move(task)),
        effort_(std::move(effort)),
        prices_(vocabulary),
        setup_(*task_, vocabulary, effort_),
        table_(setup_.grammar(), setup_.context()) {
    PlanShares();
  }

  Findings Prepare(const Checkpoint& checkpoint) {
    StepMeter meter = MakeMeter(search::kTableWeight, effort_.table_bytes, checkpoint);
    Collector collector(*task_, setup_, prices_, effort_.best_bits, meter);
    if (setup_.sketch()) {
      setup_.sketch()->Grow(table_, meter);
    } else {
      {
        const StepMeter::Allowance allowance(meter, 0.95);
        Solver::Grow(table_, goal(), collector.bound(), meter);
      }
      ReadTable(meter, collector);
    }
    effort_.best_bits = collector.best_bits();
    longest_useful_ = LongestUseful();
    if (collector.HasTrusted() || meter.stopped()) shares_.clear();
    return std::move(collector).Finish();
  }

  size_t share_count() const { return shares_.size(); }

  Findings RunShare(size_t number, const Checkpoint& checkpoint) const {
    const Share& share = shares_[number];
    StepMeter meter = MakeMeter(share.weight, effort_.table_bytes / 4, checkpoint);
    Collector collector(*task_, setup_, prices_, effort_.best_bits, meter);
    std::optional<uint32_t> searched_bits;
    const auto add = [&](const Solution& found) { return collector.Add(found); };
    if (share.rule != nullptr || share.doubted != 0) {
      Goal part = goal();
      part.rows &= ~share.doubted;
      Solver solver(table_, meter);
      const bool sees_all = share.rule != nullptr && share.rule->suits != nullptr;
      const int bound = sees_all ? collector.bound() : std::min(collector.bound(), longest_useful_);
      const auto found = share.rule != nullptr ? solver.Apply(*share.rule, part, bound)
                                               : solver.Solve(part, bound);
      if (found) add(*found);
    } else if (setup_.sketch()) {
      setup_.sketch()->Search(table_, goal(), share.slice, collector.bound(), meter, add);
    } else {
      searched_bits = search::TestAhead{.from_cost = first_untested_,
                                        .bound = collector.bound(),
                                        .tolerance = MayDoubt() ? 1 : 0,
                                        .slice = share.slice}
                          .Run(table_, goal(), meter, add);
    }
    Findings findings = std::move(collector).Finish();
    findings.searched_bits = searched_bits;
    return findings;
  }

 private:
  // One rule on the whole goal, all rules without some rows, or else a slice of testing ahead.
  struct Share {
    double weight;
    const search::Rule* rule = nullptr;
    Rows doubted = 0;
    search::Slice slice = {};  // NOLINT(readability-redundant-member-init): may be left out.
  };

  const Goal& goal() const { return setup_.goal(); }

  StepMeter MakeMeter(double weight, size_t table_bytes, const Checkpoint& checkpoint) const {
    const auto steps =
        static_cast<uint64_t>(static_cast<double>(effort_.steps) * (weight / total_weight_));
    return {{.steps = effort_.part_steps == 0 ? steps : std::min(steps, effort_.part_steps),
             .table_bytes = table_bytes,
             .attempt_steps = effort_.steps,
             .example_weight = setup_.example_weight(),
             .without = effort_.without},
            checkpoint};
  }

  // Whether there are examples enough to outvote a wrong one.
  bool MayDoubt() const {
    return prices_.MayBeNoisy(*task_) &&
           task_->examples.size() >= (task_->type.result() == Type::Bool() ? 24 : 6);
  }

  // Rules can fit anything, given enough room. A program far longer than the outputs is their
  // table.
  int LongestUseful() const {
    constexpr double kGraceBits = 36;
    double bits = kGraceBits;
    for (const uint32_t i : setup_.sample()) {
      const Example& example = task_->examples[i];
      bits += search::OutputBits(example.output.value(), task_->type.result(),
                                 ValuesOf(example.inputs));
    }
    return search::ToCost(bits);
  }

  // Takes the stored answer and its rivals, or else the nearest miss.
  void ReadTable(StepMeter& meter, Collector& collector) {
    Solver solver(table_, meter);
    first_untested_ = table_.complete(goal().type) + 1;
    if (const search::Entry* stored =
            solver.Find(goal().type, goal().outputs.data(), goal().rows)) {
      first_untested_ = stored->cost;
      collector.Add(solver.ToSolution(*stored));
      if (!collector.HasTrusted()) return;
      // Of the terms that fit, the table has only the first.
      const StepMeter::Allowance allowance(
          meter, std::min(1.0, static_cast<double>(meter.steps()) /
                                   static_cast<double>(meter.remaining() + 1)));
      search::TestAhead{.from_cost = stored->cost, .bound = collector.bound()}.Run(
          table_, goal(), meter, [&](const Solution& found) { return collector.Add(found); });
      return;
    }
    if (const auto literal = search::LiteralFor(goal(), INT32_MAX, table_.grammar(), meter))
      collector.Add(*literal);
    const search::Entry* nearest = MostOftenRight(solver);
    if (nearest == nullptr) nearest = Closest(solver);
    if (nearest != nullptr) collector.Add(solver.ToSolution(*nearest));
  }

  // The stored term that is right on the most rows, or null if none is right on any.
  const search::Entry* MostOftenRight(Solver& solver) const {
    const StepMeter::Allowance allowance(solver.meter(), 0.9);
    const search::Entry* nearest = nullptr;
    size_t fewest = table_.rows();
    solver.Scan(goal().type, search::kMaxCost, 1 + (table_.rows() / 2),
                [&](const search::Entry& entry) {
                  size_t misses = 0;
                  if (search::AllRows(goal().rows, [&](size_t row) {
                        return Equal(entry.values[row], goal().outputs[row]) || ++misses < fewest;
                      })) {
                    nearest = &entry;
                    fewest = misses;
                  }
                  return fewest > 1;
                });
    return nearest;
  }

  // The stored term that gets the most of the outputs right, or null if none gets any of them.
  const search::Entry* Closest(Solver& solver) const {
    const search::Entry* closest = nullptr;
    double most = 0;
    solver.Scan(goal().type, search::kMaxCost, table_.rows() * (1 + (setup_.example_weight() / 32)),
                [&](const search::Entry& entry) {
                  double closeness = 0;
                  for (size_t row = 0; row < table_.rows(); ++row)
                    closeness += search::Closeness(entry.values[row], goal().outputs[row]);
                  if (closeness > most) {
                    closest = &entry;
                    most = closeness;
                  }
                  return true;
                });
    return closest;
  }

  void PlanShares() {
    const bool use_rules = effort_.without != kAllRules && !setup_.sketch();
    const bool doubts = use_rules && MayDoubt() && table_.rows() >= 6;
    const bool expects_noise = doubts && prices_.ExpectsMistakes();
    const double rule_weight = expects_noise ? search::kNoisyRuleWeight : search::kRuleWeight;
    for (const search::Rule* rule :
         search::RulesFor(goal().type, table_.grammar(), effort_.without, task_.get())) {
      if (use_rules) shares_.push_back({.weight = rule_weight * rule->weight, .rule = rule});
    }
    constexpr uint64_t kStepsPerSlice = uint64_t{1} << 22;
    constexpr uint64_t kMostSlices = 4096;
    const uint64_t slices =
        std::clamp<uint64_t>(effort_.steps / kStepsPerSlice, 1,
                             std::clamp<uint64_t>(effort_.steps >> 28, 16, kMostSlices));
    for (uint64_t i = 0; i < slices; ++i) {
      shares_.push_back(
          {.weight = search::kTestAheadWeight / static_cast<double>(slices), .slice = {i, slices}});
    }
    // Any one wrong example is left out by one of these.
    constexpr Rows kEveryFourthRow = 0x1111'1111'1111'1111;
    for (int first = 0; doubts && first < 4; ++first) {
      shares_.push_back({.weight = expects_noise ? search::kNoisyDoubtWeight : search::kDoubtWeight,
                         .doubted = kEveryFourthRow << first});
    }
    for (const Share& share : shares_) total_weight_ += share.weight;
  }

  std::shared_ptr<const Task> task_;
  Effort effort_;
  PriceList prices_;
  search::AttemptSetup setup_;
  search::Table table_;
  int first_untested_ = 1;
  int longest_useful_ = 0;
  std::vector<Share> shares_;
  double total_weight_ = search::kTableWeight;
};

Attempt::Attempt(std::shared_ptr<const Task> task,
                 const std::shared_ptr<const Vocabulary>& vocabulary, Effort effort)
    : search_(std::make_unique<Search>(std::move(task), *vocabulary, std::move(effort))) {}

Attempt::~Attempt() = default;

Findings Attempt::Prepare(const Checkpoint& checkpoint) { return search_->Prepare(checkpoint); }

size_t Attempt::share_count() const { return search_->share_count(); }

Findings Attempt::RunShare(size_t share, const Checkpoint& checkpoint) const {
  return search_->RunShare(share, checkpoint);
}

Findings Attempt::Run(const Checkpoint& checkpoint) {
  Findings all = Prepare(checkpoint);
  for (size_t share = 0; share < share_count() && !all.stopped; ++share) {
    const Findings part = RunShare(share, checkpoint);
    std::ranges::copy(part.programs, std::back_inserter(all.programs));
    std::ranges::copy(part.counterexamples, std::back_inserter(all.counterexamples));
    all.steps += part.steps;
    all.candidates += part.candidates;
    AddCounts(part.rules, all.rules);
    all.stopped = part.stopped;
  }
  return all;
}

}  // namespace levin
