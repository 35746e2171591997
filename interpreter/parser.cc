#include "interpreter/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "interpreter/escape.h"
#include "interpreter/labels.h"

namespace levin {
namespace {

constexpr int64_t kMaxField = 255;

class Parser {
 public:
  Parser(std::string_view text, const Scope& scope, const ParseOptions& options)
      : text_(text), scope_(scope), options_(options) {}

  Term ReadAll() {
    Term term = Read(0);
    if (!AtEnd()) Refuse(Peek() == ')' ? "one ) too many" : "more text after the program's end");
    return labelled_.Settle(std::move(term), options_.type, scope_.types());
  }

 private:
  Term Read(size_t depth) {
    if (depth > kMaxProgramNesting) {
      Refuse(fmt::format("a program may nest at most {} deep", kMaxProgramNesting));
    }
    if (AtEnd()) Refuse(depth == 0 ? "the program is empty" : "a ) is missing");
    if (Take('(')) return ReadForm(depth);
    if (Peek() == '"') return Term::Literal(Datum::Text(TakeText()), Type::Str());
    if (Peek() == '\'') {
      const Datum text = Datum::Text(TakeText());
      if (text.value().size() != 1)
        Refuse("single quotes hold one character; text takes double quotes");
      return Term::Literal(Datum(text.value()[0]), Type::Char());
    }
    return Meaning(ReadWord());
  }

  // What a word means when it is not at the head of a form.
  Term Meaning(std::string_view word) {
    if (LooksLikeNumber(word)) return Term::Int(ToInteger(word));
    if (word == "?") {
      if (!options_.allow_holes) Refuse("only a sketch may have a hole (?)");
      return Term::Hole();
    }
    if (const auto found = std::ranges::find(std::views::reverse(variables_), word);
        found != variables_.rend()) {
      return Term::Variable(found - variables_.rbegin());
    }
    if (word == options_.self) {
      const Term call = Term::Recurse(Term::Parameters(self_arity_));
      return self_arity_ == 0 ? call : Term::Lambda(self_arity_, call);
    }
    const FunctionPtr function = scope_.Find(word);
    if (function == nullptr) return ReadLiteral(word);
    if (function->kind() == Function::Kind::kGet)
      Refuse("get needs a field number, as in (get 0 t)");
    if (IsLabelled(*function))
      Refuse(fmt::format("{} is written {}", word, function->builtin().usage));
    return function->arity() == 0 ? Term::Call(function, {}) : Term::Reference(function);
  }

  Term ReadLiteral(std::string_view word) const {
    for (const Scalar& scalar : Scalars()) {
      const Type type = Type::Of(scalar);
      if (const std::optional<Datum> value = scalar.read(word); value && type != Type::Char())
        return Term::Literal(*value, type);
    }
    Refuse(fmt::format("unknown name \"{}\"", word));
  }

  // Reads what follows an opening parenthesis.
  Term ReadForm(size_t depth) {
    if (!AtEnd() && Peek() == ')') Refuse("() is not an expression; the empty list is nil");
    const size_t head_start = at_;
    if (!AtEnd() && IsNameCharacter(Peek())) {
      const std::string_view word = ReadWord();
      if (word == "lambda") return ReadLambda(depth);
      if (std::ranges::find(variables_, word) == variables_.end()) {
        if (word == options_.self && self_arity_ > 0)
          return Term::Recurse(ReadArguments(depth, word, self_arity_));
        const FunctionPtr function = word == options_.self ? nullptr : scope_.Find(word);
        if (function == nullptr && word == "the" && word != options_.self)
          return ReadAscription(depth);
        // A function of no parameters whose value is a function is applied like a variable.
        if (function != nullptr && (function->arity() > 0 || !function->type().is_function())) {
          return ReadCall(depth, word, function);
        }
      }
    }
    at_ = head_start;
    Term head = Read(depth + 1);
    return Term::Apply(std::move(head), ReadRest(depth));
  }

  Term ReadCall(size_t depth, std::string_view name, const FunctionPtr& function) {
    if (IsLabelled(*function)) return ReadLabelled(depth, *function);
    if (function->kind() == Function::Kind::kGet) {
      const size_t start = at_;
      const std::string_view word = AtEnd() || Peek() == '"' ? "" : ReadWord();
      if (!LooksLikeNumber(word)) {
        at_ = start;
        std::string label = ReadLabel();
        return labelled_.StandIn(function->kind(), {std::move(label)},
                                 ReadArguments(depth, "get K", 1));
      }
      const int64_t field = ToInteger(word);
      if (field < 0 || field > kMaxField)
        Refuse(fmt::format("get needs a field number from 0 to {}", kMaxField));
      return Term::Call(Function::Get(field), ReadArguments(depth, "get K", 1));
    }
    const bool is_list = function->kind() == Function::Kind::kList;
    if (!is_list && function->kind() != Function::Kind::kTuple) {
      return Term::Call(function, ReadArguments(depth, name, function->arity()));
    }
    std::vector<Term> items = ReadRest(depth);
    const size_t least = is_list ? 1 : 2;
    const size_t most = is_list ? kMaxLength : kMaxField + 1;
    if (items.size() < least || items.size() > most)
      Refuse(fmt::format("{} takes {} to {} arguments", name, least, most));
    FunctionPtr member = is_list ? Function::List(items.size()) : Function::Tuple(items.size());
    return Term::Call(std::move(member), std::move(items));
  }

