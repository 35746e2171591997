#include "interpreter/printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/errors.h"
#include "interpreter/escape.h"
#include "interpreter/inference.h"
#include "interpreter/labels.h"
#include "interpreter/parser.h"

namespace levin {
namespace {

// One letter for each name that suits a variable of this type, best first.
std::string_view LettersFor(Type type) {
  if (type == Type::Str()) return "stuvw";
  if (type == Type::Bool()) return "ba";
  if (type == Type::Char()) return "cd";
  if (type.is_function()) return type.result() == Type::Bool() ? "pq" : "fgh";
  if (type.is_union()) return "tuvw";
  if (type.is_optional()) return "mno";
  return type.kind() == Type::Kind::kTuple || type.is_record() ? "ruv" : "xyzw";
}

class Printer {
 public:
  // With `ascribes`, each call that names fields or constructors also says which type has them.
  Printer(const Term& root, const Scope& scope, std::string_view self, bool ascribes)
      : scope_(scope),
        ascribes_(ascribes),
        self_(Contains(root, Term::Kind::kRecurse) ? self : "") {}

  std::string Write(const TypedTerm& typed, bool is_root = false) {
    const Term& term = typed.term;
    switch (term.kind()) {
      case Term::Kind::kVariable:
        return variables_[variables_.size() - 1 - term.index()];
      case Term::Kind::kLiteral:
        return WriteLiteral(term.literal().value(), term.literal_type());
      case Term::Kind::kCall:
        if (!term.function()->subject().is_variable()) return WriteLabelled(typed);
        if (term.children().empty() && term.function()->builtin_name() != "fail")
          return Head(*term.function());
        return Form(Head(*term.function()), typed.children);
      case Term::Kind::kRecurse:
        return term.children().empty() ? std::string(self_) : Form(self_, typed.children);
      case Term::Kind::kApply:
        return WriteApply(typed);
      case Term::Kind::kLambda:
        return !is_root && IsReference(term) ? Head(*term.body().function()) : WriteLambda(typed);
      case Term::Kind::kHole:
        break;
    }
    return "?";
  }

 private:
  static bool IsReference(const Term& lambda) {
    const Term& body = lambda.body();
    if (lambda.arity() == 0 || body.kind() != Term::Kind::kCall) return false;
    const Function::Kind kind = body.function()->kind();
    return (kind == Function::Kind::kBuiltin || kind == Function::Kind::kDefined) &&
           std::ranges::equal(body.children(), Term::Parameters(lambda.arity()));
  }

  static std::string WriteLiteral(Value value, Type type) {
    if (type.is_scalar() && type != Type::Char()) return type.scalar().write(value);
    return Quote(ToUtf8(value), type == Type::Char() ? '\'' : '"');
  }

  std::string Head(const Function& function) const {
    std::string name = scope_.NameOf(function);
    if (name == self_ && !function.is_defined()) name = QualifiedName(function);
    return function.kind() == Function::Kind::kGet && function.subject().is_variable()
               ? fmt::format("{} {}", name, function.field())
               : name;
  }

  std::string Form(std::string_view head, std::span<const TypedTerm> arguments) {
    std::string text = fmt::format("({}", head);
    for (const TypedTerm& argument : arguments) text += " " + Write(argument);
    return text + ")";
  }

  std::string WriteLabelled(const TypedTerm& call) {
    const Function& function = *call.term.function();
    const Function::Kind kind = function.kind();
    const Type subject = function.subject();
    const auto ascribed = [&](const std::string& text) {
      return ascribes_ ? fmt::format("(the {} {})", Quote(ToFullString(subject)), text) : text;
    };
    std::string head = Head(function);
    if (kind == Function::Kind::kGet || kind == Function::Kind::kMake)
      head += " " + WriteLabel(subject.labels()[function.field()]);
    if (kind == Function::Kind::kMake) return ascribed(Form(head, call.children));
    const bool builds = kind == Function::Kind::kRecord;
    if (!builds) head += " " + ascribed(Write(call.children[0]));
    for (size_t i = 0;
         const TypedTerm& argument : std::span(call.children).subspan(builds ? 0 : 1)) {
      const std::string_view label =
          !builds && subject.is_record() ? kRecordLabel : subject.labels()[i++];
      head += " " + Form(WriteLabel(label), {&argument, 1});
    }
    return builds ? ascribed(Form(head, {})) : Form(head, {});
  }

  // The head is written in full, since a bare name there would read back as a call.
  std::string WriteApply(const TypedTerm& apply) {
    return Form(Write(apply.children.front(), true), std::span(apply.children).subspan(1));
  }

  std::string WriteLambda(const TypedTerm& lambda) {
    const size_t outer = variables_.size();
    for (const Type parameter : lambda.type.parameters())
      variables_.push_back(FreshName(parameter));
    const std::string parameters =
        fmt::to_string(fmt::join(std::span(variables_).subspan(outer), " "));
    const std::string body = Write(lambda.children.front());
    variables_.resize(outer);
    return fmt::format("(lambda ({}) {})", parameters, body);
  }

  // Lists are named in the plural: xs, xss, ss. No variable hides a function.
  std::string FreshName(Type type) const {
    std::string plural;
    for (; type.is_list() && type != Type::Str(); type = type.element()) plural += 's';
    const std::string_view letters = LettersFor(type);
    for (size_t i = 0;; ++i) {
      std::string name = letters[i % letters.size()] + plural;
      if (i >= letters.size()) name += fmt::to_string((i / letters.size()) + 1);
      if (std::ranges::count(variables_, name) == 0 && name != self_ &&
          scope_.Find(name) == nullptr)
        return name;
    }
  }

  const Scope& scope_;
  bool ascribes_;
  std::string_view self_;
  std::vector<std::string> variables_;
};

}  // namespace

std::string Print(const Term& term, const Scope& scope, std::optional<Type> type,
                  std::string_view self) {
  const TypedTerm typed = Annotate(term, type);
  std::string plain = Printer(term, scope, self, false).Write(typed, true);
  bool has_labels = false;
  Walk(term, [&](const Term& node) {
    has_labels |= node.kind() == Term::Kind::kCall && !node.function()->subject().is_variable();
  });
  try {
    const std::string_view own_name = Contains(term, Term::Kind::kRecurse) ? self : "";
    if (!has_labels ||
        Parse(plain, scope, {.self = own_name, .allow_holes = true, .type = type}) == term)
      return plain;
  } catch (const InputError&) {
    // The types do not settle the labels.
  }
  return Printer(term, scope, self, true).Write(typed, true);
}

}  // namespace levin
