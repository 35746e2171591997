#include "tools/levin/export/python/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "interpreter/escape.h"
#include "tools/levin/export/python/helpers.py.h"
#include "tools/levin/export/python/translator.h"
#include "tools/levin/export/python/unit_tests.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports {
namespace python {
namespace {

// Keywords, built-in functions, and all that a module may import.
constexpr std::string_view kReserved = R"(
  and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield
  abs all any ascii bin bool bytes callable chr compile complex dict dir divmod enumerate eval exec
  filter float format hash help hex id input int iter len list map max min next object oct open ord
  pow print property range repr reversed round set slice sorted str sum super tuple type vars zip
  accumulate chain datetime dropwhile floor groupby isqrt prod re reduce sys takewhile timedelta)";

struct Import {
  std::string_view module;
  std::string_view names;
};

constexpr auto kImports = std::to_array<Import>({
    {"collections.abc", "Callable Sequence"},
    {"datetime", "datetime timedelta"},
    {"decimal", "ROUND_CEILING ROUND_FLOOR ROUND_HALF_EVEN ROUND_HALF_UP Decimal"},
    {"functools", "reduce"},
    {"itertools", "accumulate chain dropwhile groupby takewhile"},
    {"math", "floor isqrt prod"},
    {"typing", "Any NoReturn Optional TypeVar Union"},
    {"unittest", "TestCase"},
});

// Notes the variables of `general` whose Python depends on what `instance` has for them.
void FindSpecialVariables(Type general, Type instance, absl::flat_hash_map<Type, Type>& special) {
  if (general.is_variable()) {
    if (Holds(instance, IsUnorderedInPython)) special[general] = Ground(instance);
    return;
  }
  if (instance == Type::Str() && general.element().is_variable())
    special[general.element()] = Type::Char();
  for (size_t i = 0; i < general.arguments().size(); ++i)
    FindSpecialVariables(general.arguments()[i], instance.arguments()[i], special);
}

// Text is a `str` in Python, not a list, and None and dicts have no order, so a function that is
// also used on those is written again for them. This is the type of the version that serves
// `instance`.
Type VersionFor(const Function& function, Type instance) {
  absl::flat_hash_map<Type, Type> special;
  FindSpecialVariables(function.type(), instance, special);
  return Substitute(function.type(), [&](Type variable) {
    return special.contains(variable) ? special.at(variable) : variable;
  });
}

const char* VersionSuffix(const Function& function, Type version) {
  if (version == function.type()) return " list";
  return Holds(version, IsUnorderedInPython) ? " data" : " text";
}

bool AnyComparesTuples(const TypedTerm& term) {
  return ComparesTuples(term) || std::ranges::any_of(term.children, AnyComparesTuples);
}

class Writer {
 public:
  explicit Writer(const Module& module) : module_(module), entries_(module.routines().size()) {
    const std::vector<std::string> names = module.ClaimNames(names_);
    for (size_t i = 0; i < names.size(); ++i) entries_[i].name = names[i];
    for (const Solution& solution : module.solutions()) {
      Entry& entry = EntryOf(*solution.function);
      entry.solves = true;
      entry.main_type = entry.main_type.value_or(VersionFor(*solution.function, solution.type));
    }
    for (const Routine& routine : module.routines()) {
      if (routine.is_dependency) continue;
      const Function& function = *routine.function;
      NameOf(function, EntryOf(function).main_type.value_or(function.type()));
    }
  }

  std::string Solutions() {
    prelude_.Use("Callable Any");
    std::string text = "SOLUTIONS: dict[str, Callable[..., Any]] = {";
    for (const Solution& solution : module_.solutions()) {
      text += fmt::format("\n    {}: {},", Quote(solution.id),
                          NameOf(*solution.function, solution.type));
    }
    return text + (module_.solutions().empty() ? "}\n" : "\n}\n");
  }

  std::string Tests() { return UnitTests(module_, prelude_); }

  // Everything that has been asked for so far.
  std::string Functions() {
    std::vector<std::string> blocks;
    if (std::string preamble = Preamble(); !preamble.empty()) blocks.push_back(std::move(preamble));
    for (const std::string_view helper : prelude_.Used())
      blocks.push_back(fmt::format("{}\n", helper));
    blocks.insert(blocks.end(), definitions_.begin(), definitions_.end());
    return fmt::format("{}", fmt::join(blocks, "\n\n"));
  }

