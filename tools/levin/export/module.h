// What is to be exported, whatever the language.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "bank/problem.h"
#include "scheduler/learning/library.h"
#include "tools/levin/export/names.h"

namespace levin::exports {

struct Routine {
  FunctionPtr function;
  // Unique in the module, and valid in levin's language.
  std::string name;
  // The name of the problem that it was learnt for, if any. Unlike `name`, it has no suffix.
  std::string title;
  std::optional<LibraryEntry::Origin> origin;
  // For a reader. It may be empty, and may be any text that a user wrote.
  std::string description;
  // Whether it is here only because something else calls it.
  bool is_dependency = false;
  // One line on why it should not be relied on, or empty.
  std::string caution;

  // The caution and then the description.
  std::string Comment() const {
    return caution.empty() ? description : caution + "\n\n" + description;
  }
};

struct Solution {
  std::string id;
  FunctionPtr function;
  // The problem's type, which may be narrower than the function's.
  Type type;
  ProblemPtr problem = nullptr;
};

class Module {
 public:
  // `scope` names the functions that will be added.
  explicit Module(Scope scope) : scope_(std::move(scope)) {}

  // Adds `function`, after all that it calls, unless it is here already. If the scope has no name
  // for it, it gets a free one like `name`. The result is valid until the next call.
  Routine& Add(const FunctionPtr& function, std::string_view name = {});
  // Gives `name` to a function that has not been added yet. Whatever had it must not be added.
  void Name(const FunctionPtr& function, const std::string& name) { scope_.Bind(name, function); }
  void AddSolution(Solution solution) { solutions_.push_back(std::move(solution)); }

  // Each comes after those that it calls.
  std::span<const Routine> routines() const { return routines_; }
  std::span<Routine> routines() { return routines_; }
  std::span<const Solution> solutions() const { return solutions_; }
  // The place in routines() of a function that was added.
  size_t IndexOf(const Function& function) const { return places_.at(function.id()); }
  const Scope& scope() const { return scope_; }

  // An identifier from `names` for each routine. Solutions have first choice.
  std::vector<std::string> ClaimNames(NameTable& names) const;

 private:
  size_t Place(const FunctionPtr& function, std::string_view name);

  Scope scope_;
  std::vector<Routine> routines_;
  std::vector<Solution> solutions_;
  absl::flat_hash_map<uint64_t, size_t> places_;
  // For each name, the last suffix that was tried.
  absl::flat_hash_map<std::string, int> suffixes_;
};

}  // namespace levin::exports
