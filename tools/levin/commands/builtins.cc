#include "interpreter/builtins.h"

#include <algorithm>
#include <iostream>

#include "config/settings.h"
#include "fmt/format.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/text.h"

namespace levin {
namespace {

// The sets that hold each built-in, by symbol.
absl::flat_hash_map<uint64_t, std::vector<std::string_view>> SetsBySymbol() {
  absl::flat_hash_map<uint64_t, std::vector<std::string_view>> sets;
  for (const char* set : {"core", "magiclisper", "dreamcoder"}) {
    Overrides overrides;
    overrides.primitives = set;
    const Settings settings = ParseSettings("", overrides);
    for (const auto& [function, bits] : settings.vocabulary.functions) {
      sets[function->symbol()].emplace_back(set);
    }
  }
  return sets;
}

}  // namespace

ExitStatus RunBuiltins(Flags& flags) {
  bool markdown = false;
  flags.Switch("--markdown", "As a page of the manual", markdown);
  flags.Parse();

  auto sets = SetsBySymbol();
  std::vector<std::vector<std::string>> rows = {{"CALL", "TYPE", "GIVES"}};
  std::string page =
      "# Built-in functions\n\n"
      "`levin builtins --markdown` writes this page. A program or a definition may call any of "
      "these.\nThe search uses those of the chosen set.\n\n"
      "| Call | Type | Gives | Sets |\n| --- | --- | --- | --- |\n";
  for (const FunctionPtr& function : Builtins()) {
    const Builtin& builtin = function->builtin();
    rows.push_back(
        {std::string(builtin.usage), std::string(builtin.type), std::string(builtin.summary)});
    page += fmt::format("| `{}` | `{}` | {} | {} |\n", builtin.usage, builtin.type, builtin.summary,
                        fmt::join(sets[function->symbol()], ", "));
  }
  std::cout << (markdown ? page : FormatTable(rows));
  return ExitStatus::kDone;
}

}  // namespace levin
