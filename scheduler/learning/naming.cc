#include "scheduler/learning/naming.h"

#include <algorithm>
#include <array>
#include <utility>

#include "fmt/core.h"
#include "interpreter/behaviour.h"

namespace levin {
namespace {

// A suffix would turn `-` into `--2`, which reads as a flag.
std::string_view InWords(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kWords{
      {{"+", "plus"}, {"-", "minus"}, {"*", "times"}, {"=", "equal?"}, {"<", "less?"}}};
  const auto* word = std::ranges::find(kWords, name, [](const auto& pair) { return pair.first; });
  return word == kWords.end() ? name : word->second;
}

}  // namespace

std::string NameForMined(const Library& library, const FunctionPtr& function) {
  if (const FunctionPtr builtin = SureRoleOf(function))
    return std::string(InWords(builtin->builtin_name()));
  for (size_t number = 1;; ++number) {
    std::string name = fmt::format("f{}", number);
    if (library.Find(name) == nullptr) return name;
  }
}

bool IsPlaceholder(std::string_view name) {
  return name.size() > 1 && name.front() == 'f' &&
         name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

FunctionPtr Delegate(const Term& program) {
  const Term& body = program.body();
  if (body.kind() != Term::Kind::kCall || !body.function()->is_defined() ||
      body.children().size() != program.arity()) {
    return nullptr;
  }
  for (uint32_t index = 0; index < program.arity(); ++index) {
    if (std::ranges::count(body.children(), Term::Variable(index)) != 1) return nullptr;
  }
  return body.function();
}

}  // namespace levin
