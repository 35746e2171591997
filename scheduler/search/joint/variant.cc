#include "scheduler/search/joint/variant.h"

#include <algorithm>
#include <cmath>

#include "interpreter/rewrite.h"

namespace levin::search {
namespace {

constexpr int kTriesToMutate = 8;
constexpr size_t kLargestNumberBits = 10;

bool IsScalarLiteral(const Term& term) {
  return term.kind() == Term::Kind::kLiteral && term.literal().value().is_small() &&
         (term.literal_type() == Type::Int() || term.literal_type() == Type::Char());
}

Term WithHolesForLiterals(const Term& program, std::vector<Term>& literals) {
  return Transform(program, [&](const Term& node) {
    if (!IsScalarLiteral(node)) return node;
    literals.push_back(node);
    return Term::Hole();
  });
}

// Each doubling of a number is as likely as the last.
int64_t DrawNumber(size_t most_bits, Random& random) {
  return static_cast<int64_t>(random.Below(size_t{2} << random.Below(most_bits)));
}

Value DrawLiteral(const Term& old, std::span<const Term> scalars, Random& random) {
  if (!scalars.empty() && random.Below(4) != 0) {
    const Term& seen = scalars[random.Below(scalars.size())];
    if (seen.literal_type() == old.literal_type()) return seen.literal().value();
  }
  const Value value = old.literal().value();
  if (old.literal_type() != Type::Int()) return value;
  const int64_t near =
      value.AsInt() + ((1 + DrawNumber(3, random)) * (random.Below(2) == 0 ? 1 : -1));
  return Value::Small(random.Below(2) == 0 && Value::FitsInline(near)
                          ? near
                          : 1 + DrawNumber(kLargestNumberBits, random));
}

// The nodes of `term` with `site` replaced.
Term Replaced(const TypedTerm& term, const TypedTerm* site, const Term& replacement) {
  if (&term == site) return replacement;
  std::vector<Term> children;
  children.reserve(term.children.size());
  for (const TypedTerm& child : term.children)
    children.push_back(Replaced(child, site, replacement));
  return term.term.WithChildren(std::move(children));
}

}  // namespace

Variant::Variant(const Term& program)
    : sketch_(WithHolesForLiterals(program, literals_)), code_(sketch_) {
  fillers_.reserve(literals_.size());
  for (const Term& literal : literals_) {
    fillers_.push_back(Code::Constant(literal.literal().value()));
    code_.Fill(fillers_.size() - 1, &fillers_.back());
  }
}

void Variant::ChangeLiterals(std::span<const Term> scalars, Random& random) {
  for (size_t i = 0; i < literals_.size(); ++i)
    fillers_[i].constant = literals_[i].literal().value();
  do {
    const size_t chosen = random.Below(literals_.size());
    const Value value = DrawLiteral(literals_[chosen], scalars, random);
    // A number that stands in several places often means one thing.
    const bool everywhere = random.Below(2) == 0;
    for (size_t i = 0; i < literals_.size(); ++i) {
      if (i == chosen || (everywhere && literals_[i] == literals_[chosen]))
        fillers_[i].constant = value;
    }
  } while (random.Below(2) == 0);
}

Term Variant::Program() const {
  size_t next = 0;
  return Transform(sketch_, [&](const Term& node) {
    if (node.kind() != Term::Kind::kHole) return node;
    const size_t i = next++;
    return Term::Literal(Datum(fillers_[i].constant), literals_[i].literal_type());
  });
}

// A subterm that is data, and the types of the variables that it may use, innermost last.
struct Mutator::Site {
  const TypedTerm* node;
  std::vector<Type> scope;
};

Mutator::Mutator(Type type, const Vocabulary& vocabulary, const Stock& stock, Random& random)
    : type_(type), vocabulary_(vocabulary), stock_(stock), random_(random) {}

void Mutator::FindSites(const TypedTerm& node, std::vector<Type>& scope, std::vector<Site>& sites) {
  const size_t outer = scope.size();
  if (node.term.kind() == Term::Kind::kLambda) {
    std::ranges::copy(node.type.parameters(), std::back_inserter(scope));
  } else if (node.type.is_data() && node.type.variable_count() == 0) {
    sites.push_back({&node, scope});
  }
  for (const TypedTerm& child : node.children) FindSites(child, scope, sites);
  scope.resize(outer);
}

const Mutator::Instance* Mutator::DrawFunction(Type result, Type argument) {
  const auto [known, is_new] = instances_.try_emplace({result, argument});
  auto& [all, totals] = known->second;
  for (size_t i = 0; is_new && i < vocabulary_.functions.size(); ++i) {
    const auto& [function, bits] = vocabulary_.functions[i];
    const Type type = Ground(function->type(), argument);
    if (function->arity() == 0 || function->kind() == Function::Kind::kGet ||
        type.result() != result)
      continue;
    all.push_back({function, {type.parameters().begin(), type.parameters().end()}});
    totals.push_back(std::exp2(-bits) + (totals.empty() ? 0 : totals.back()));
  }
  return all.empty() ? nullptr : &all[random_.Weighted(totals)];
}

std::optional<Term> Mutator::DrawLeaf(Type type, std::span<const Type> scope) {
  std::vector<Term> leaves;
  for (uint32_t i = 0; i < scope.size(); ++i) {
    if (scope[scope.size() - 1 - i] == type) leaves.push_back(Term::Variable(i));
  }
  if (type == Type::Int() && vocabulary_.open_literals)
    leaves.push_back(Term::Int(1 + DrawNumber(2, random_)));
  if (leaves.empty()) return std::nullopt;
  return leaves[random_.Below(leaves.size())];
}

// A call that has the site's type, and takes at least one of `arguments` if there are any.
std::optional<Term> Mutator::DrawCall(const Site& site, std::vector<const TypedTerm*> arguments) {
  const Type result = site.node->type;
  Type variable = arguments.empty() ? result : arguments.back()->type;
  if (variable.is_list() && random_.Below(4) != 0) variable = variable.element();
  const Instance* instance = variable.is_data() ? DrawFunction(result, variable) : nullptr;
  if (instance == nullptr) return std::nullopt;
  const size_t arity = instance->parameters.size();
  const size_t offered = arguments.size();
  const size_t first = offered > 1 ? 0 : random_.Below(arity);
  std::vector<Term> passed(arity, Term::Hole());
  for (size_t k = 0; k < arity; ++k) {
    const size_t i = (first + k) % arity;
    const auto fitting = std::ranges::find(arguments, instance->parameters[i], &TypedTerm::type);
    std::optional<Term> argument;
    if (fitting == arguments.end()) {
      argument = DrawLeaf(instance->parameters[i], site.scope);
    } else {
      argument = (*fitting)->term;
      arguments.erase(fitting);
    }
    if (!argument) return std::nullopt;
    passed[i] = *argument;
  }
  if (offered != 0 && arguments.size() == offered) return std::nullopt;
  return Term::Call(instance->function, std::move(passed));
}

std::optional<Term> Mutator::Borrow(const Site& site) {
  const TypedTerm other = Annotate(stock_.DrawSolution(random_).code, type_);
  std::vector<Type> scope;
  std::vector<Site> sites;
  FindSites(other, scope, sites);
  std::erase_if(sites, [&](const Site& one) {
    return one.node->type != site.node->type || one.node->children.empty() ||
           Contains(one.node->term, Term::Kind::kRecurse);
  });
  if (sites.empty()) return std::nullopt;
  const Site& lender = sites[random_.Below(sites.size())];
  std::vector<Term> arguments;
  for (const Type type : lender.scope) {
    const bool takes_old = type == site.node->type && random_.Below(2) == 0;
    const std::optional<Term> argument = takes_old ? site.node->term : DrawLeaf(type, site.scope);
    if (!argument && Uses(lender.node->term, lender.scope.size() - 1 - arguments.size()))
      return std::nullopt;
    arguments.push_back(argument.value_or(Term::Hole()));
  }
  return Substitute(lender.node->term, arguments);
}

std::optional<Term> Mutator::Replacement(const Site& site) {
  const TypedTerm& node = *site.node;
  std::vector<const TypedTerm*> children;
  children.reserve(node.children.size());
  for (const TypedTerm& child : node.children) children.push_back(&child);
  switch (random_.Below(8)) {
    case 0:
      return DrawLeaf(node.type, site.scope);
    case 1:
      std::erase_if(children, [&](const TypedTerm* child) { return child->type != node.type; });
      if (children.empty()) return std::nullopt;
      return children[random_.Below(children.size())]->term;
    case 2:
      return Borrow(site);
    case 3:
    case 4:
      return DrawCall(site, children);
    default:
      return DrawCall(site, {&node});
  }
}

Term Mutator::Mutate(const Term& program) {
  const TypedTerm typed = Annotate(program, type_);
  std::vector<Type> scope;
  std::vector<Site> sites;
  FindSites(typed, scope, sites);
  for (int tries = 0; tries < kTriesToMutate && !sites.empty(); ++tries) {
    const Site& site = sites[random_.Below(sites.size())];
    const std::optional<Term> replacement = Replacement(site);
    if (replacement && *replacement != site.node->term)
      return Replaced(typed, site.node, *replacement);
  }
  return program;
}

}  // namespace levin::search
