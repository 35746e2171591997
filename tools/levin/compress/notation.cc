#include "tools/levin/compress/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "interpreter/errors.h"

namespace levin {
namespace {

using compress::Kind;
using compress::NodeId;

constexpr int kPrimitiveCost = 100;
// No character adds more than a primitive's cost, so this keeps within kMaxTreeCost.
constexpr std::size_t kMaxProgramBytes = 5'000'000;
constexpr std::size_t kMaxSpelledBytes = 10 * kMaxProgramBytes;

bool IsBlank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool EndsWord(char c) { return IsBlank(c) || c == '(' || c == ')'; }

// The `_1` of `lam_1`, or nothing.
std::string_view TagOf(std::string_view word) {
  const std::size_t last = word.find_last_not_of("0123456789");
  const bool tagged = last != std::string_view::npos && last + 1 < word.size() && word[last] == '_';
  return tagged ? word.substr(last) : "";
}

std::string_view WithoutTag(std::string_view word) {
  return word.substr(0, word.size() - TagOf(word).size());
}

bool IsLambda(std::string_view word) {
  return word.starts_with("lam") && (WithoutTag(word) == "lam" || WithoutTag(word) == "lambda");
}

// The length of the invention that `text` starts with, or npos if it is never closed.
std::size_t InventionLength(std::string_view text) {
  std::size_t end = 2;
  for (int open = 1; open > 0; ++end) {
    if (end == text.size()) return std::string_view::npos;
    open += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
  }
  return end;
}

// The primitives and inventions in `text`, from left to right.
std::vector<std::string_view> SymbolsIn(std::string_view text) {
  std::vector<std::string_view> symbols;
  while (!text.empty()) {
    const bool is_invention = text.starts_with("#(");
    const std::string_view word =
        text.substr(0, is_invention ? InventionLength(text)
                                    : std::ranges::find_if(text, EndsWord) - text.begin());
    if (is_invention || (!word.empty() && word[0] != '$' && word[0] != '#' && !IsLambda(word))) {
      symbols.push_back(word);
    }
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return symbols;
}

}  // namespace

class Notation::Reader {
 public:
  // `passed` is set for an abstraction's body.
  Reader(Notation& notation, std::string_view text, std::optional<std::span<const int>> passed)
      : notation_(notation), forest_(notation.forest_), text_(text), passed_(passed) {}

  NodeId Read() {
    if (text_.size() > kMaxProgramBytes) {
      throw InputError(fmt::format("longer than {} bytes", kMaxProgramBytes));
    }
    const NodeId tree = Sequence().id;
    if (at_ < text_.size()) Fail("`)` closes nothing");
    if (passed_ && forest_[tree].free != 0) throw InputError("a variable has no lambda");
    for (std::size_t i = 0; passed_ && i < passed_->size(); ++i) {
      if ((parameters_seen_ >> i & 1U) == 0) throw InputError(fmt::format("#{} is never used", i));
    }
    return tree;
  }

 private:
  struct Tree {
    NodeId id;
    int height = 0;
  };

  [[noreturn]] void Fail(std::string_view cause) const {
    throw InputError(fmt::format("column {}: {}", at_ + 1, cause));
  }

  void CheckDepth(int depth) const {
    if (depth <= compress::kMaxTreeDepth) return;
    Fail(fmt::format("nested more than {} deep, counting each argument as a level",
                     compress::kMaxTreeDepth));
  }

  // Skips blanks, and says whether an item follows.
  bool HasItem() {
    while (at_ < text_.size() && IsBlank(text_[at_])) ++at_;
    return at_ < text_.size() && text_[at_] != ')';
  }

  [[nodiscard]] std::string_view Word() const {
    const std::string_view rest = text_.substr(at_);
    return {rest.begin(), std::ranges::find_if(rest, EndsWord)};
  }

  // What stands between two parentheses: a lambda, or an item applied to any others.
  Tree Sequence() {
    if (!HasItem()) Fail("expected an expression");
    if (IsLambda(Word())) return Lambda();
    Tree tree = Item(true);
    while (HasItem()) {
      const Tree argument = Item(false);
      tree = {forest_.Apply(tree.id, argument.id), std::max(tree.height, argument.height) + 1};
      CheckDepth(tree.height);
    }
    return tree;
  }

  // That of the next word. As a symbol, it has a name that no primitive can have.
  NodeId Tag() {
    const std::string_view tag = TagOf(Word());
    if (tag.empty()) return 0;
    notation_.has_tags_ = true;
    return notation_.Primitive(fmt::format("${}", tag));
  }

