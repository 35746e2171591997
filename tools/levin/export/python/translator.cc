#include "tools/levin/export/python/translator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "interpreter/builtins.h"
#include "interpreter/escape.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::python {
namespace {

// Python allows only so many nested blocks, and readers fewer.
constexpr int kMaxIndent = 6;

std::string JoinTexts(std::span<const Expression> expressions) {
  std::string joined;
  for (const Expression& expression : expressions) {
    joined += (joined.empty() ? "" : ", ") + expression.text;
  }
  return joined;
}

Expression FillWith(std::string_view pattern, std::initializer_list<Expression> parts) {
  return Fill(pattern, parts);
}

// The type at which `call` uses its function.
Type InstanceAt(const TypedTerm& call) {
  std::vector<Type> parameters;
  parameters.reserve(call.children.size());
  for (const TypedTerm& argument : call.children) parameters.push_back(argument.type);
  return Type::Function(std::move(parameters), call.type);
}

}  // namespace

Translator::Block::Block(Translator& translator, Kind kind)
    : translator_(translator),
      kind_(kind),
      variables_(translator.variables_.size()),
      claimed_(translator.claimed_.size()),
      facts_(translator.facts_),
      indent_(translator.indent_),
      may_write_(translator.may_write_) {
  if (kind == Kind::kIndented) ++translator.indent_;
  if (kind == Kind::kExpression || translator.indent_ >= kMaxIndent) translator.may_write_ = false;
}

Translator::Block::~Block() {
  translator_.variables_.resize(variables_);
  // A name that a statement assigns belongs to the whole function.
  if (kind_ == Kind::kExpression) translator_.claimed_.resize(claimed_);
  translator_.facts_ = std::move(facts_);
  translator_.indent_ = indent_;
  translator_.may_write_ = may_write_;
}

Expression Translator::Translate(const TypedTerm& term) {
  switch (term.term.kind()) {
    case Term::Kind::kVariable:
      return {variables_[variables_.size() - 1 - term.term.index()]};
    case Term::Kind::kLiteral:
      if (term.type.is_scalar()) context_.prelude.Use(term.type.scalar().python_type);
      return Literal(term.term.literal().value(), term.type);
    case Term::Kind::kLambda:
      return Lambda(term);
    case Term::Kind::kApply:
      return Apply(term);
    case Term::Kind::kRecurse:
      definition_.recurses = true;
      return Invoke(self_, term.children);
    default:
      if (!term.term.function()->is_defined()) return Builtin(term);
      return Invoke(context_.name_of(*term.term.function(), InstanceAt(term)), term.children);
  }
}

std::vector<Expression> Translator::TranslateAll(std::span<const TypedTerm> terms) {
  std::vector<Expression> expressions;
  for (const TypedTerm& term : terms) expressions.push_back(Translate(term));
  return expressions;
}

// Something that Python takes as true where `term` is `truth`. It need not be a bool.
Expression Translator::Condition(const TypedTerm& term, bool truth) {
  const std::string_view builtin = BuiltinOf(term.term);
  if (builtin == "not") return Condition(term.children[0], !truth);
  if (builtin == "null?" && !truth) return Translate(term.children[0]);
  return truth ? Translate(term) : Negation(term);
}

// A term that is evaluated only where `condition` is `truth`.
Expression Translator::Branch(const TypedTerm& term, const Term& condition, bool truth) {
  const Block block(*this, Block::Kind::kExpression);
  facts_.Assume(condition, truth, variables_.size());
  return Translate(term);
}

Expression Translator::Negation(const TypedTerm& term) {
  if (BuiltinOf(term.term) == "not") return Translate(term.children[0]);
  const std::string_view opposite = OppositeOf(PatternAt({term, facts_, variables_.size()}));
  if (!opposite.empty()) return Say(opposite, term);
  return FillWith("not $0", {Translate(term)});
}

