#include "scheduler/learning/catalogue.h"

#include <utility>

#include "interpreter/rewrite.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/knowledge.h"

namespace levin {

std::string Catalogue::IdOf(std::string_view word) const {
  const auto named = problem_ids.find(std::string(word));
  return std::string(named == problem_ids.end() ? word : named->second);
}

FunctionPtr Catalogue::PinOf(const std::string& id) const {
  const auto found = pins.find(id);
  return found == pins.end() ? nullptr : found->second;
}

Catalogue MakeCatalogue(const Knowledge& knowledge, Pins pins) {
  Catalogue catalogue{knowledge.library(), MeasureUsage(knowledge), {}, std::move(pins)};
  for (const auto& [key, known] : knowledge.tasks()) {
    for (const auto& [id, name] : known.problems) {
      if (name.given.empty() || knowledge.summary().defined.contains(name.given)) continue;
      if (known.HasName(knowledge.library(), name)) {
        catalogue.problem_ids[name.given] = id;
      } else if (known.entry == 0) {
        catalogue.problem_ids.try_emplace(name.given, id);
      }
    }
  }
  return catalogue;
}

std::vector<Catalogue::Usage> MeasureUsage(const Knowledge& knowledge) {
  const Library& library = knowledge.library();
  const PriceList& prices = *knowledge.prices();
  std::vector<Catalogue::Usage> usage(library.entries().size());
  const auto count_calls = [&](const Term& caller, std::optional<TaskKey> task) {
    for (const FunctionPtr& callee : Callees(caller)) {
      Catalogue::Usage& used = usage[library.Find(callee->id()) - library.entries().data()];
      const Term without =
          Inline(caller, [&](const Function& function) { return function.id() == callee->id(); });
      used.saved_bits += prices.Bits(without) - prices.Bits(caller);
      ++used.uses;
      if (task) used.tasks.push_back(*task);
    }
  };

  for (const auto& [key, known] : knowledge.tasks()) {
    if (const Candidate* best = known.answers.best()) count_calls(best->program, key);
  }
  for (size_t i = 0; i < usage.size(); ++i) {
    const LibraryEntry& entry = library.entries()[i];
    // The code of a task's own entry was counted as its program. With reuse off, the entries of
    // solutions are retired and still stand for them.
    if (knowledge.tasks().contains(entry.task) || (entry.retired && entry.task == 0)) continue;
    count_calls(entry.function->code(), std::nullopt);
    if (entry.origin == LibraryEntry::Origin::kMined && entry.task == 0) {
      usage[i].saved_bits -= DefinitionBits(entry.function, prices);
    }
  }
  return usage;
}

}  // namespace levin
