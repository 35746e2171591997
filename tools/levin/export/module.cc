#include "tools/levin/export/module.h"

#include <fmt/format.h>

namespace levin::exports {
Routine& Module::Add(const FunctionPtr& function, std::string_view name) {
  Routine& routine = routines_[Place(function, name)];
  routine.is_dependency = false;
  return routine;
}

size_t Module::Place(const FunctionPtr& function, std::string_view name) {
  if (const auto place = places_.find(function->id()); place != places_.end()) return place->second;
  for (const FunctionPtr& callee : Callees(function->code())) Place(callee, {});

  std::string label = scope_.NameOf(*function);
  if (scope_.Find(label) == nullptr) {
    const std::string stem = ToValidName(name.empty() ? "helper" : name);
    int& suffix = suffixes_.try_emplace(stem, 1).first->second;
    for (label = stem; scope_.Find(label) != nullptr;) label = fmt::format("{}-{}", stem, ++suffix);
    scope_.Bind(label, function);
  }
  places_.emplace(function->id(), routines_.size());
  routines_.push_back({function, std::move(label), "", std::nullopt, "", true, ""});
  return routines_.size() - 1;
}

std::vector<std::string> Module::ClaimNames(NameTable& names) const {
  std::vector<std::string> claimed(routines_.size());
  for (size_t i = 0; i < routines_.size(); ++i) {
    if (!routines_[i].title.empty()) claimed[i] = names.Claim(routines_[i].title);
  }
  for (size_t i = 0; i < routines_.size(); ++i) {
    if (claimed[i].empty()) claimed[i] = names.Claim(routines_[i].name);
  }
  return claimed;
}

}  // namespace levin::exports