  Tree Lambda() {
    const NodeId tag = Tag();
    at_ += Word().size();
    if (!HasItem()) Fail("a lambda needs a body");
    const Tree body = Item(false);
    if (HasItem()) Fail("a lambda takes only one body");
    CheckDepth(body.height + 1);
    return {forest_.Lambda(body.id, 0, tag), body.height + 1};
  }

  Tree Item(bool is_head) {
    if (text_[at_] == '(') return Group();
    if (text_.substr(at_).starts_with("#(")) return {Invention()};
    const std::string_view word = Word();
    if (word.front() == '$') {
      const NodeId tag = Tag();
      return {forest_.Variable(Index(compress::kMaxVariables), tag)};
    }
    if (word.front() == '#') return {Hole(is_head)};
    if (IsLambda(word)) Fail(fmt::format("`{}` must follow `(`", word));
    at_ += word.size();
    return {notation_.Primitive(word)};
  }

  Tree Group() {
    const std::size_t open = at_++;
    CheckDepth(++nesting_);
    const Tree tree = Sequence();
    --nesting_;
    if (at_ == text_.size()) {
      at_ = open;
      Fail("`(` is never closed");
    }
    ++at_;
    return tree;
  }

  NodeId Invention() {
    const std::size_t length = InventionLength(text_.substr(at_));
    if (length == std::string_view::npos) Fail("`#(` is never closed");
    return notation_.Primitive(text_.substr(std::exchange(at_, at_ + length), length));
  }

  // Reads the number in `$0` or `#0`.
  int Index(std::size_t limit) {
    const std::string_view word = Word();
    const std::string_view digits = (word.front() == '$' ? WithoutTag(word) : word).substr(1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
      Fail(fmt::format("`{}` must be followed by a number", word.front()));
    }
    std::size_t index = limit;
    std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (index >= limit) Fail(fmt::format("the index of `{}` must be below {}", word, limit));
    at_ += word.size();
    return static_cast<int>(index);
  }

  NodeId Hole(bool is_head) {
    if (!passed_) Fail(fmt::format("`{}` belongs in an abstraction, not a program", Word()));
    const int parameter = Index(passed_->size());
    parameters_seen_ |= 1U << parameter;
    compress::VariableSet variables = 0;
    for (int left = (*passed_)[parameter]; left > 0; --left) {
      if (!is_head || !HasItem() || text_[at_] != '$') {
        Fail(fmt::format("#{} must be applied to {} variables", parameter, (*passed_)[parameter]));
      }
      const int index = Index(compress::kMaxVariables);
      if (index >= std::countr_zero(variables)) Fail("the outermost variable must come first");
      variables |= compress::VariableSet{1} << index;
    }
    return forest_.Hole(parameter, variables);
  }

  Notation& notation_;
  compress::Forest& forest_;
  std::string_view text_;
  std::optional<std::span<const int>> passed_;
  std::size_t at_ = 0;
  int nesting_ = 0;
  unsigned parameters_seen_ = 0;
};

class Notation::Writer {
 public:
  // `arity` is that of the invention whose body is being written.
  Writer(const Notation& notation, Dialect dialect, std::string& out, int arity = 0)
      : notation_(notation), dialect_(dialect), out_(out), arity_(arity) {}

  void Write(NodeId id) {
    const compress::Node& node = notation_.forest_[id];
    const bool bare = node.IsLeaf() && (node.kind != Kind::kHole || node.free == 0);
    if (!bare) out_ += '(';
    WriteInside(node);
    if (!bare) out_ += ')';
  }

 private:
  void WriteInside(const compress::Node& node) {
    switch (node.kind) {
      case Kind::kSymbol:
        WriteSymbol(notation_.symbols_[node.left]);
        break;
      case Kind::kVariable:
        out_ += fmt::format("${}{}", node.left, TagText(node));
        break;
      case Kind::kHole:
        WriteHole(node);
        break;
      case Kind::kApply:
        if (const compress::Node& function = notation_.forest_[node.left];
            function.kind == Kind::kLambda) {
          Write(node.left);
        } else {
          WriteInside(function);
        }
        out_ += ' ';
        Write(node.right);
        break;
      case Kind::kLambda:
        out_ += dialect_ == Dialect::kStitch ? "lam" : "lambda";
        (out_ += TagText(node)) += ' ';
        ++depth_;
        Write(node.left);
        --depth_;
        break;
    }
  }

