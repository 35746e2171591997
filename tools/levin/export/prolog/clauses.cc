#include "tools/levin/export/prolog/clauses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "interpreter/escape.h"
#include "tools/levin/export/prolog/idioms.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports::prolog {
namespace {

// Terms or goals. A goal may take several lines, indented from its first.
using Texts = std::vector<std::string>;

std::string SpellAsProlog(char32_t code_point) {
  return fmt::format("\\x{:X}\\", static_cast<uint32_t>(code_point));
}

std::string Literal(Value value, Type type) {
  if (type == Type::Str()) return Quote(ToUtf8(value), '"', SpellAsProlog);
  const Scalar& row = type.scalar();
  const std::string text = row.quoted ? Atom(row.write(value)) : row.write(value);
  return row.prolog == nullptr ? text : row.prolog(text);
}

std::string Compound(std::string_view name, const Texts& arguments) {
  if (arguments.empty()) return std::string(name);
  return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

// A conjunction, for a place four columns in.
std::string Conjunction(const Texts& goals) {
  return absl::StrReplaceAll(fmt::format("{}", fmt::join(goals, ",\n")), {{"\n", "\n    "}});
}

std::string IfThenElse(const std::string& test, const Texts& when_true, const Texts& when_false) {
  return fmt::format("(   {}\n->  {}\n;   {}\n)", test, Conjunction(when_true),
                     Conjunction(when_false));
}

std::string FillPattern(std::string_view pattern, const Texts& arguments,
                        std::string_view result = {}) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      text += pattern[i];
    } else {
      text += pattern[++i] == 'r' ? result : arguments[pattern[i] - '0'];
    }
  }
  return text;
}

bool IsConstructor(const Term& term) {
  const std::string_view builtin = BuiltinOf(term);
  return builtin == "tuple" || builtin == "record" || builtin == "make";
}

// A tuple is the list of its fields, and a record the list of Name-Value, in order of name.
std::string Fields(Type subject, Texts values) {
  for (size_t i = 0; i < subject.labels().size(); ++i)
    values[i] = fmt::format("{}-{}{}", Atom(subject.labels()[i]),
                            values[i].starts_with('-') ? " " : "", values[i]);
  return fmt::format("[{}]", fmt::join(values, ", "));
}

// Whether `term` is a test that succeeds or fails with no goals before it, so that it can be
// skipped.
bool IsPureTest(const TypedTerm& term) {
  if (term.term.kind() == Term::Kind::kVariable || term.term.kind() == Term::Kind::kLiteral)
    return true;
  const std::string_view builtin = BuiltinOf(term.term);
  if (builtin == "and" || builtin == "or" || builtin == "not") {
    return std::ranges::all_of(term.children, IsPureTest);
  }
  const Idiom idiom = FindIdiom(term);
  return (idiom.kind == Idiom::Kind::kTest || idiom.kind == Idiom::Kind::kComparison) &&
         std::ranges::all_of(term.children, [](const TypedTerm& child) {
           return child.children.empty() && child.term.kind() != Term::Kind::kCall &&
                  child.term.kind() != Term::Kind::kRecurse;
         });
}

// Writes one clause. Whatever is worked out goes into goals before the test or term that uses it,
// where a failure fails the clause and is never mistaken for `false`.
class ClauseWriter {
 public:
  // `self` is the predicate of the whole function. Invented ones are appended to `invented`.
  ClauseWriter(const Context& context, const std::string& self, Texts& invented)
      : context_(context), self_(self), invented_(invented) {}

  // `scope` has the type of each variable around `body`, outermost first, and `passed` lists those
  // that are arguments.
  std::string Write(std::string_view name, const TypedTerm& body, std::vector<Type> scope,
                    std::span<const size_t> passed) && {
    types_ = std::move(scope);
    variables_.assign(types_.size(), "_");
    Texts head;
    for (const size_t i : passed) {
      if (Uses(body.term, types_.size() - 1 - i)) variables_[i] = Claim(ParameterNames(types_[i]));
      head.push_back(variables_[i]);
    }
    Texts goals;
    if (IsConstructed(body)) {
      head.push_back(ValueOf(body, goals));
    } else {
      Bind(head.emplace_back(Claim("result")), body, goals);
    }
    if (goals.empty()) return Compound(name, head) + ".\n\n";
    return fmt::format("{} :-\n    {}.\n\n", Compound(name, head), Conjunction(goals));
  }

 private:
  // Whether the value can be written as a term.
  static bool IsConstructed(const TypedTerm& term) {
    const Term::Kind kind = term.term.kind();
    return kind == Term::Kind::kVariable || kind == Term::Kind::kLiteral ||
           kind == Term::Kind::kLambda || BuildsList(term.term) || IsConstructor(term.term);
  }

  std::string Claim(std::string_view names) { return ClaimVariable(names, claimed_); }

