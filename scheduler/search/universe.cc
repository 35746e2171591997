#include "scheduler/search/universe.h"

#include <algorithm>

#include "scheduler/search/members.h"

namespace levin::search {
namespace {

// Instantiation takes time that grows with the cube of the number of types.
constexpr size_t kMostOptionalTypes = 20;

}  // namespace

Universe::Universe(const Task& task, const Vocabulary& vocabulary, uint64_t steps) {
  for (const Type type : task.type.arguments()) Add(type);
  for (const Type type : vocabulary.types) Add(type);
  if (!vocabulary.types.empty()) return;
  Add(Type::Int());
  Add(Type::Bool());
  Widen(steps);
  AddTypesOfFolds(task);
  AddTypesOfDefinitions(vocabulary);
}

// A fold that gives the task's result passes its functions such types as lists of results.
void Universe::AddTypesOfFolds(const Task& task) {
  for (const Type part : Components(task.type)) {
    if (const FunctionPtr items = Function::Items(part)) Add(items->type().result(), 1);
    for (const auto& fold : MembersFor(part, Function::Kind::kFold)) {
      for (const Type handler : Ground(fold.type, task.type.result()).parameters()) {
        for (const Type field : handler.parameters()) Add(field, 1);
      }
    }
  }
}

// Background knowledge may pass through types that the task never shows.
void Universe::AddTypesOfDefinitions(const Vocabulary& vocabulary) {
  for (const auto& priced : vocabulary.functions) {
    if (!priced.function->is_defined()) continue;
    const Type type = priced.function->type();
    // But a function of some other problem's records or trees could never be called.
    const auto is_foreign = [&](Type part) {
      const bool is_special =
          part.is_record() || part.is_union() || part.is_optional() || part == Type::Decimal();
      return is_special && part.variable_count() == 0 && Find(part) == kNoType;
    };
    if (std::ranges::any_of(type.parameters(), [&](Type part) { return Holds(part, is_foreign); }))
      continue;
    for (const Type part : type.is_function() ? type.arguments() : std::span(&type, 1)) {
      if (part.is_data() && part.variable_count() == 0) Add(part, 1);
    }
  }
}

void Universe::Widen(uint64_t steps) {
  const std::vector<Member> own = members_;
  Add(Type::List(Type::Int()), 1);
  for (const auto& [type, penalty] : own) {
    const bool is_flat_list = type.is_list() && !type.element().is_list();
    if (type == Type::Str()) Add(Type::List(type));
    if (is_flat_list) Add(Type::List(type), 1);
    if (!type.is_list() && type != Type::Bool()) Add(Type::List(type), 1);
  }
  if (steps >= uint64_t{1} << 26) {
    Add(Type::List(Type::Bool()), 3);
    for (const auto& [type, penalty] : own) {
      if (type.is_list()) Add(Type::List(Type::Tuple({type.element(), type.element()})), 3);
    }
  }
  if (steps >= uint64_t{1} << 29) {
    Add(Type::Str(), 3);
    for (const auto& [type, penalty] : own) Add(Type::List(type), 3);
  }
}

void Universe::Add(Type type, int penalty) {
  if (Find(type) != kNoType) return;
  for (const Type part : type.arguments()) Add(part, penalty);
  if (Find(type) != kNoType || size() >= (penalty == 0 ? kNoType : kMostOptionalTypes)) return;
  // A named type comes before its fields, which may hold it.
  members_.push_back({type, penalty});
  for (size_t variant = 0; type.is_named() && variant < type.variant_count(); ++variant) {
    for (const Type field : type.fields(variant)) Add(field, penalty);
  }
}

TypeId Universe::Find(Type type) const {
  const auto found = std::ranges::find(members_, type, &Member::type);
  return found == members_.end() ? kNoType : static_cast<TypeId>(found - members_.begin());
}

}  // namespace levin::search
