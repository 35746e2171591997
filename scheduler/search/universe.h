#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin::search {

// A type's number in a Universe.
using TypeId = uint8_t;
// The type of a variable that terms may not use.
inline constexpr TypeId kNoType = 0xff;

// The data types that values may have in one attempt. Polymorphic functions are instantiated at
// these beforehand, so that the search itself never unifies.
class Universe {
 public:
  // Starts from the types that the task suggests, and takes in more as `steps` grows.
  Universe(const Task& task, const Vocabulary& vocabulary, uint64_t steps);

  // Adds a data type and its parts.
  void Add(Type type, int penalty = 0);

  // At most kNoType.
  TypeId size() const { return static_cast<TypeId>(members_.size()); }
  Type type(TypeId id) const { return members_[id].type; }
  // The bits added to each call that involves the type, for being far from the task's own.
  int penalty(TypeId id) const { return members_[id].penalty; }
  // kNoType if it is not a member.
  TypeId Find(Type type) const;
  bool Has(bool (*test)(Type type)) const {
    return std::ranges::any_of(members_, test, &Member::type);
  }
  TypeId ElementOf(TypeId list) const { return Find(type(list).element()); }

 private:
  struct Member {
    Type type;
    int penalty;
  };

  void Widen(uint64_t steps);
  void AddTypesOfFolds(const Task& task);
  void AddTypesOfDefinitions(const Vocabulary& vocabulary);

  std::vector<Member> members_;
};

}  // namespace levin::search