  const std::string& PredicateOf(const Term& call) const {
    if (call.kind() == Term::Kind::kRecurse) return self_;
    return context_.predicates[context_.module.IndexOf(*call.function())];
  }

  static bool CallsPredicate(const Term& term) {
    return term.kind() == Term::Kind::kRecurse ||
           (term.kind() == Term::Kind::kCall && term.function()->is_defined());
  }

  // A Prolog term for the value of `term`, once `goals` have run.
  std::string ValueOf(const TypedTerm& term, Texts& goals) {
    if (!IsConstructed(term)) {
      std::string variable = Claim(ParameterNames(term.type));
      Bind(variable, term, goals);
      return variable;
    }
    switch (term.term.kind()) {
      case Term::Kind::kVariable:
        return variables_[variables_.size() - 1 - term.term.index()];
      case Term::Kind::kLiteral:
        return Literal(term.term.literal().value(), term.type);
      case Term::Kind::kLambda:
        return Closure(term);
      default:
        break;
    }
    if (BuildsList(term.term)) return List(term, goals);
    const Texts fields = ValuesOf(term.children, goals);
    if (!term.type.is_union()) return Fields(term.type, fields);
    return Compound(Atom(term.type.labels()[term.term.function()->field()]), fields);
  }

  Texts ValuesOf(std::span<const TypedTerm> terms, Texts& goals) {
    Texts values;
    for (const TypedTerm& term : terms) values.push_back(ValueOf(term, goals));
    return values;
  }

  std::string List(const TypedTerm& list, Texts& goals) {
    const ListShape shape = ShapeOf(list);
    Texts items;
    for (const TypedTerm* item : shape.items) items.push_back(ValueOf(*item, goals));
    const std::string rest = shape.rest == nullptr ? "" : "|" + ValueOf(*shape.rest, goals);
    return fmt::format("[{}{}]", fmt::join(items, ", "), rest);
  }

  // A term for call/N: a predicate with the variables that the lambda captures as first arguments.
  std::string Closure(const TypedTerm& lambda) {
    const Term& body = lambda.term.body();
    if (body.kind() == Term::Kind::kCall && body.function()->is_defined() &&
        lambda.term == Term::Reference(body.function())) {
      return PredicateOf(body);
    }
    std::vector<size_t> passed;
    Texts captured;
    for (size_t i = 0; i < variables_.size(); ++i) {
      if (!Uses(lambda.term, variables_.size() - 1 - i)) continue;
      passed.push_back(i);
      captured.push_back(variables_[i]);
    }
    std::vector<Type> scope = types_;
    for (const Type parameter : lambda.type.parameters()) {
      passed.push_back(scope.size());
      scope.push_back(parameter);
    }
    const size_t place = invented_.size();
    invented_.emplace_back();
    const std::string name = context_.names.Claim(fmt::format("{} {}", self_, place + 1));
    std::string clause = ClauseWriter(context_, self_, invented_)
                             .Write(name, lambda.children[0], std::move(scope), passed);
    invented_[place] = std::move(clause);
    return Compound(name, captured);
  }

  // Adds the goals that bind `result` to the value of `term`.
  void Bind(const std::string& result, const TypedTerm& term, Texts& goals) {
    if (IsConstructed(term)) {
      const std::string value = ValueOf(term, goals);
      goals.push_back(fmt::format("{} = {}", result, value));
    } else if (IsLet(term.term)) {
      BindLet(result, term, goals);
    } else if (term.term.kind() == Term::Kind::kApply || CallsPredicate(term.term)) {
      Texts arguments = ValuesOf(term.children, goals);
      arguments.push_back(result);
      goals.push_back(
          Compound(CallsPredicate(term.term) ? PredicateOf(term.term) : "call", arguments));
    } else {
      BindBuiltin(result, term, goals);
    }
  }

  void BindLet(const std::string& result, const TypedTerm& let, Texts& goals) {
    const TypedTerm& lambda = let.children.front();
    Texts names;
    for (const TypedTerm& value : std::span(let.children).subspan(1)) {
      const bool used = UsesParameter(lambda.term, names.size());
      Bind(names.emplace_back(used ? Claim(ParameterNames(value.type)) : "_"), value, goals);
    }
    const size_t outer = variables_.size();
    variables_.insert(variables_.end(), names.begin(), names.end());
    std::ranges::copy(lambda.type.parameters(), std::back_inserter(types_));
    Bind(result, lambda.children[0], goals);
    variables_.resize(outer);
    types_.resize(outer);
  }

