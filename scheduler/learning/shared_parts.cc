#include "scheduler/learning/shared_parts.h"

#include <algorithm>
#include <map>
#include <set>

#include "scheduler/judge/model.h"
#include "scheduler/search/joint/parts.h"

namespace levin {
namespace {

constexpr size_t kMostSharedParts = 12;

// The parts of a closed lambda that loop, by their hashes.
std::map<uint64_t, Term> PartsOf(const Term& program) {
  std::map<uint64_t, Term> parts;
  ForEachPart(program, [&](const Term& part) {
    if (Contains(part.body(), Term::Kind::kLambda)) parts.emplace(part.hash(), part);
  });
  return parts;
}

// The parts that would shorten the bank, by how much.
std::multimap<double, Term, std::greater<>> PartsByGain(const Knowledge& knowledge) {
  std::map<uint64_t, std::pair<Term, double>> uses;
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (entry.retired || entry.is_old_version() || entry.function->arity() == 0 ||
        entry.origin == LibraryEntry::Origin::kDefined) {
      continue;
    }
    // Flukes have patterns of their own, so a doubtful solution is only half a use.
    const bool is_sure = entry.convincing || entry.origin == LibraryEntry::Origin::kMined;
    for (const auto& [hash, part] : PartsOf(entry.function->code()))
      uses.try_emplace(hash, part, 0).first->second.second += is_sure ? 1 : 0.5;
  }

  const PriceList& prices = *knowledge.prices();
  std::multimap<double, Term, std::greater<>> by_gain;
  for (const auto& [hash, use] : uses) {
    const auto& [part, count] = use;
    if (count < 2) continue;
    const double bits = prices.Bits(part);
    const double call_bits = kLeastCallBits + (part.arity() * prices.Bits(Term::Variable(0)));
    const double gain = (count * (bits - call_bits)) - bits;
    if (gain > 0) by_gain.emplace(gain, part);
  }
  return by_gain;
}

}  // namespace

std::vector<FunctionPtr> SharedParts(const Knowledge& knowledge) {
  std::vector<FunctionPtr> chosen;
  std::set<uint64_t> taken;
  for (const auto& [gain, part] : PartsByGain(knowledge)) {
    if (chosen.size() == kMostSharedParts) break;
    const std::map<uint64_t, Term> inner = PartsOf(part);
    const auto is_taken = [&](const auto& one) { return taken.contains(one.first); };
    if (taken.contains(part.hash()) || std::ranges::any_of(inner, is_taken)) continue;
    taken.insert(part.hash());
    for (const auto& [hash, term] : inner) taken.insert(hash);
    FunctionPtr function = Function::Define(part);
    const LibraryEntry* known = knowledge.library().Find(function->id());
    if (known == nullptr || known->retired || known->origin == LibraryEntry::Origin::kSolution)
      chosen.push_back(std::move(function));
  }
  return chosen;
}

}  // namespace levin
