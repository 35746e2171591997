#include "tools/levin/export/python/unit_tests.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "bank/problem.h"
#include "interpreter/escape.h"
#include "interpreter/parts.h"
#include "tools/levin/export/python/expression.h"

namespace levin::exports::python {
namespace {

std::string Display(Value value, Type type, Prelude& prelude) {
  if (type == Type::Decimal()) prelude.Use("Decimal");
  if (type.is_scalar() || type == Type::Str()) return Literal(value, type).text;
  const Parts parts(value, type);
  std::vector<std::string> items;
  for (const auto [part, part_type] : parts) {
    const std::string key = type.is_record() ? Quote(type.labels()[items.size()]) + ": " : "";
    items.push_back(key + Display(part, part_type, prelude));
  }
  const std::string inside = fmt::to_string(fmt::join(items, ", "));
  if (type.is_list()) return '[' + inside + ']';
  if (type.is_record()) return '{' + inside + '}';
  if (type.is_optional()) return items.empty() ? "None" : inside;
  if (!type.is_union()) return '(' + inside + (items.size() == 1 ? ",)" : ")");
  const std::string constructor = Quote(type.labels()[parts.variant()]);
  return items.empty() ? constructor : fmt::format("{{{}: [{}]}}", constructor, inside);
}

std::string Assertions(std::span<const Example> examples, Type type, Prelude& prelude) {
  std::string text;
  for (const Example& example : examples) {
    std::vector<std::string> inputs;
    inputs.reserve(example.inputs.size());
    for (const Datum& input : example.inputs) {
      inputs.push_back(Display(input.value(), type.parameters()[inputs.size()], prelude));
    }
    text += fmt::format("        self.assertEqual(function({}), {})\n", fmt::join(inputs, ", "),
                        Display(example.output.value(), type.result(), prelude));
  }
  return text;
}

}  // namespace

std::string UnitTests(const Module& module, Prelude& prelude) {
  prelude.Use("TestCase");
  std::string text =
      "class SolutionsTest(TestCase):\n"
      "    \"\"\"The examples of each problem, and then its tests.\"\"\"\n";
  NameTable names;
  for (const Solution& solution : module.solutions()) {
    const Problem& problem = *solution.problem;
    // A pinned program may have outlived its problem's type.
    if (!problem.task || problem.task->type != solution.type) continue;
    text += fmt::format("\n    def {}(self) -> None:\n        function = SOLUTIONS[{}]\n{}{}",
                        names.Claim("test " + solution.id), Quote(solution.id),
                        Assertions(problem.task->examples, solution.type, prelude),
                        Assertions(problem.tests, solution.type, prelude));
  }
  return text;
}

}  // namespace levin::exports::python