  [[nodiscard]] std::string_view TagText(const compress::Node& node) const {
    return std::string_view(notation_.symbols_[notation_.forest_[node.right].left].name).substr(1);
  }

  void WriteSymbol(const Symbol& symbol) {
    if (dialect_ == Dialect::kStitch || !symbol.abstraction) {
      out_ += symbol.name;
      return;
    }
    // Abstractions that call each other can double in length at each level.
    if (out_.size() > kMaxSpelledBytes) {
      throw InputError(
          fmt::format("spelling out the abstractions takes over {} bytes", kMaxSpelledBytes));
    }
    const int arity = symbol.abstraction->arity;
    out_ += '#';
    for (int i = 0; i < arity; ++i) out_ += "(lambda ";
    Writer(notation_, dialect_, out_, arity).Write(symbol.abstraction->body);
    out_.append(arity, ')');
  }

  void WriteHole(const compress::Node& hole) {
    out_ += dialect_ == Dialect::kStitch ? fmt::format("#{}", hole.left)
                                         : fmt::format("${}", depth_ + arity_ - 1 - hole.left);
    for (const int index : compress::OutermostFirst(hole.free)) out_ += fmt::format(" ${}", index);
  }

  const Notation& notation_;
  Dialect dialect_;
  std::string& out_;
  int arity_;
  int depth_ = 0;
};

Notation::Notation(compress::Calls calls, bool free_bodies)
    : forest_({.parameter = 0, .free_bodies = free_bodies}, calls) {
  Primitive("$");  // Node 0 is the absence of a tag.
}

NodeId Notation::ReadProgram(std::string_view text) {
  return Reader(*this, text, std::nullopt).Read();
}

compress::Abstraction Notation::ReadAbstraction(const std::string& name, std::string_view body,
                                                std::span<const int> passed) {
  if (name.empty() || std::ranges::any_of(name, EndsWord) || IsLambda(name) ||
      name.front() == '$' || name.front() == '#') {
    throw InputError(fmt::format("`{}` cannot be a name", name));
  }
  const NodeId tree = Reader(*this, body, passed).Read();
  if (ids_.contains(name)) throw InputError(fmt::format("the name `{}` is already in use", name));
  const compress::Abstraction abstraction = compress::Define(forest_, tree);
  Bind(abstraction.name, {.name = name, .abstraction = abstraction});
  return abstraction;
}

void Notation::LearnInventionNames(std::string_view body, std::string_view as_invention) {
  if (!as_invention.starts_with('#')) return;
  const std::vector<std::string_view> names = SymbolsIn(body);
  const std::vector<std::string_view> meanings = SymbolsIn(as_invention.substr(1));
  if (names.size() != meanings.size()) return;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!meanings[i].starts_with('#') || ids_.contains(std::string(names[i]))) continue;
    const NodeId invention = Primitive(meanings[i]);
    ids_.emplace(names[i], invention);
  }
}

compress::Cost Notation::FullCost(NodeId body) const {
  const compress::Node& node = forest_[body];
  if (!node.has_holes) return node.cost;
  if (node.kind == Kind::kHole) return node.cost + forest_.costs().variable;
  if (node.kind == Kind::kLambda) return forest_.costs().lambda + FullCost(node.left);
  return forest_.costs().application + FullCost(node.left) + FullCost(node.right);
}

void Notation::Name(const compress::Abstraction& abstraction) {
  std::string name;
  do {
    name = fmt::format("fn_{}", next_name_++);
  } while (ids_.contains(name));
  Bind(abstraction.name, {.name = name, .abstraction = abstraction});
}

std::string Notation::Write(NodeId tree, Dialect dialect) const {
  std::string text;
  Writer(*this, dialect, text).Write(tree);
  return text;
}

NodeId Notation::Primitive(std::string_view name) {
  const auto known = ids_.find(absl::string_view(name.data(), name.size()));
  if (known != ids_.end()) return known->second;
  const NodeId id = forest_.NewSymbol(kPrimitiveCost);
  Bind(id, {.name = std::string(name), .abstraction = std::nullopt});
  return id;
}

void Notation::Bind(NodeId id, Symbol symbol) {
  const std::size_t number = forest_[id].left;
  symbols_.resize(std::max(symbols_.size(), number + 1));
  ids_.emplace(symbol.name, id);
  symbols_[number] = std::move(symbol);
}

}  // namespace levin
