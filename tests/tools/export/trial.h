#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>
#include <string_view>

#include "interpreter/datum.h"
#include "tools/levin/export/module.h"

namespace levin::test {

// Programs and inputs, on which the real python3 and swipl must do as levin does.
class Trial {
 public:
  // Adds a function that later programs may call.
  FunctionPtr Define(const std::string& name, std::string_view code);

  // Adds a problem whose solution is `program`.
  void Add(const std::string& id, const Term& program, Type type);
  // Adds a call of the last problem. False if levin overflows or gives up, which an export need
  // not.
  bool Call(std::span<const Datum> arguments);
  // Both at once. Each call is a JSON array of arguments.
  void Add(std::string_view type, std::string_view program,
           std::initializer_list<std::string_view> calls);

  size_t size() const { return solutions_.size(); }
  exports::Module Module() const;
  testing::AssertionResult ExportsAgree() const;

 private:
  Scope scope_;
  std::vector<exports::Solution> solutions_;
  std::string cases_;
};

}  // namespace levin::test
