#include "scheduler/search/joint/shared_goals.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "absl/container/flat_hash_map.h"

namespace levin::search {
namespace {

constexpr size_t kMostCommonInputs = 12;
constexpr size_t kFewestSharers = 3;
// How many of a member's examples are looked at.
constexpr size_t kMostExamples = 64;

// The examples that members have for one input, by member.
using Sharers = std::map<uint32_t, const Example*>;

// Most widely shared first.
std::vector<Sharers> SharersByInput(const Group& group, StepMeter& meter) {
  std::vector<Sharers> inputs;
  absl::flat_hash_map<uint64_t, size_t> places;
  for (uint32_t member = 0; member < group.members.size() && !meter.exhausted(); ++member) {
    const std::span examples = group.members[member].task->examples;
    for (const Example& example : examples.first(std::min(examples.size(), kMostExamples))) {
      uint64_t hash = 0;
      for (const Datum& input : example.inputs) {
        hash = Mix(hash, Hash(input.value()));
        meter.Charge(30 + Weight(input.value()));
      }
      const auto [place, is_new] = places.try_emplace(hash, inputs.size());
      if (is_new) inputs.emplace_back();
      inputs[place->second].emplace(member, &example);
    }
  }
  std::ranges::stable_sort(inputs, std::greater(), &Sharers::size);
  return inputs;
}

// Looks programs up by their very outputs.
class ExactGoals : public SharedGoals {
 public:
  ExactGoals(std::span<const Sharers* const> rows, const Sharers& members, const Group& group)
      : observer_(group.observer()) {
    std::vector<Value> frames;
    for (const Sharers* row : rows)
      std::ranges::copy(ValuesOf(row->begin()->second->inputs), std::back_inserter(frames));
    SetRows(std::move(frames), rows.size());
    for (const auto& [member, example] : members) {
      uint64_t key = 0;
      for (const Sharers* row : rows) {
        key = Mix(key, Hash(row->at(member)->output.value()));
        members_[key];
      }
      members_[key].push_back(member);
      const size_t telling =
          std::min(group.members[member].task->examples.size(), kMostCommonInputs);
      coverage_ +=
          static_cast<double>(rows.size()) / static_cast<double>(telling * group.members.size());
    }
  }

  double coverage() const override { return coverage_; }

  void Match(Proposal& proposal, Harvest& harvest) const override {
    StepMeter& meter = harvest.meter();
    const std::vector<uint32_t>* members = nullptr;
    uint64_t key = 0;
    for (size_t row = 0; row < table_rows(); ++row) {
      const Value result = proposal[row];
      meter.Evaluate(meter.FuelFor(0), [&] {
        const Value output = Shown(result, observer_, meter.machine());
        key = Mix(key, Hash(output, meter.machine().fuel()));
        return output;
      });
      const auto found = members_.find(key);
      if (found == members_.end()) return;
      members = &found->second;
    }
    for (const uint32_t member : *members) {
      if (meter.Charge(1) && harvest.Wants(member)) harvest.Offer(member, proposal.Program());
    }
  }

 private:
  const Function* observer_;
  double coverage_ = 0;
  // By the hash of their outputs. Each shorter run of those is a key too, with no members.
  absl::flat_hash_map<uint64_t, std::vector<uint32_t>> members_;
};

}  // namespace

std::unique_ptr<SharedGoals> GoalsOnCommonInputs(const Group& group, StepMeter& meter) {
  const std::vector<Sharers> inputs = SharersByInput(group, meter);
  if (inputs.empty() || inputs.front().size() < kFewestSharers) return nullptr;
  // A further input must not lose more than half of the members that have the first.
  const size_t fewest = std::max(kFewestSharers, (inputs.front().size() + 1) / 2);
  Sharers members = inputs.front();
  std::vector<const Sharers*> rows;
  for (const Sharers& input : inputs) {
    if (input.size() < fewest || rows.size() == kMostCommonInputs) break;
    Sharers both = members;
    std::erase_if(both, [&](const auto& member) { return !input.contains(member.first); });
    meter.Charge(20 * members.size());
    if (both.size() < fewest) continue;
    members = std::move(both);
    rows.push_back(&input);
  }
  return std::make_unique<ExactGoals>(rows, members, group);
}

}  // namespace levin::search
