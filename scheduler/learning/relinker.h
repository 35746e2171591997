#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "interpreter/function.h"
#include "scheduler/learning/knowledge.h"

namespace levin {

// Calls choose(callee) in place of each defined callee, unless that is null or has another arity.
Term Redirect(const Term& term, absl::FunctionRef<FunctionPtr(const FunctionPtr&)> choose);

// Whether a new program may call `function`. An old version must be written out instead, or its
// callers would get its code for the price of a name, and nothing would pay for the rest.
bool IsCallable(const Library& library, const Function& function);
// Writes out each callee that is not callable.
Term InlineStrangers(const Term& term, const Library& library);

// Functions are addressed by content, so changing one changes all that call it. This collects such
// changes, and then makes them in one pass over the library and the programs.
class Relinker {
 public:
  // Whether programs may come to behave differently. If so every one is judged again, and those
  // that are now ill typed or wrong are lost. If not, none is ever lost.
  enum class Meanings : uint8_t { kKept, kMayChange };

  explicit Relinker(Meanings meanings = Meanings::kKept)
      : redefines_(meanings == Meanings::kMayChange) {}

  // `successor` takes over the callers and names of the entry `id`, and should behave like it. All
  // that it calls must be in the library. Does nothing, and returns false, if it would call itself.
  bool Forward(uint64_t id, FunctionPtr successor);
  // Callers get the code of the entry `id` in place of each call.
  void Dissolve(uint64_t id) { dissolved_.insert(id); }
  // As Forward, for a user's definition whose meaning has changed.
  void Redefine(uint64_t id, FunctionPtr meaning) { resolved_[id] = std::move(meaning); }

  // Whether `function` is the entry `id` or calls it, now or once the changes are made.
  bool Reaches(const Function& function, uint64_t id) const;

  // What `function` is once the changes are made; null if it can no longer be typed. Requires that
  // no more changes are to come.
  FunctionPtr Resolve(const FunctionPtr& function);

  // Makes the changes. The new library starts as `library`, whose entries keep their names.
  void Apply(Knowledge& knowledge, Library library = {}) &&;

 private:
  // Nothing, if it can no longer be typed.
  std::optional<Term> Relink(const Term& term);
  std::optional<Candidate> Relink(const Knowledge& knowledge, Answers& answers,
                                  const Candidate& earlier);
  void Refill(Library& library, const Library& before);

  absl::flat_hash_map<uint64_t, FunctionPtr> successors_;
  absl::flat_hash_set<uint64_t> dissolved_;
  absl::flat_hash_map<uint64_t, FunctionPtr> resolved_;
  bool redefines_;
};

}  // namespace levin
