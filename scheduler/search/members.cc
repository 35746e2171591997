#include "scheduler/search/members.h"

#include "interpreter/parser.h"

namespace levin::search {

bool CanBeFolded(Type type) {
  if (type.fields().size() > kMaxParameters) return false;
  for (size_t variant = 0; type.is_named() && variant < type.variant_count(); ++variant) {
    for (const Type field : type.fields(variant)) {
      if (Holds(field, [&](Type part) { return part == type; })) return true;
    }
  }
  return false;
}

bool ComesWithTypes(const Function& function) {
  const Function::Kind kind = function.kind();
  return kind == Function::Kind::kTuple || kind == Function::Kind::kGet ||
         !function.subject().is_variable();
}

std::vector<Member> MembersFor(Type subject, Function::Kind family) {
  using enum Function::Kind;
  const bool is_tuple = subject.kind() == Type::Kind::kTuple;
  std::vector<Member> members;
  if (family == kGet && (is_tuple || subject.is_record())) {
    for (const Type field : subject.fields())
      members.push_back(
          {Function::Field(subject, members.size()), Type::Function({subject}, field)});
  }
  if ((family == kTuple && is_tuple) || (family == kRecord && subject.is_record()) ||
      (family == kMake && subject.is_union())) {
    for (uint32_t variant = 0; variant < subject.variant_count(); ++variant) {
      const std::span<const Type> fields = subject.fields(variant);
      members.push_back({Function::Constructor(subject, variant),
                         Type::Function({fields.begin(), fields.end()}, subject)});
    }
  }
  if ((family == kCase && subject.is_union()) || (family == kFold && CanBeFolded(subject))) {
    const FunctionPtr analysis = Function::Member(family, 0, subject);
    members.push_back({analysis, analysis->type()});
  }
  if (family == kItems || family == kDepths) {
    if (const FunctionPtr listing = Function::Member(family, 0, subject))
      members.push_back({listing, listing->type()});
  }
  return members;
}

}  // namespace levin::search
