#include "config/definitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "config/document/data.h"
#include "config/document/fields.h"
#include "config/document/types.h"
#include "config/io/text.h"
#include "config/primitives.h"
#include "interpreter/errors.h"
#include "interpreter/mutual.h"
#include "interpreter/parser.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

constexpr size_t kLargestGroup = 6;

FunctionPtr DefineData(const Node& value, std::optional<Type> declared) {
  if (declared && (!declared->is_data() || declared->variable_count() > 0)) {
    throw InputError("the type of a `value` cannot have functions or variables");
  }
  const Type type = declared ? *declared : InferDataType({&value});
  const Type ground = Ground(type);
  return Function::Define(Term::Quote(ReadDatum(value, ground).value(), ground), type);
}

// A definition whose function is yet to be made.
struct Declaration {
  Definition definition;
  std::optional<Type> type;
  // The node of its `code` or its `value`.
  const Node* body;
  bool is_code;
  // What its name means until then, if it may be called before it is defined.
  FunctionPtr stand_in = nullptr;
  std::optional<Term> code = std::nullopt;
};

Declaration ReadDeclaration(const Node& node, const Scope& scope) {
  const Fields fields(node, "a definition", {"name", "code", "value", "type", "cost", "hidden"});
  const Node& name = fields.Required("name");
  Definition definition{TextOf(name, "name"), nullptr, kDefaultBits, false};
  if (!IsValidName(name.text)) {
    throw LineError(name.line, fmt::format("{} cannot be a name in a program; try `{}`",
                                           Describe(name), ToValidName(name.text)));
  }
  if (const Node* cost = fields.Optional("cost")) definition.bits = PriceOf(*cost, "cost");
  if (const Node* hidden = fields.Optional("hidden")) definition.hidden = BoolOf(*hidden, "hidden");
  std::optional<Type> type;
  if (const Node* declared = fields.Optional("type")) type = TypeOf(*declared, scope);

  const Node* code = fields.Optional("code");
  const Node* value = fields.Find("value");
  if ((code == nullptr) == (value == nullptr)) {
    throw LineError(node.line, fmt::format("`{}` needs either `code` or `value`", name.text));
  }
  return {std::move(definition), type, code != nullptr ? code : value, code != nullptr};
}

template <typename Action>
void InDefinition(const Declaration& declaration, const Action& action) {
  try {
    AtLine(declaration.body->line, action);
  } catch (const LineError& error) {
    throw LineError(error.line(),
                    fmt::format("in `{}`: {}", declaration.definition.name, error.what()));
  }
}

// A function with the parameters and any declared type of `declaration`, and like no other. Null
// if that is no function; any fault is reported when its code is read.
FunctionPtr MakeStandIn(const Declaration& declaration, size_t number, const Scope& scope) try {
  if (!declaration.is_code) return nullptr;
  const std::string& text = declaration.body->text;
  const Term code = Parse(fmt::format("{0}) (builtin.if (builtin.= {1} {1}) (builtin.fail) "
                                      "(builtin.fail)))",
                                      text.substr(0, text.find(')')), number),
                          scope);
  return code.kind() == Term::Kind::kLambda ? Function::Define(code, declaration.type) : nullptr;
} catch (const InputError&) {
  return nullptr;
}

class DefinitionReader {
 public:
  explicit DefinitionReader(Scope& scope) : scope_(scope) {}

  std::vector<Definition> Run(std::span<const Node> nodes) && {
    for (const Node& node : nodes) Declare(node);
    for (size_t i = 0; i < declarations_.size(); ++i) {
      InDefinition(declarations_[i], [&] { Read(i); });
    }
    while (!waiting_.empty()) {
      // Narrows them down to one definition, or some that all reach each other and no others.
      std::set<size_t> group = Reach(*waiting_.begin());
      for (auto i = group.rbegin(); i != group.rend();) {
        std::set<size_t> inner = Reach(*i++);
        if (inner.size() == group.size()) continue;
        group = std::move(inner);
        i = group.rbegin();
      }
      InDefinition(declarations_[*group.begin()], [&] { Tie(group); });
    }
    return std::move(definitions_);
  }