Expression Translator::Builtin(const TypedTerm& call) {
  const std::string_view builtin = BuiltinOf(call.term);
  const std::vector<TypedTerm>& arguments = call.children;
  if (builtin == "if") {
    const Term& test = arguments[0].term;
    // `a if xs else b` reads better than `b if not xs else a`.
    const bool truth = BuiltinOf(test) != "null?";
    return FillWith("$1 if $0 else $2",
                    {Condition(arguments[0], truth), Branch(arguments[truth ? 1 : 2], test, truth),
                     Branch(arguments[truth ? 2 : 1], test, !truth)});
  }
  if (builtin == "and" || builtin == "or") {
    return FillWith(
        fmt::format("$0 {} $1", builtin),
        {Translate(arguments[0]), Branch(arguments[1], arguments[0].term, builtin == "and")});
  }
  if (builtin == "not") return Negation(arguments[0]);
  if (!call.term.function()->subject().is_variable()) return Labelled(call);
  if (builtin == "tuple") return Invoke("", arguments);
  if (builtin == "get") {
    return FillWith(fmt::format("$0[{}]", call.term.function()->field()),
                    {Translate(arguments[0])});
  }
  if (BuildsList(call.term)) return Sequence(call);
  if (std::optional<Expression> total = TryForLoop(call)) return *std::move(total);

  const std::string_view pattern = PatternAt({call, facts_, variables_.size()});
  const Expression said = Say(pattern, call);
  const bool needs_joining = call.type == Type::Str() && !pattern.starts_with("\"\".join") &&
                             call.term.function()->builtin().python_lists;
  return needs_joining ? FillWith("\"\".join(@0)", {said}) : said;
}

// A record is a dict, and a constructor is "leaf" or {"node": [...]}, as in JSON.
Expression Translator::Labelled(const TypedTerm& call) {
  const Function& function = *call.term.function();
  const std::span<const std::string> labels = function.subject().labels();
  const std::vector<Expression> arguments = TranslateAll(call.children);
  if (function.kind() == Function::Kind::kGet) {
    // A key that is missing counts as null.
    return FillWith(call.type.is_optional() ? "$0.get($1)" : "$0[$1]",
                    {arguments[0], {Quote(labels[function.field()])}});
  }
  if (function.kind() == Function::Kind::kMake) {
    const std::string name = Quote(labels[function.field()]);
    return {arguments.empty() ? name : fmt::format("{{{}: [{}]}}", name, JoinTexts(arguments))};
  }
  std::vector<Expression> entries;
  for (const Expression& argument : std::span(arguments).last(labels.size()))
    entries.push_back({Quote(labels[entries.size()]) + ": " + argument.text});
  const Expression dict{"{" + JoinTexts(entries) + "}"};
  if (function.kind() == Function::Kind::kRecord) return {dict.text};
  context_.prelude.Use("_case");
  return FillWith("_case($0, $1)", {arguments[0], dict});
}

Expression Translator::OrderOf(Type type) {
  context_.prelude.Use("_order");
  std::vector<Expression> constructors;
  for (const Type part : Components(type)) {
    for (size_t i = 0; part.is_union() && i < part.variant_count(); ++i) {
      if (!part.fields(i).empty()) constructors.push_back({Quote(part.labels()[i])});
    }
  }
  return {fmt::format("_order({})", JoinTexts(constructors))};
}

