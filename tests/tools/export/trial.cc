#include "tests/tools/export/trial.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "config/document/json.h"
#include "interpreter/evaluator.h"
#include "interpreter/parser.h"
#include "tests/tools/harness/process.h"
#include "tools/levin/export/prolog/writer.h"
#include "tools/levin/export/python/writer.h"

namespace levin::test {
namespace {

boost::json::value DescribeParts(Type type);

// A type as agreement.py reads it: its name, or [kind, parts].
boost::json::value Describe(Type type) {
  const bool has_name = type.is_scalar() || type == Type::Str() || type.is_named();
  return has_name ? boost::json::value(ToString(type)) : DescribeParts(type);
}

boost::json::value DescribeParts(Type type) {
  const auto all = [](std::span<const Type> types) {
    boost::json::array described;
    for (const Type part : types) described.push_back(Describe(part));
    return described;
  };
  if (type.is_list() || type.is_optional())
    return boost::json::array{type.is_list() ? "list" : "optional", Describe(type.element())};
  if (type.kind() == Type::Kind::kTuple) return boost::json::array{"tuple", all(type.fields())};
  boost::json::object parts;
  for (const std::string& label : type.labels()) {
    const size_t i = parts.size();
    parts[label] = type.is_union() ? all(type.fields(i)) : Describe(type.fields()[i]);
  }
  return boost::json::array{type.is_union() ? "union" : "record", parts};
}

}  // namespace

FunctionPtr Trial::Define(const std::string& name, std::string_view code) {
  FunctionPtr function = Function::Define(Parse(code, scope_, {.self = name}));
  scope_.Bind(name, function);
  return function;
}

void Trial::Add(const std::string& id, const Term& program, Type type) {
  solutions_.push_back({id, Function::Define(program, type), type});
}

bool Trial::Call(std::span<const Datum> arguments) {
  const auto& [id, function, type, problem] = solutions_.back();
  Evaluator evaluator(function->code(), 1'000'000);
  const Value result = evaluator.Run(arguments);
  if (result.gave_up() || (result.failed() && result.failure() == Failure::kOverflow)) return false;

  boost::json::object named;
  for (const Type part : Components(type)) {
    if (part.is_named()) named[part.name()] = DescribeParts(part);
  }
  boost::json::array parameters;
  for (const Type parameter : type.parameters()) parameters.push_back(Describe(parameter));
  boost::json::array values;
  for (const Datum& argument : arguments) {
    values.emplace_back(ToJsonText(argument.value(), type.parameters()[values.size()]));
  }
  boost::json::object line{{"id", id},
                           {"parameters", parameters},
                           {"result", Describe(type.result())},
                           {"named", named},
                           {"args", values}};
  if (!result.failed()) line["value"] = ToJsonText(result, type.result());
  cases_ += serialize(line) + "\n";
  return true;
}

void Trial::Add(std::string_view type, std::string_view program,
                std::initializer_list<std::string_view> calls) {
  Add(std::string(program), Parse(program, scope_, {.type = ParseType(type)}), ParseType(type));
  for (const std::string_view call : calls) {
    const boost::json::array arguments = boost::json::parse(call).as_array();
    EXPECT_TRUE(Call(ReadArguments(arguments, ParseType(type)).values)) << program << call;
  }
}

exports::Module Trial::Module() const {
  exports::Module module(scope_);
  for (const exports::Solution& solution : solutions_) {
    module.Add(solution.function, "program");
    module.AddSolution(solution);
  }
  return module;
}

testing::AssertionResult Trial::ExportsAgree() const {
  const exports::Module module = Module();
  TempBank files;
  const Exit check = Process({"python3", SourcePath("tests/tools/export/agreement.py"),
                              files.Write("learnt.py", WritePython(module)),
                              files.Write("learnt.pl", WriteProlog(module))},
                             cases_)
                         .Wait();
  if (check.status == 0 && !cases_.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << check.out << check.err;
}

}  // namespace levin::test
