#include "tools/levin/export/syntax.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "interpreter/rewrite.h"

namespace levin::exports {
namespace {

bool HasExpansion(const Term& term) {
  return term.kind() == Term::Kind::kCall && term.function()->expansion() != nullptr;
}

}  // namespace

std::vector<std::string_view> WordsIn(std::string_view code) {
  const auto in_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  std::vector<std::string_view> words;
  for (const auto* end = code.begin();;) {
    const auto* start = std::find_if(end, code.end(), in_word);
    if (start == code.end()) return words;
    end = std::find_if_not(start, code.end(), in_word);
    words.emplace_back(start, end);
  }
}

std::vector<std::string_view> SplitAt(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

std::string_view BuiltinOf(const Term& term) {
  return term.kind() == Term::Kind::kCall ? term.function()->builtin_name() : "";
}

std::optional<int64_t> IntegerOf(const Term& term) {
  if (term.kind() != Term::Kind::kLiteral || term.literal_type() != Type::Int())
    return std::nullopt;
  return term.literal().value().AsInt();
}

bool IsLet(const Term& term) {
  return term.kind() == Term::Kind::kApply && term.children()[0].kind() == Term::Kind::kLambda;
}

bool UsesParameter(const Term& lambda, size_t parameter) {
  return Uses(lambda.body(), lambda.arity() - 1 - parameter);
}

Term ExpandFolds(const Term& term) {
  return Transform(term, [](const Term& node) {
    if (!HasExpansion(node)) return node;
    return Term::Call(node.function()->expansion(),
                      {node.children().begin(), node.children().end()});
  });
}

Module WithFolds(Module module) {
  std::vector<FunctionPtr> folds;
  for (const Routine& routine : module.routines()) {
    Walk(routine.function->code(), [&](const Term& node) {
      if (HasExpansion(node)) folds.push_back(node.function());
    });
  }
  for (const FunctionPtr& fold : folds) {
    // As the family is called, with the type's name for the word "tree".
    module.Add(fold->expansion(), absl::StrReplaceAll(std::string(fold->builtin_name()),
                                                      {{"tree", fold->subject().name()}}));
  }
  return module;
}

ListShape ShapeOf(const TypedTerm& list) {
  ListShape shape{.items = {}, .rest = &list};
  for (; BuiltinOf(shape.rest->term) == "cons"; shape.rest = &shape.rest->children.back()) {
    shape.items.push_back(&shape.rest->children.front());
  }
  if (BuildsList(shape.rest->term)) {
    for (const TypedTerm& item : shape.rest->children) shape.items.push_back(&item);
    shape.rest = nullptr;
  }
  return shape;
}

bool BuildsList(const Term& term) {
  const std::string_view builtin = BuiltinOf(term);
  return builtin == "cons" || builtin == "list" || builtin == "nil";
}

}  // namespace levin::exports
