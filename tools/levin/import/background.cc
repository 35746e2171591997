#include "tools/levin/import/background.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "config/io/json_text.h"
#include "interpreter/scope.h"

namespace levin {
namespace {

// (closure step x) is all that one or more steps reach from x. It ends on cycles too.
constexpr const char* kReachCode =
    "(lambda (step seen open) (if (null? open) seen (if (member? (car open) seen) "
    "(reach step seen (cdr open)) "
    "(reach step (cons (car open) seen) (append (step (car open)) (cdr open))))))";
constexpr const char* kClosureCode = "(lambda (step x) (reach step nil (step x)))";

// The arguments of one predicate's facts.
using Relation = std::vector<const boost::json::array*>;

std::string_view ScalarTypeName(const boost::json::value& scalar) {
  if (scalar.is_string()) return "str";
  if (scalar.is_double()) return "decimal";
  return scalar.is_bool() ? "bool" : "int";
}

// A function from all the arguments but one to the values that this one has.
std::string LookupCode(std::string_view table, size_t arity, size_t wanted) {
  std::vector<std::string> parameters;
  std::string test;
  for (size_t i = 0; i < arity; ++i) {
    if (i == wanted) continue;
    parameters.push_back(fmt::format("x{}", i));
    const std::string match = fmt::format("(= (get {0} fact) x{0})", i);
    test = test.empty() ? match : fmt::format("(and {} {})", test, match);
  }
  return fmt::format(
      "(lambda ({}) (map (lambda (fact) (get {} fact)) (filter (lambda (fact) {}) {})))",
      fmt::join(parameters, " "), wanted, test, table);
}

class BackgroundWriter {
 public:
  BackgroundWriter() {
    definitions_.push_back({{"name", "reach"}, {"hidden", true}, {"code", kReachCode}});
    definitions_.push_back({{"name", "closure"}, {"code", kClosureCode}});
  }

  void Define(const std::string& predicate, const Relation& relation) {
    const size_t arity = relation.front()->size();
    std::vector<std::string_view> columns;
    for (const auto& argument : *relation.front()) columns.push_back(ScalarTypeName(argument));
    key_types_.insert(columns.begin(), columns.end());
    boost::json::array rows;
    for (const boost::json::array* row : relation) {
      rows.push_back(arity == 1 ? row->front() : boost::json::value(*row));
    }
    const std::string table = NewName(predicate + "-facts");
    const std::string row_type = fmt::to_string(fmt::join(columns, ", "));
    definitions_.push_back({{"name", table},
                            {"hidden", true},
                            {"type", arity == 1 ? '[' + row_type + ']' : "[(" + row_type + ")]"},
                            {"value", std::move(rows)}});
    if (arity == 1) {
      AddCode(predicate + '?', fmt::format("(lambda (x) (member? x {}))", table));
      return;
    }
    AddCode(predicate, LookupCode(table, arity, arity - 1));
    AddCode(predicate + "-inverse", LookupCode(table, arity, 0));
    AddAttributes(relation);
  }

  boost::json::object Finish(Language language) {
    boost::json::object settings;
    if (language != Language::kCore) {
      boost::json::array& names = settings["primitives"].emplace_array();
      names = {"and", "or", "any", "filter", "append", "concat-map"};
      AddComparison("member?", "{0} -> [{0}] -> bool");
      if (language == Language::kWithNegation) {
        names.insert(names.end(), {"not", "null?"});
        AddComparison("=", "{0} -> {0} -> bool");
      }
    }
    if (!constants_.empty()) settings["constants"] = std::move(constants_);
    settings["define"] = std::move(definitions_);
    return settings;
  }

 private:
  // It hides no built-in, since the definitions call those.
  std::string NewName(const std::string& wanted) {
    const std::string valid = ToValidName(wanted);
    std::string name = valid;
    for (int number = 2; builtins_.Find(name) != nullptr || !names_.insert(name).second; ++number) {
      name = fmt::format("{}-{}", valid, number);
    }
    return name;
  }

  void AddCode(const std::string& name, const std::string& code) {
    definitions_.push_back({{"name", NewName(name)}, {"code", code}});
  }

  // Narrows a built-in to whole keys, or it would compare their letters too. This hides it, so it
  // must follow the definitions that call it.
  void AddComparison(const std::string& builtin, std::string_view type_format) {
    for (const std::string_view type : key_types_) {
      const bool is_first = type == *key_types_.begin();
      definitions_.push_back(
          {{"name", is_first ? builtin : NewName(fmt::format("{}-{}", type, builtin))},
           {"type", fmt::format(fmt::runtime(type_format), type)},
           {"code", fmt::format("(lambda (a b) (builtin.{} a b))", builtin)}});
    }
  }

  // A last argument with a few values that recur is an attribute, such as a colour, which a rule
  // may well name.
  void AddAttributes(const Relation& relation) {
    constexpr size_t kMostValues = 8;
    constexpr size_t kMostConstants = 64;
    std::map<std::string, const boost::json::value*> values;
    for (const boost::json::array* row : relation) values[JsonText(row->back())] = &row->back();
    if (values.size() > std::min(kMostValues, relation.size() / 2)) return;
    for (const auto& [text, value] : values) {
      if (constants_.size() < kMostConstants && std::ranges::count(constants_, *value) == 0) {
        constants_.push_back(*value);
      }
    }
  }

  Scope builtins_;
  std::set<std::string> names_ = {"reach", "closure"};
  std::set<std::string_view, std::greater<>> key_types_;
  boost::json::array definitions_;
  boost::json::array constants_;
};

}  // namespace

boost::json::object BackgroundSettings(std::span<const PrologFact> facts, Language language) {
  // By name and arity.
  std::map<std::pair<std::string, size_t>, Relation> relations;
  for (const PrologFact& fact : facts) {
    relations[{fact.predicate, fact.arguments.size()}].push_back(&fact.arguments);
  }
  BackgroundWriter writer;
  for (const auto& [key, relation] : relations) writer.Define(key.first, relation);
  return writer.Finish(language);
}

}  // namespace levin