 private:
  void Declare(const Node& node) {
    Declaration& declaration = declarations_.emplace_back(ReadDeclaration(node, scope_));
    const std::string& name = declaration.definition.name;
    if (!names_.insert(name).second)
      throw LineError(node.line, fmt::format("`{}` is defined twice", name));
    // Until it is defined, the name of a built-in means the built-in.
    if (scope_.Find(name) == nullptr) AddStandIn(declarations_.size() - 1);
  }

  void AddStandIn(size_t number) {
    Declaration& declaration = declarations_[number];
    declaration.stand_in = MakeStandIn(declaration, number, scope_);
    if (declaration.stand_in == nullptr) return;
    scope_.Bind(declaration.definition.name, declaration.stand_in);
    numbers_[declaration.stand_in->id()] = number;
  }

  void Read(size_t number) {
    Declaration& declaration = declarations_[number];
    if (!declaration.is_code) {
      Finish(number, DefineData(*declaration.body, declaration.type));
      return;
    }
    declaration.code = Parse(TextOf(*declaration.body, "code"), scope_,
                             {.self = declaration.definition.name, .type = declaration.type});
    if (Awaited(number).empty()) {
      Finish(number, Function::Define(*declaration.code, declaration.type));
      return;
    }
    if (declaration.stand_in == nullptr) AddStandIn(number);
    if (declaration.stand_in == nullptr)
      throw InputError("only a lambda may call a definition that comes after it");
    waiting_.insert(number);
  }

  // The definitions that this one calls and that are not made yet.
  std::vector<size_t> Awaited(size_t number) const {
    std::vector<size_t> awaited;
    for (const FunctionPtr& callee : Callees(*declarations_[number].code)) {
      const auto found = numbers_.find(callee->id());
      if (found != numbers_.end() && declarations_[found->second].definition.function == nullptr)
        awaited.push_back(found->second);
    }
    return awaited;
  }

  std::set<size_t> Reach(size_t number) const {
    std::set<size_t> reached;
    for (std::vector<size_t> open = {number}; !open.empty();) {
      const size_t next = open.back();
      open.pop_back();
      if (reached.insert(next).second) std::ranges::copy(Awaited(next), std::back_inserter(open));
    }
    return reached;
  }

  // `code` with calls of the definitions that have been made, in place of their stand-ins.
  Term WithoutStandIns(const Term& code) const {
    return Transform(code, [&](const Term& node) {
      if (node.kind() != Term::Kind::kCall || !numbers_.contains(node.function()->id()))
        return node;
      const FunctionPtr& made =
          declarations_[numbers_.at(node.function()->id())].definition.function;
      return made == nullptr ? node
                             : Term::Call(made, {node.children().begin(), node.children().end()});
    });
  }

  void Tie(const std::set<size_t>& group) {
    if (group.size() > kLargestGroup)
      throw InputError(fmt::format("at most {} definitions may call each other", kLargestGroup));
    std::vector<GroupMember> members;
    members.reserve(group.size());
    for (const size_t number : group)
      members.push_back(
          {WithoutStandIns(*declarations_[number].code), declarations_[number].stand_in});
    const TiedGroup tied = TieGroup(members);
    auto last = group.rbegin();
    for (const FunctionPtr& helper : tied.helpers) {
      std::string name = declarations_[*last++].definition.name + "-open";
      while (scope_.Find(name) != nullptr) name += "-open";
      scope_.Bind(name, helper);
      definitions_.push_back({name, helper, kDefaultBits, true});
    }
    auto number = group.begin();
    for (const FunctionPtr& function : tied.functions) Finish(*number++, function);
  }

  void Finish(size_t number, FunctionPtr function) {
    Definition& definition = declarations_[number].definition;
    definition.function = std::move(function);
    scope_.Bind(definition.name, definition.function);
    definitions_.push_back(definition);
    waiting_.erase(number);
  }

  Scope& scope_;
  std::vector<Declaration> declarations_;
  absl::flat_hash_set<std::string> names_;
  // By the id of the stand-in.
  absl::flat_hash_map<uint64_t, size_t> numbers_;
  // Those that have been read, but call one that has not been made.
  std::set<size_t> waiting_;
  std::vector<Definition> definitions_;
};

}  // namespace

std::vector<Definition> ReadDefinitions(std::span<const Node> nodes, Scope& scope) {
  return DefinitionReader(scope).Run(nodes);
}

}  // namespace levin
