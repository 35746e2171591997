// The half of Translator that writes statements.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "interpreter/escape.h"
#include "tools/levin/export/python/layout.h"
#include "tools/levin/export/python/translator.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::python {
namespace {

const Loop* LoopFor(const TypedTerm& call) {
  const Loop* loop = FindLoop(BuiltinOf(call.term));
  if (loop == nullptr || !HasPlainFunction(call)) return nullptr;
  const Term& function = call.term.children()[0];
  if (loop->builtin == "paranat" && !IsNatural(call.term.children()[loop->source])) return nullptr;
  if (loop->builtin == "paralist" &&
      (function.kind() != Term::Kind::kLambda || UsesParameter(function, 1))) {
    return nullptr;
  }
  return loop;
}

std::string Docstring(std::string_view description) {
  std::vector<std::string> lines;
  for (const std::string_view line : SplitAt(description, "\n")) {
    // Only a quote beside another can end the string.
    std::string escaped = absl::StrReplaceAll(Escape(line, "\\"), {{"\"\"", R"(\"\")"}});
    absl::StripTrailingAsciiWhitespace(&escaped);
    if (!escaped.empty() || !lines.empty()) lines.push_back(std::move(escaped));
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  if (lines.empty()) return "";

  std::string text = R"(    """)" + lines.front();
  for (const std::string& line : std::span(lines).subspan(1)) {
    text += line.empty() ? "\n" : "\n    " + line;
  }
  if (lines.size() > 1 || text.ends_with('"')) text += "\n    ";
  return text + "\"\"\"\n";
}

}  // namespace

Definition Translator::Define(const TypedTerm& code, size_t arity, const Heading& heading,
                              const Context& context) {
  Translator translator(context, heading.name);
  const TypedTerm& body = arity == 0 ? code : code.children[0];
  translator.WriteHeading(code.type.parameters().first(arity), body.type, heading);
  if (!translator.TryWhileLoop(body)) translator.Return(body);
  return std::move(translator.definition_);
}

void Translator::WriteHeading(std::span<const Type> parameters, Type result,
                              const Heading& heading) {
  std::vector<std::string> declarations;
  for (const Type parameter : parameters) {
    variables_.push_back(Claim(ParameterNames(parameter)));
    declarations.push_back(fmt::format("{}: {}", variables_.back(), Annotation(parameter)));
  }
  AppendSignature(heading.name, declarations, Annotation(result), definition_.text);
  definition_.text += Docstring(heading.description);
  indent_ = 1;
  for (size_t i = 0; heading.converts_tuples && i < parameters.size(); ++i) {
    if (!Holds(parameters[i], Type::Kind::kTuple)) continue;
    Write(variables_[i] + " = ", AsTuples({variables_[i]}, parameters[i]).text);
  }
}

void Translator::Return(const TypedTerm& term) {
  const std::string_view builtin = BuiltinOf(term.term);
  if (builtin == "fail") {
    Write("raise ValueError(\"no result for this input\")");
  } else if (builtin == "if" && may_write_) {
    ReturnChoice(term);
  } else if (IsLet(term.term) && may_write_) {
    const Block block(*this, Block::Kind::kStatements);
    Bind(term);
    Return(term.children[0].children[0]);
  } else {
    Write("return ", Translate(term).text);
  }
}

// One case is dealt with and left, so that the other needs no `else`: a failure if there is one, or
// else a case that does not branch again.
void Translator::ReturnChoice(const TypedTerm& choice) {
  const TypedTerm& test = choice.children[0];
  const std::string_view when_true = BuiltinOf(choice.children[1].term);
  const std::string_view when_false = BuiltinOf(choice.children[2].term);
  const bool first = when_false != "fail" && (when_true != "if" || when_false == "if");
  Write("if ", Condition(test, first).text, ":");
  for (const bool truth : {first, !first}) {
    const Block block(*this, truth == first ? Block::Kind::kIndented : Block::Kind::kStatements);
    facts_.Assume(test.term, truth, variables_.size());
    Return(choice.children[truth ? 1 : 2]);
  }
}

// Writes (if test done (self ...)), or its mirror image, as a loop.
bool Translator::TryWhileLoop(const TypedTerm& body) {
  if (BuiltinOf(body.term) != "if") return false;
  const bool goes_on = body.children[1].term.kind() == Term::Kind::kRecurse;
  const TypedTerm& again = body.children[goes_on ? 1 : 2];
  if (again.term.kind() != Term::Kind::kRecurse) return false;
  std::vector<size_t> changed;
  for (size_t i = 0; i < again.children.size(); ++i) {
    if (again.children[i].term == Term::Variable(variables_.size() - 1 - i)) continue;
    if (MayHoldClosure(again.children[i])) return false;
    changed.push_back(i);
  }
  if (changed.empty()) return false;

  const TypedTerm& test = body.children[0];
  {
    const Block block(*this, Block::Kind::kExpression);
    Write("while ", Condition(test, goes_on).text, ":");
  }
  {
    const Block block(*this, Block::Kind::kIndented);
    facts_.Assume(test.term, goes_on, variables_.size());
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const size_t i : changed) {
      names.push_back(variables_[i]);
      values.push_back(Translate(again.children[i]).text);
    }
    Write(fmt::format("{} = ", fmt::join(names, ", ")), fmt::format("{}", fmt::join(values, ", ")));
  }
  Return(body.children[goes_on ? 2 : 1]);
  return true;
}