Expression Translator::Say(std::string_view pattern, const TypedTerm& call) {
  context_.prelude.Use(pattern);
  constexpr size_t kParts = 10;
  if (pattern.find("$8") == std::string_view::npos) {
    std::vector<Expression> parts = TranslateAll(call.children);
    parts.resize(kParts);
    if (pattern.find("$7") != std::string_view::npos) parts[7] = OrderOf(ComparedType(call));
    return Fill(pattern, parts);
  }

  std::vector<Expression> parts(kParts);
  // A `map` over a `filter` is one comprehension, if it cannot hang before the filter would fail.
  const TypedTerm& source = call.children.back();
  const Term& mapped = call.term.children()[0];
  const bool fused = BuiltinOf(call.term) == "map" && BuiltinOf(source.term) == "filter" &&
                     HasPlainFunction(source) && mapped.kind() == Term::Kind::kLambda &&
                     !context_.ordering.MayNotEnd(mapped);
  if (fused) pattern = "[$0 for $8 in @1 if $2]";
  for (size_t i = 1; i < call.children.size(); ++i) {
    parts[i] = Translate(fused ? source.children[1] : call.children[i]);
  }
  const Block block(*this, Block::Kind::kExpression);
  const TypedTerm& function = call.children[0];
  const bool filters = pattern.find(" if ") != std::string_view::npos;
  std::vector<std::string> names;
  for (const Type parameter : function.type.parameters()) {
    const bool used = filters || function.term.kind() != Term::Kind::kLambda ||
                      UsesParameter(function.term, names.size());
    names.push_back(used ? Claim(ItemNames(parameter)) : "_");
  }
  parts[8] = {fmt::format("{}", fmt::join(names, ", "))};
  parts[0] = Splice(function, names, filters && !fused);
  if (fused) parts[2] = Splice(source.children[0], names, true);
  if (pattern.find("$9") != std::string_view::npos)
    parts[9] = {Claim(ItemNames(call.type.element()))};
  return Fill(pattern, parts);
}

// What a lambda or a variable gives on the variables `names`.
Expression Translator::Splice(const TypedTerm& function, std::span<const std::string> names,
                              bool as_condition) {
  if (function.term.kind() != Term::Kind::kLambda) {
    return {fmt::format("{}({})", Translate(function).text, fmt::join(names, ", "))};
  }
  const Block block(*this, Block::Kind::kExpression);
  variables_.insert(variables_.end(), names.begin(), names.end());
  return as_condition ? Condition(function.children[0], true) : Translate(function.children[0]);
}

Expression Translator::Sequence(const TypedTerm& list) {
  const ListShape shape = ShapeOf(list);
  std::vector<Expression> parts;
  parts.reserve(shape.items.size() + 1);
  for (const TypedTerm* item : shape.items) parts.push_back(Translate(*item));
  if (shape.rest != nullptr) parts.push_back(Translate(*shape.rest));
  if (list.type != Type::Str()) {
    if (shape.rest != nullptr) parts.back() = {"*" + parts.back().As(Precedence::kSum)};
    return {fmt::format("[{}]", JoinTexts(parts))};
  }
  if (parts.empty()) return {Quote("")};
  Expression text = parts.front();
  for (const Expression& part : std::span(parts).subspan(1))
    text = FillWith("$0 + $1", {text, part});
  return text;
}

Expression Translator::Lambda(const TypedTerm& lambda) {
  const Block block(*this, Block::Kind::kExpression);
  std::vector<Expression> parameters;
  for (const Type parameter : lambda.type.parameters()) {
    parameters.push_back({variables_.emplace_back(Claim(ItemNames(parameter)))});
  }
  const std::string names = JoinTexts(parameters);
  const std::string body = Translate(lambda.children[0]).text;
  // `lambda x: f(x)` is just `f`.
  const std::string callee = body.substr(0, body.find('('));
  if (WordsIn(callee) == std::vector<std::string_view>{callee} &&
      body == fmt::format("{}({})", callee, names)) {
    return {callee};
  }
  return {fmt::format("lambda{}{}: {}", names.empty() ? "" : " ", names, body),
          Precedence::kLambda};
}

Expression Translator::Apply(const TypedTerm& application) {
  const TypedTerm& function = application.children.front();
  if (IsLet(application.term) && may_write_) {
    const Block block(*this, Block::Kind::kStatements);
    Bind(application);
    return Translate(function.children[0]);
  }
  return Invoke(Translate(function).As(Precedence::kAtom),
                std::span(application.children).subspan(1));
}

Expression Translator::Invoke(std::string_view function, std::span<const TypedTerm> arguments) {
  return {fmt::format("{}({})", function, JoinTexts(TranslateAll(arguments)))};
}

std::string Translator::Claim(std::string_view names) {
  return claimed_.emplace_back(FirstFree(names, [&](const std::string& name) {
    return context_.names.IsTaken(name) || std::ranges::find(claimed_, name) != claimed_.end();
  }));
}

}  // namespace levin::exports::python
