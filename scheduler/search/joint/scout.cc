#include "scheduler/search/joint/scout.h"

#include <memory>
#include <utility>

namespace levin::search {

void Scout(const Stock& stock, Effort effort, Random& random, Harvest& harvest) {
  const Group::Member& member = harvest.group().members[harvest.group().DrawMember(random)];
  effort.steps = harvest.meter().remaining();
  effort.seed = random.Next();
  effort.best_bits = member.best_bits;
  const auto vocabulary = std::make_shared<const Vocabulary>(stock.DrawLeanVocabulary(random));
  const Findings findings =
      Attempt(member.task, vocabulary, std::move(effort)).Run(harvest.meter().checkpoint());
  for (const Term& program : findings.programs)
    harvest.OfferToAll(Unobserved(*member.task, program));
  harvest.meter().Charge(findings.steps);
}

}  // namespace levin::search