 private:
  struct Entry {
    std::string name;
    bool solves = false;
    // What ComparesTuplesWithin found.
    std::optional<bool> compares_tuples;
    // The type of the version that gets `name` itself: a solution's, or else the first written.
    std::optional<Type> main_type;
    absl::flat_hash_map<Type, std::string> versions;
  };

  Entry& EntryOf(const Function& function) { return entries_[module_.IndexOf(function)]; }

  // Writes the version that is needed, after those that it calls, unless that has been done.
  std::string NameOf(const Function& function, Type instance) {
    Entry& entry = EntryOf(function);
    const Type type = VersionFor(function, instance);
    if (const auto version = entry.versions.find(type); version != entry.versions.end()) {
      return version->second;
    }
    entry.main_type = entry.main_type.value_or(type);
    std::string name = entry.name;
    if (type != entry.main_type) name = names_.Claim(name + VersionSuffix(function, type));
    entry.versions.emplace(type, name);
    Write(function, type, name);
    return name;
  }

  void Write(const Function& function, Type type, const std::string& name) {
    const TypedTerm code = Annotate(ordering_.Secure(ExpandFolds(function.code())), type);
    const auto name_of = [&](const Function& callee, Type instance) {
      return NameOf(callee, instance);
    };
    const std::string comment = module_.routines()[module_.IndexOf(function)].Comment();
    const Translator::Heading heading{.name = name,
                                      .description = comment,
                                      .converts_tuples = EntryOf(function).solves &&
                                                         Holds(type, Type::Kind::kTuple) &&
                                                         ComparesTuplesWithin(function)};
    Definition definition =
        Translator::Define(code, function.arity(), heading, {names_, prelude_, ordering_, name_of});
    recurses_ = recurses_ || definition.recurses;
    definitions_.push_back(std::move(definition.text));
  }

  // Whether a list that stands for a tuple among the arguments might be compared with a real one.
  bool ComparesTuplesWithin(const Function& function) {
    std::optional<bool>& answer = EntryOf(function).compares_tuples;
    if (!answer) {
      answer = AnyComparesTuples(Annotate(function.code(), function.type())) ||
               std::ranges::any_of(Callees(function.code()), [&](const FunctionPtr& callee) {
                 return ComparesTuplesWithin(*callee);
               });
    }
    return *answer;
  }

  // The imports and what else the functions rest on.
  std::string Preamble() {
    std::string variables;
    for (const std::string_view variable : {"T", "U", "V", "W"}) {
      if (prelude_.Mentions(variable))
        variables += fmt::format("{0} = TypeVar(\"{0}\")\n", variable);
    }
    if (prelude_.Mentions("Items")) variables += "Items = TypeVar(\"Items\", str, list[Any])\n";
    prelude_.Use(variables);

    std::string text = prelude_.Mentions("re") ? "import re\n" : "";
    if (recurses_) text += "import sys\n";
    for (const Import& import : kImports) {
      std::vector<std::string_view> names = WordsIn(import.names);
      std::erase_if(names, [&](std::string_view name) { return !prelude_.Mentions(name); });
      if (!names.empty())
        text += fmt::format("from {} import {}\n", import.module, fmt::join(names, ", "));
    }
    if (!variables.empty()) text += "\n" + variables;
    if (recurses_) {
      text +=
          "\n# Recursion here may go as deep as its input is long.\n"
          "sys.setrecursionlimit(max(sys.getrecursionlimit(), 50_000))\n";
    }
    return text;
  }

  const Module& module_;
  // One for each routine.
  std::vector<Entry> entries_;
  NameTable names_{kReserved};
  Prelude prelude_{kPythonHelpers, {.separator = "\n\n\n", .comment = "#", .keyword = "def "}};
  Ordering ordering_;
  std::vector<std::string> definitions_;
  bool recurses_ = false;
};

}  // namespace
}  // namespace python

std::string WritePython(const Module& module, bool with_tests) {
  const Module whole = WithFolds(module);
  python::Writer writer(whole);
  std::string solutions = writer.Solutions();
  if (with_tests) solutions += "\n\n" + writer.Tests();
  return fmt::format("\"\"\"Functions that levin learnt from examples.\"\"\"\n\n{}\n\n{}",
                     writer.Functions(), solutions);
}

}  // namespace levin::exports
