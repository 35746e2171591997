#include "interpreter/term.h"

#include <algorithm>

#include "interpreter/builtins.h"
#include "interpreter/function.h"
#include "interpreter/hash.h"
#include "interpreter/parts.h"

namespace levin {

struct Term::Node {
  explicit Node(Kind node_kind, std::vector<Term> node_children = {})
      : kind(node_kind), children(std::move(node_children)) {}

  Kind kind;
  uint32_t number = 0;  // A variable's index or a lambda's arity.
  FunctionPtr function;
  Datum literal;
  Type literal_type;
  std::vector<Term> children;
  uint64_t hash = 0;
  uint32_t size = 1;
  uint32_t height = 1;
  uint32_t free_variables = 0;
};

Term::Term(Node node) {
  node.hash = Mix(static_cast<uint64_t>(node.kind), node.number);
  if (node.kind == Kind::kCall) node.hash = Mix(node.hash, node.function->id());
  if (node.kind == Kind::kLiteral) {
    node.hash = Mix(Mix(node.hash, node.literal_type.hash()), Hash(node.literal.value()));
  }
  node.size = node.height = 1;
  node.free_variables = node.kind == Kind::kVariable ? node.number + 1 : 0;
  for (const Term& child : node.children) {
    node.hash = Mix(node.hash, child.hash());
    node.size += child.size();
    node.height = std::max(node.height, child.height() + 1);
    node.free_variables = std::max(node.free_variables, child.free_variables());
  }
  if (node.kind == Kind::kLambda) node.free_variables -= std::min(node.free_variables, node.number);
  node_ = std::make_shared<const Node>(std::move(node));
}

Term Term::Variable(uint32_t index) {
  Node node(Kind::kVariable);
  node.number = index;
  return Term(std::move(node));
}

Term Term::Literal(Datum value, Type type) {
  Node node(Kind::kLiteral);
  node.literal = std::move(value);
  node.literal_type = type;
  return Term(std::move(node));
}

Term Term::Call(FunctionPtr function, std::vector<Term> arguments) {
  Node node(Kind::kCall, std::move(arguments));
  node.function = std::move(function);
  return Term(std::move(node));
}

Term Term::Recurse(std::vector<Term> arguments) {
  return Term(Node(Kind::kRecurse, std::move(arguments)));
}

Term Term::Apply(Term function, std::vector<Term> arguments) {
  arguments.insert(arguments.begin(), std::move(function));
  return Term(Node(Kind::kApply, std::move(arguments)));
}

Term Term::Lambda(uint32_t arity, Term body) {
  Node node(Kind::kLambda, {std::move(body)});
  node.number = arity;
  return Term(std::move(node));
}

Term Term::Hole() { return Term(Node(Kind::kHole)); }

Term Term::Quote(Value value, Type type) {
  if (type.is_scalar() || type == Type::Str()) return Literal(Datum(value), type);
  const Parts parts(value, type);
  std::vector<Term> items;
  for (const auto [part, part_type] : parts) items.push_back(Quote(part, part_type));
  if (type.is_optional())
    return Call(FindBuiltin(value.empty() ? "null" : "some"), std::move(items));
  if (!type.is_list()) return Call(Function::Constructor(type, parts.variant()), std::move(items));
  return Call(value.empty() ? FindBuiltin("nil") : Function::List(value.size()), std::move(items));
}

std::vector<Term> Term::Parameters(uint32_t arity) {
  std::vector<Term> parameters;
  for (uint32_t index = arity; index-- > 0;) parameters.push_back(Variable(index));
  return parameters;
}

Term Term::Reference(const FunctionPtr& function) {
  return Lambda(function->arity(), Call(function, Parameters(function->arity())));
}

Term::Kind Term::kind() const { return node_->kind; }
uint32_t Term::index() const { return node_->number; }
uint32_t Term::arity() const { return node_->number; }
const Datum& Term::literal() const { return node_->literal; }
Type Term::literal_type() const { return node_->literal_type; }
const FunctionPtr& Term::function() const { return node_->function; }
std::span<const Term> Term::children() const { return node_->children; }
uint64_t Term::hash() const { return node_->hash; }
uint32_t Term::size() const { return node_->size; }
uint32_t Term::height() const { return node_->height; }
uint32_t Term::free_variables() const { return node_->free_variables; }

Term Term::WithChildren(std::vector<Term> children) const {
  if (std::ranges::equal(children, node_->children)) return *this;
  Node node(kind(), std::move(children));
  node.number = node_->number;
  node.function = node_->function;
  return Term(std::move(node));
}

// Content addresses already rest on 64-bit hashes never colliding.
bool operator==(const Term& a, const Term& b) { return a.hash() == b.hash(); }

void Walk(const Term& term, absl::FunctionRef<void(const Term&)> visit) {
  visit(term);
  for (const Term& child : term.children()) Walk(child, visit);
}

std::vector<FunctionPtr> Callees(const Term& term) {
  std::vector<FunctionPtr> callees;
  Walk(term, [&](const Term& node) {
    if (node.kind() != Term::Kind::kCall || !node.function()->is_defined()) return;
    const auto same = [&](const FunctionPtr& seen) { return seen->id() == node.function()->id(); };
    if (std::ranges::none_of(callees, same)) callees.push_back(node.function());
  });
  return callees;
}

bool Uses(const Term& term, uint32_t index) {
  if (index >= term.free_variables()) return false;
  if (term.kind() == Term::Kind::kVariable) return term.index() == index;
  if (term.kind() == Term::Kind::kLambda) index += term.arity();
  return std::ranges::any_of(term.children(),
                             [&](const Term& child) { return Uses(child, index); });
}

size_t CountUses(const Term& term, uint32_t index) {
  if (term.kind() == Term::Kind::kVariable) return term.index() == index ? 1 : 0;
  if (term.kind() == Term::Kind::kLambda) index += term.arity();
  size_t uses = 0;
  for (const Term& child : term.children()) uses += CountUses(child, index);
  return uses;
}

bool Contains(const Term& term, Term::Kind kind) {
  return term.kind() == kind || std::ranges::any_of(term.children(), [&](const Term& child) {
           return Contains(child, kind);
         });
}

}  // namespace levin
