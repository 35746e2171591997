#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/value.h"

namespace levin {

// Remembers the scalars that functions gave on small natural numbers, so that a function that loops
// costs one step the second time. Functions are pure, and known here by their ids. Each Machine has
// its own, so step counts depend only on what that machine has run.
class Memo {
 public:
  // By argument, from 0.
  using Results = std::vector<Value>;

  static constexpr size_t kArguments = size_t{1} << 13;
  static constexpr Value kUnknown = Value::Failed(Failure::kTooDeep);

  // The result, kUnknown, or a failure for want of steps if the argument is past a Limit.
  Value Find(uint64_t function, uint64_t argument) const {
    const auto found = known_.find(function);
    if (found == known_.end()) return kUnknown;
    const auto& [limited, kept] = found->second;
    if (!limited) return argument < kept.size() ? kept[argument] : kUnknown;
    return argument < limited->size() ? (*limited)[argument] : Value::Failed(Failure::kOutOfSteps);
  }

  // Does nothing once the memo is full. Requires a result that points at nothing.
  void Keep(uint64_t function, uint64_t argument, Value result) {
    if (argument >= kArguments || words_ >= kMostWords) return;
    Results& kept = known_[function].kept;
    if (argument >= kept.size()) {
      words_ += argument + 1 - kept.size();
      kept.resize(argument + 1, kUnknown);
    }
    kept[argument] = result;
  }

  // Says that these are all the results worth working out: a search gives up on larger arguments.
  void Limit(uint64_t function, std::shared_ptr<const Results> results) {
    Known& known = known_[function];
    words_ -= known.kept.size();
    known = {std::move(results), {}};
  }

 private:
  static constexpr size_t kMostWords = size_t{1} << 16;

  struct Known {
    std::shared_ptr<const Results> limited;
    Results kept;
  };

  absl::flat_hash_map<uint64_t, Known> known_;
  size_t words_ = 0;
};

}  // namespace levin