  void BindBuiltin(const std::string& result, const TypedTerm& call, Texts& goals) {
    const Idiom idiom = FindIdiom(call);
    if (call.term.function()->is_lazy()) {
      BindChoice(result, call, goals);
    } else if (BuiltinOf(call.term) == "get") {
      Texts fields(call.children[0].type.fields().size(), "_");
      fields[call.term.function()->field()] = result;
      const std::string tuple = ValueOf(call.children[0], goals);
      goals.push_back(fmt::format("{} = {}", tuple, Fields(call.children[0].type, fields)));
    } else if (BuiltinOf(call.term) == "case") {
      context_.prelude.Use("case_of");
      const Texts values = ValuesOf(call.children, goals);
      const std::string cases = Fields(call.children[0].type, {values.begin() + 1, values.end()});
      goals.push_back(Compound("case_of", {values[0], cases, result}));
    } else if (idiom.kind == Idiom::Kind::kGoal) {
      context_.prelude.Use(idiom.pattern);
      const Texts arguments = ValuesOf(call.children, goals);
      goals.push_back(FillPattern(idiom.pattern, arguments, result));
    } else if (idiom.kind == Idiom::Kind::kArithmetic) {
      const std::string expression = Arithmetic(idiom, call, goals);
      goals.push_back(fmt::format("{} is {}", result, expression));
    } else {
      const std::string test = TestOf(call, goals);
      goals.push_back(IfThenElse(test, {result + " = true"}, {result + " = false"}));
    }
  }

  void BindChoice(const std::string& result, const TypedTerm& call, Texts& goals) {
    const std::string_view builtin = BuiltinOf(call.term);
    const std::string test = TestOf(call.children[0], goals);
    Texts when_true;
    Texts when_false;
    if (builtin == "or") {
      when_true.push_back(result + " = true");
    } else {
      Bind(result, call.children[1], when_true);
    }
    if (builtin == "and") {
      when_false.push_back(result + " = false");
    } else {
      Bind(result, call.children.back(), when_false);
    }
    goals.push_back(IfThenElse(test, when_true, when_false));
  }

  // A goal that, once `goals` have run, succeeds if `term` is true.
  std::string TestOf(const TypedTerm& term, Texts& goals) {
    const std::string_view builtin = BuiltinOf(term.term);
    if (builtin == "not") return "\\+ " + TestOf(term.children[0], goals);
    if ((builtin == "and" || builtin == "or") && IsPureTest(term.children[1])) {
      const std::string first = TestOf(term.children[0], goals);
      return fmt::format("( {}{} {} )", first, builtin == "and" ? "," : " ;",
                         TestOf(term.children[1], goals));
    }
    const Idiom idiom = FindIdiom(term);
    if (idiom.kind == Idiom::Kind::kComparison) return Arithmetic(idiom, term, goals);
    if (idiom.kind != Idiom::Kind::kTest) return ValueOf(term, goals) + " == true";
    context_.prelude.Use(idiom.pattern);
    return FillPattern(idiom.pattern, ValuesOf(term.children, goals));
  }

  // Fills in an idiom whose arguments are evaluated as arithmetic.
  std::string Arithmetic(const Idiom& idiom, const TypedTerm& call, Texts& goals) {
    const auto is_infix = [](const Idiom& some) { return some.pattern.starts_with('$'); };
    const bool is_relation = idiom.kind == Idiom::Kind::kComparison && call.children.size() == 2;
    Texts operands;
    for (const TypedTerm& child : call.children) {
      const Idiom inner = FindIdiom(child);
      const bool nests = inner.kind == Idiom::Kind::kArithmetic;
      const std::string text = nests ? Arithmetic(inner, child, goals) : ValueOf(child, goals);
      const bool is_loose = nests ? is_infix(inner) : text.starts_with('-');
      operands.push_back(is_loose && is_infix(idiom) && !is_relation ? "(" + text + ")" : text);
    }
    return FillPattern(idiom.pattern, operands);
  }

  const Context& context_;
  const std::string& self_;
  Texts& invented_;
  // The names and types of the variables in scope, outermost first, and all the names in the
  // clause.
  Texts variables_;
  std::vector<Type> types_;
  Texts claimed_;
};

}  // namespace

std::string Define(const Function& function, const Context& context) {
  const TypedTerm code = Annotate(ExpandFolds(function.code()), function.type());
  const std::span<const Type> parameters = code.type.parameters().first(function.arity());
  std::vector<size_t> passed(parameters.size());
  std::iota(passed.begin(), passed.end(), 0);
  const std::string& name = context.predicates[context.module.IndexOf(function)];
  Texts invented;
  const std::string clause = ClauseWriter(context, name, invented)
                                 .Write(name, parameters.empty() ? code : code.children[0],
                                        {parameters.begin(), parameters.end()}, passed);
  return fmt::format("{}{}", clause, fmt::join(invented, ""));
}

std::string Atom(std::string_view text) {
  if (text.size() == 1 && absl::ascii_islower(text.front())) return std::string(text);
  return Quote(text, '\'', SpellAsProlog);
}

std::string ClaimVariable(std::string_view names, std::vector<std::string>& taken) {
  std::string name = taken.emplace_back(FirstFree(names, [&](const std::string& some) {
    return std::ranges::find(taken, some) != taken.end();
  }));
  name.front() = absl::ascii_toupper(name.front());
  return name;
}

}  // namespace levin::exports::prolog
