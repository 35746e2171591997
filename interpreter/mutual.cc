#include "interpreter/mutual.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace levin {
namespace {

// Writes one member's code with the members before it as its first parameters.
class MemberOpener {
 public:
  // `opened` has the members after `own`.
  MemberOpener(std::span<const GroupMember> members, std::span<const FunctionPtr> opened,
               uint32_t own)
      : members_(members), opened_(opened), own_(own) {}

  Term Run() const {
    const Term& code = members_[own_].code;
    return Term::Lambda(own_ + code.arity(), Rebuild(code.body(), code.arity()));
  }

 private:
  // `depth` is the number of variables bound since the new parameters.
  Term Rebuild(const Term& term, uint32_t depth) const {
    if (term.kind() == Term::Kind::kLambda) depth += term.arity();
    std::vector<Term> children;
    for (const Term& child : term.children()) children.push_back(Rebuild(child, depth));
    if (term.kind() == Term::Kind::kRecurse) return CallOf(own_, std::move(children), depth);
    for (uint32_t i = 0; term.kind() == Term::Kind::kCall && i < members_.size(); ++i) {
      if (term.function() == members_[i].stand_in) return CallOf(i, std::move(children), depth);
    }
    return term.WithChildren(std::move(children));
  }

  Term CallOf(uint32_t member, std::vector<Term> arguments, uint32_t depth) const {
    if (member < own_) return Term::Apply(ValueOf(member, depth), std::move(arguments));
    std::vector<Term> all;
    all.reserve(member + arguments.size());
    for (uint32_t earlier = 0; earlier < member; ++earlier) all.push_back(ValueOf(earlier, depth));
    std::ranges::move(arguments, std::back_inserter(all));
    return member == own_ ? Term::Recurse(std::move(all))
                          : Term::Call(opened_[member], std::move(all));
  }

  Term ValueOf(uint32_t member, uint32_t depth) const {
    if (member < own_) return Term::Variable(depth + own_ - 1 - member);
    const uint32_t arity = members_[member].code.arity();
    return Term::Lambda(arity, CallOf(member, Term::Parameters(arity), depth + arity));
  }

  std::span<const GroupMember> members_;
  std::span<const FunctionPtr> opened_;
  uint32_t own_;
};

}  // namespace

TiedGroup TieGroup(std::span<const GroupMember> members) {
  TiedGroup group;
  std::vector<FunctionPtr> opened(members.size());
  for (uint32_t i = members.size() - 1; i > 0; --i) {
    opened[i] = Function::Define(MemberOpener(members, opened, i).Run());
    group.helpers.push_back(opened[i]);
  }
  group.functions.push_back(
      Function::Define(MemberOpener(members, opened, 0).Run(), members[0].stand_in->type()));
  for (uint32_t i = 1; i < members.size(); ++i) {
    std::vector<Term> arguments;
    std::ranges::transform(group.functions, std::back_inserter(arguments), Term::Reference);
    const uint32_t arity = members[i].code.arity();
    std::ranges::move(Term::Parameters(arity), std::back_inserter(arguments));
    group.functions.push_back(
        Function::Define(Term::Lambda(arity, Term::Call(opened[i], std::move(arguments))),
                         members[i].stand_in->type()));
  }
  return group;
}

}  // namespace levin