  static bool IsLabelled(const Function& function) { return !function.subject().is_variable(); }

  // (make NAME x ...), (record (NAME x) ...), or (case t (NAME x) ...) and the like.
  Term ReadLabelled(size_t depth, const Function& family) {
    std::vector<std::string> labels;
    if (family.kind() == Function::Kind::kMake) {
      labels.push_back(ReadLabel());
      return labelled_.StandIn(family.kind(), std::move(labels), ReadRest(depth));
    }
    std::vector<Term> arguments;
    if (family.kind() != Function::Kind::kRecord) arguments.push_back(Read(depth + 1));
    while (!Take(')')) {
      if (!Take('('))
        Refuse(fmt::format("{} is written {}", family.builtin_name(), family.builtin().usage));
      std::string label = ReadLabel();
      if (std::ranges::count(labels, label) > 0)
        Refuse(fmt::format("{} is given twice", WriteLabel(label)));
      arguments.push_back(ReadArguments(depth, WriteLabel(label), 1)[0]);
      labels.push_back(std::move(label));
    }
    return labelled_.StandIn(family.kind(), std::move(labels), std::move(arguments));
  }

  std::string ReadLabel() {
    if (AtEnd()) Refuse("a ) is missing");
    return Peek() == '"' ? TakeText() : std::string(ReadWord());
  }

  Term ReadAscription(size_t depth) {
    if (AtEnd() || Peek() != '"') Refuse("the needs a type in quotes, as in (the \"[int]\" nil)");
    const Type type = ParseType(TakeText(), scope_.types());
    return labelled_.Ascribe(type, ReadArguments(depth, "the TYPE", 1)[0]);
  }

  Term ReadLambda(size_t depth) {
    if (!Take('(')) Refuse("lambda needs its parameters in parentheses, as in (lambda (x) x)");
    const auto outer = static_cast<ptrdiff_t>(variables_.size());
    while (!Take(')')) {
      if (AtEnd()) Refuse("a ) is missing");
      const std::string_view name = ReadWord();
      if (!IsValidName(name)) Refuse(fmt::format("\"{}\" cannot be a parameter's name", name));
      if (name != "_" &&
          std::find(variables_.begin() + outer, variables_.end(), name) != variables_.end()) {
        Refuse(fmt::format("two parameters are called \"{}\"", name));
      }
      variables_.push_back(name);
      if (variables_.size() - outer > kMaxParameters)
        Refuse(fmt::format("a lambda may have at most {} parameters", kMaxParameters));
    }
    const auto arity = static_cast<uint32_t>(variables_.size() - outer);
    if (depth == 0) self_arity_ = arity;
    std::vector<Term> body = ReadRest(depth);
    if (body.size() != 1) Refuse("a lambda has exactly one body");
    variables_.resize(outer);
    return Term::Lambda(arity, std::move(body.front()));
  }

  std::vector<Term> ReadArguments(size_t depth, std::string_view name, size_t arity) {
    std::vector<Term> arguments = ReadRest(depth);
    if (arguments.size() != arity) {
      Refuse(fmt::format("{} takes {} argument{}, not {}", name, arity, arity == 1 ? "" : "s",
                         arguments.size()));
    }
    return arguments;
  }

  // Reads up to and past the closing parenthesis.
  std::vector<Term> ReadRest(size_t depth) {
    std::vector<Term> terms;
    while (!Take(')')) terms.push_back(Read(depth + 1));
    return terms;
  }

  std::string_view ReadWord() {
    const size_t start = at_;
    while (at_ < text_.size() && IsNameCharacter(text_[at_])) ++at_;
    if (at_ == start) {
      Refuse(Peek() == '[' ? "a list is written (list a b ...)"
                           : fmt::format("unexpected {}", absl::CEscape(std::string(1, Peek()))));
    }
    return text_.substr(start, at_ - start);
  }

  std::string TakeText() {
    std::string_view rest = text_.substr(at_);
    try {
      std::string text = TakeQuoted(rest);
      at_ = text_.size() - rest.size();
      return text;
    } catch (const InputError& error) {
      Refuse(error.what());
    }
  }

  int64_t ToInteger(std::string_view word) const {
    if (word.starts_with('+')) word.remove_prefix(1);
    int64_t number = 0;
    if (std::from_chars(word.begin(), word.end(), number).ec != std::errc()) {
      Refuse(fmt::format("{} does not fit in 64 bits", word));
    }
    return number;
  }

  // Skips white space and comments.
  bool AtEnd() {
    while (at_ < text_.size() && (absl::ascii_isspace(Peek()) || Peek() == ';')) {
      at_ = Peek() == ';' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
    }
    return at_ == text_.size();
  }

  char Peek() const { return text_[at_]; }

  bool Take(char expected) {
    if (AtEnd() || Peek() != expected) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void Refuse(std::string_view cause) const {
    throw InputError(
        fmt::format("{} (at character {} of the program)", cause, std::max<size_t>(at_, 1)));
  }

  std::string_view text_;
  size_t at_ = 0;
  const Scope& scope_;
  const ParseOptions& options_;
  uint32_t self_arity_ = 0;
  std::vector<std::string_view> variables_;
  LabelledCalls labelled_;
};

}  // namespace

Term Parse(std::string_view text, const Scope& scope, const ParseOptions& options) {
  return Parser(text, scope, options).ReadAll();
}

}  // namespace levin
