#include "scheduler/search/joint/harvest.h"

#include <algorithm>
#include <ranges>

#include "interpreter/code.h"
#include "scheduler/search/joint/parts.h"

namespace levin::search {
namespace {

constexpr uint64_t kStepsToBuildNode = 60;
constexpr size_t kMostBehaviours = size_t{1} << 17;

bool RestsOn(const Term& program, uint64_t id) {
  return std::ranges::count(AllCallees(program), id, &Function::id) != 0;
}

}  // namespace

Harvest::Harvest(const Group& group, const Stock& stock, const PriceList& prices, StepMeter& meter)
    : group_(group), stock_(stock), prices_(prices), meter_(meter), offers_(group.members.size()) {}

bool Harvest::Offer(uint32_t member, const Term& program) {
  if (!Wants(member)) return false;
  meter_.Charge(kStepsToBuildNode * program.size());
  if (RestsOn(program, group_.members[member].solution)) return false;
  ++offers_[member];
  const Task& task = *group_.members[member].task;
  const Term written = Observed(task, stock_.WithoutParts(program));
  const double bits = prices_.Bits(written);
  const auto best = best_.find(member);
  if (bits >= (best == best_.end() ? group_.members[member].best_bits : best->second.first))
    return false;

  const CompiledTerm code(program);
  if (!std::ranges::all_of(task.examples, [&](const Example& one) { return Fits(code, one); }))
    return false;
  best_.insert_or_assign(member, std::pair(bits, written));
  return true;
}

void Harvest::OfferToAll(const Term& program) {
  const CompiledTerm code(program);
  for (uint32_t member = 0; member < group_.members.size() && !meter_.stopped(); ++member) {
    if (Fits(code, group_.members[member].task->examples.front())) Offer(member, program);
  }
}

bool Harvest::Fits(const CompiledTerm& code, const Example& example) {
  Machine& machine = meter_.machine();
  const std::vector<Value> inputs = ValuesOf(example.inputs);
  Value* mark = machine.Mark();
  const Value output = meter_.Evaluate(kLongestRun, [&] {
    return Shown(code.Call(machine, inputs.data()), group_.observer(), machine);
  });
  const bool is_right = Equal(output, example.output.value());
  machine.Release(mark);
  meter_.Charge(1);
  return is_right && !meter_.stopped();
}

bool Harvest::IsNew(uint64_t behaviour) {
  if (seen_.size() == kMostBehaviours) seen_.clear();
  return seen_.insert(behaviour).second;
}

std::vector<GroupFinding> Harvest::Finish() && {
  std::vector<GroupFinding> found;
  found.reserve(best_.size());
  for (auto& [member, best] : best_) found.push_back({member, std::move(best.second)});
  return found;
}

}  // namespace levin::search
