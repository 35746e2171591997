#include "tools/levin/query/present.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/inference.h"

namespace levin {

const ProblemView* FindByIdOrName(const Snapshot& snapshot, std::string_view word) {
  const ProblemView* view = snapshot.Find(word);
  return view != nullptr ? view : snapshot.Find(snapshot.catalogue->IdOf(word));
}

std::optional<Scope> ScopeForText(const Snapshot& snapshot, std::string_view text) {
  const Catalogue& catalogue = *snapshot.catalogue;
  std::optional<Scope> scope;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), IsNameCharacter);
    const std::string name(at, end);
    at = std::max(end, at + 1);
    const ProblemView* view =
        catalogue.problem_ids.contains(name) ? snapshot.Find(catalogue.IdOf(name)) : nullptr;
    if (view == nullptr) continue;
    const FunctionPtr pin = catalogue.PinOf(view->id());
    std::optional<Term> present;
    if (pin != nullptr) {
      present = pin->code();
    } else if (view->program() != nullptr) {
      present = *view->program();
    }
    if (present && view->problem->task) present = Unobserved(view->task(), *present);
    const FunctionPtr entry = snapshot.scope().Find(name);
    if (entry != nullptr && entry->is_defined() && present == entry->code()) continue;
    if (!scope) scope = snapshot.scope();
    present ? scope->Bind(name, Function::Define(*present, InferType(*present)))
            : scope->Unbind(name);
  }
  return scope;
}

Snapshot WithoutDeleted(Snapshot snapshot) {
  auto catalogue = std::make_shared<Catalogue>(*snapshot.catalogue);
  Library& library = catalogue->library;
  std::vector<uint64_t> wanted;
  for (const Definition& definition : snapshot.settings->definitions)
    wanted.push_back(definition.function->id());
  absl::flat_hash_set<TaskKey> present;
  for (const auto& view : snapshot.problems) {
    if (view->program() == nullptr) continue;
    present.insert(view->key);
    for (const FunctionPtr& callee : Callees(*view->program())) wanted.push_back(callee->id());
  }
  for (const LibraryEntry& entry : library.entries()) {
    if (present.contains(entry.task)) wanted.push_back(entry.function->id());
  }
  const std::vector<uint64_t> called = library.Dependencies(wanted);
  const absl::flat_hash_set<uint64_t> kept(called.begin(), called.end());
  for (const LibraryEntry& entry : library.entries()) {
    if (!kept.contains(entry.function->id())) library.Edit(entry.function->id()).retired = true;
  }
  snapshot.catalogue = std::move(catalogue);
  return snapshot;
}

}  // namespace levin