// Writes a fold as a loop, and gives the variable that holds its result.
std::optional<Expression> Translator::TryForLoop(const TypedTerm& call) {
  const Loop* loop = may_write_ ? LoopFor(call) : nullptr;
  if (loop == nullptr) return std::nullopt;
  const TypedTerm& function = call.children[0];
  const bool is_lambda = function.term.kind() == Term::Kind::kLambda;
  const Expression items = Fill(loop->items, std::array{Translate(call.children[loop->source])});
  const Expression start = Translate(call.children[loop->start]);

  std::vector<std::string> names(function.type.parameters().size(), "_");
  const std::string total = names[loop->total] = Claim("result acc");
  if (!is_lambda || UsesParameter(function.term, loop->item)) {
    names[loop->item] = Claim(ItemNames(function.type.parameters()[loop->item]));
  }
  Write(total + (start.text == "[]" ? ": " + Annotation(call.type) : "") + " = ", start.text);
  Write(fmt::format("for {} in ", names[loop->item]), items.text, ":");
  const Block block(*this, Block::Kind::kIndented);
  if (is_lambda) {
    variables_.insert(variables_.end(), names.begin(), names.end());
    Update(total, function.children[0]);
  } else {
    Write(total + " = ", Splice(function, names, false).text);
  }
  return Expression{total};
}

void Translator::Update(const std::string& variable, const TypedTerm& value) {
  const auto is_unchanged = [&](const TypedTerm& term) {
    return term.term.kind() == Term::Kind::kVariable && Translate(term).text == variable;
  };
  if (BuiltinOf(value.term) != "if" || !may_write_ ||
      is_unchanged(value.children[1]) == is_unchanged(value.children[2])) {
    Write(variable + " = ", Translate(value).text);
    return;
  }
  const bool changes = is_unchanged(value.children[2]);
  Write("if ", Condition(value.children[0], changes).text, ":");
  const Block block(*this, Block::Kind::kIndented);
  facts_.Assume(value.children[0].term, changes, variables_.size());
  Update(variable, value.children[changes ? 1 : 2]);
}

// Assigns the values of a let to new variables, and brings those into scope.
void Translator::Bind(const TypedTerm& let) {
  std::vector<std::string> names;
  for (const TypedTerm& value : std::span(let.children).subspan(1)) {
    const std::string text = Translate(value).text;
    const bool used = UsesParameter(let.children[0].term, names.size());
    names.push_back(used ? Claim(ParameterNames(value.type)) : "_");
    Write(names.back() + " = ", text);
  }
  variables_.insert(variables_.end(), names.begin(), names.end());
}

Expression Translator::AsTuples(const Expression& value, Type type) {
  if (!Holds(type, Type::Kind::kTuple) || type.is_named()) return value;
  const Block block(*this, Block::Kind::kExpression);
  if (type.is_list()) {
    const Expression item{Claim(ItemNames(type.element()))};
    return Fill("[$0 for $1 in $2]", std::array{AsTuples(item, type.element()), item, value});
  }
  if (type.is_optional())
    return Fill("$0 if $1 is not None else None",
                std::array{AsTuples(value, type.element()), value});
  std::vector<std::string> fields;
  for (const Type field : type.arguments()) {
    const std::string key =
        type.is_record() ? Quote(type.labels()[fields.size()]) : std::to_string(fields.size());
    const bool may_be_missing = type.is_record() && field.is_optional();
    const Expression part =
        Fill(may_be_missing ? "$0.get($1)" : "$0[$1]", std::array{value, Expression{key}});
    fields.push_back((type.is_record() ? key + ": " : "") + AsTuples(part, field).text);
  }
  const std::string joined = fmt::to_string(fmt::join(fields, ", "));
  return {type.is_record() ? "{" + joined + "}" : "(" + joined + ")"};
}

std::string Translator::Annotation(Type type) {
  std::string hint = Hint(type);
  context_.prelude.Use(hint);
  return hint;
}

void Translator::Write(std::string_view before, std::string_view expression,
                       std::string_view after) {
  AppendStatement(indent_, before, expression, after, definition_.text);
}

}  // namespace levin::exports::python
