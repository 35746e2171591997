#include "interpreter/scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "interpreter/builtins.h"

namespace levin {
namespace {

constexpr std::string_view kBuiltinPrefix = "builtin.";

}  // namespace

void Scope::Bind(const std::string& name, FunctionPtr function) {
  Unbind(name);
  names_[function->id()] = name;
  functions_[name] = std::move(function);
}

void Scope::Unbind(const std::string& name) {
  const auto meaning = functions_.extract(name);
  if (meaning.empty()) return;
  const auto label = names_.find(meaning.mapped()->id());
  if (label != names_.end() && label->second == name) names_.erase(label);
}

FunctionPtr Scope::Find(std::string_view name) const {
  if (name.starts_with(kBuiltinPrefix)) return FindBuiltin(name.substr(kBuiltinPrefix.size()));
  const auto found = functions_.find(absl::string_view(name.data(), name.size()));
  return found != functions_.end() ? found->second : FindBuiltin(name);
}

std::string Scope::NameOf(const Function& function) const {
  if (!function.is_defined()) {
    const std::string name(function.builtin_name());
    return functions_.contains(name) ? QualifiedName(function) : name;
  }
  const auto found = names_.find(function.id());
  return found != names_.end() ? found->second : fmt::format("anonymous.{:016x}", function.id());
}

std::string QualifiedName(const Function& builtin) {
  return fmt::format("{}{}", kBuiltinPrefix, builtin.builtin_name());
}

bool IsNameCharacter(char c) {
  return !absl::ascii_isspace(c) && !absl::ascii_iscntrl(c) &&
         std::string_view("()[]{}\"';,\\").find(c) == std::string_view::npos;
}

bool LooksLikeNumber(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return !word.empty() && std::ranges::all_of(word, absl::ascii_isdigit);
}

bool IsValidName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, IsNameCharacter) && !LooksLikeNumber(name) &&
         name != "lambda" && name != "true" && name != "false" && name != "?" &&
         !name.starts_with(kBuiltinPrefix);
}

std::string ToValidName(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, std::not_fn(IsNameCharacter), '-');
  // A name would hide the decimal that is spelt like it.
  return IsValidName(name) && !Type::Decimal().scalar().read(name) ? name : "f-" + name;
}

}  // namespace levin
