#include "bank/problem_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "bank/file_names.h"
#include "config/document/data.h"
#include "config/document/fields.h"
#include "config/document/types.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"

namespace levin {
namespace {

// With this many different examples for other inputs, a contradiction is taken for noise.
constexpr size_t kExamplesToOutvoteNoise = 5;

// Well below the limit on any type, since a function may mention the problem's types several times.
constexpr size_t kMaxTaskTypeLength = 10'000;

// An example whose type is not yet known.
struct Row {
  int line;
  std::span<const Node> inputs;
  // Null for an unlabelled input.
  const Node* output;
};

Row ReadRow(const Node& node, bool labelled) {
  const std::string_view what = labelled ? "an example" : "an unlabelled input";
  const Fields fields(node, what, {"input", "inputs", "output"});
  const Node* one = fields.Find("input");
  const Node* many = fields.Find("inputs");
  if ((one == nullptr) == (many == nullptr)) {
    throw LineError(node.line, fmt::format("{} needs either `input` or `inputs`", what));
  }
  if (!labelled && fields.Find("output") != nullptr)
    throw LineError(node.line, "this has an `output`, so list it under `examples`");
  const Node* output = labelled ? &fields.Required("output") : nullptr;
  if (one != nullptr) return {node.line, {one, 1}, output};
  if (!many->is_sequence() || many->items.empty()) {
    throw LineError(many->line,
                    "`inputs` lists one or more arguments; write `input` for the only argument");
  }
  if (many->items.size() > kMaxInputs) {
    throw LineError(many->line, fmt::format("there are more than the limit of {} `inputs`; write "
                                            "`input` if they are one list",
                                            kMaxInputs));
  }
  return {node.line, many->items, output};
}

std::vector<Row> ReadRows(const Fields& fields, std::string_view key) {
  const std::span<const Node> nodes = fields.Items(key);
  const bool labelled = key != "unlabelled";
  if (labelled && nodes.size() > kMaxExamples) {
    throw LineError(nodes[kMaxExamples].line,
                    fmt::format("there are more than the limit of {} {}", kMaxExamples, key));
  }
  std::vector<Row> rows;
  rows.reserve(nodes.size());
  for (const Node& node : nodes) rows.push_back(ReadRow(node, labelled));
  return rows;
}

// `source` says what set the number of inputs.
void CheckArity(std::span<const Row> rows, size_t arity, std::string_view source) {
  for (const Row& row : rows) {
    if (row.inputs.size() == arity) continue;
    throw LineError(
        row.line, fmt::format("this has {} input{}, but {} has {}; `inputs` lists the "
                              "arguments, and `input` is the only one",
                              row.inputs.size(), row.inputs.size() == 1 ? "" : "s", source, arity));
  }
}

Type ReadDeclaredType(const Node& node, const Scope& scope) {
  const Type type = TypeOf(node, scope);
  if (!type.is_function() || !std::ranges::all_of(type.arguments(), &Type::is_data)) {
    throw LineError(node.line,
                    R"(`type` must lead from data to data, as in "int -> [int] -> int")");
  }
  return type;
}

Type UnknownFunction(size_t arity) {
  std::vector<Type> parameters;
  parameters.reserve(arity);
  for (uint32_t i = 0; i < arity; ++i) parameters.push_back(Type::Variable(i));
  return Type::Function(std::move(parameters), Type::Variable(static_cast<uint32_t>(arity)));
}

// Each input's, and then the output's. Requires rows with as many inputs.
std::vector<Column> ColumnsOfRows(std::span<const Row> rows) {
  std::vector<Column> columns(rows[0].inputs.size() + 1);
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.inputs.size(); ++i) columns[i].push_back(&row.inputs[i]);
    columns.back().push_back(row.output);
  }
  return columns;
}

// The type of the examples, given that or the type of the program whose results are observed.
Type AsObserved(Type type, const Function& observer, int line) {
  const Type shown = observer.type().result();
  const Type hidden = observer.type().parameters()[0];
  std::optional<Type> call =
      Unify(observer.type(), Type::Function({Type::Variable(kMaxInputs + 1)}, type.result()));
  if (!call)
    call = Unify(observer.type(), Type::Function({type.result()}, Type::Variable(kMaxInputs + 1)));
  if (!call) {
    throw LineError(
        line,
        fmt::format("under `observe`, a program gives {} and an example shows {}, but this has {}",
                    ToString(hidden), ToString(shown), ToString(type.result())));
  }
  return Type::Function({type.parameters().begin(), type.parameters().end()}, call->result());
}

// An input that could be a state is taken for one, since a first state often has empty lists.
Type WithStates(Type type, const Function& observer) {
  const Type state = observer.type().parameters()[0];
  std::vector<Type> parameters(type.parameters().begin(), type.parameters().end());
  for (Type& parameter : parameters) {
    if (state.variable_count() == 0 && !parameter.is_variable() && Unify(parameter, state))
      parameter = state;
  }
  return Type::Function(std::move(parameters), type.result());
}

// Has variables wherever the examples hold only empty lists.
Type FindTaskType(const Node* declared, std::span<const Row> rows, const Scope& scope) {
  const FunctionPtr& observer = scope.observer();
  Type type = declared != nullptr ? ReadDeclaredType(*declared, scope)
                                  : UnknownFunction(rows[0].inputs.size());
  CheckArity(rows, type.parameters().size(), declared != nullptr ? "`type`" : "the first example");
  if (observer != nullptr &&
      (declared != nullptr || observer->type().result().variable_count() == 0))
    type = AsObserved(type, *observer, declared != nullptr ? declared->line : rows[0].line);
  if (type.variable_count() != 0) type = Instantiate(type, ColumnsOfRows(rows));
  return observer == nullptr ? type : WithStates(type, *observer);
}

// Requires rows of that type.
std::string NoteOnType(std::span<const Row> rows, Type type) {
  const std::vector<Column> columns = ColumnsOfRows(rows);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (std::string why = ExplainText(columns[i], type.arguments()[i]); !why.empty()) return why;
  }
  return "";
}

std::vector<Example> ReadExamples(std::span<const Row> rows, Type type, std::string_view noun) {
  std::vector<Example> examples;
  examples.reserve(rows.size());
  try {
    for (const Row& row : rows) {
      Example example;
      example.inputs.reserve(row.inputs.size());
      for (size_t i = 0; i < row.inputs.size(); ++i) {
        example.inputs.push_back(ReadDatum(row.inputs[i], type.parameters()[i]));
      }
      if (row.output != nullptr) example.output = ReadDatum(*row.output, type.result());
      examples.push_back(std::move(example));
    }
  } catch (const LineError& error) {
    throw LineError(error.line(),
                    fmt::format("{} {}: {}", noun, examples.size() + 1, error.what()));
  }
  return examples;
}

Unlabelled ReadUnlabelled(std::span<const Row> rows, Type type) {
  CheckArity(rows, type.parameters().size(), "each example");
  std::vector<std::vector<Datum>> inputs;
  inputs.reserve(rows.size());
  for (Example& example : ReadExamples(rows, type, "unlabelled input"))
    inputs.push_back(std::move(example.inputs));
  return MakeUnlabelled(std::move(inputs), type);
}

void CheckForContradictions(std::span<const Example> examples, std::span<const Row> rows) {
  // For each input, the first few examples that give it different outputs.
  std::vector<std::vector<size_t>> groups;
  size_t different = 0;
  for (size_t i = 0; i < examples.size(); ++i) {
    auto group = std::ranges::find_if(groups, [&](const std::vector<size_t>& others) {
      return examples[others[0]].inputs == examples[i].inputs;
    });
    if (group == groups.end()) {
      if (groups.size() == kExamplesToOutvoteNoise) return;
      group = groups.emplace(group);
    }
    const auto agrees = [&](size_t other) { return examples[other].output == examples[i].output; };
    if (group->size() == kExamplesToOutvoteNoise || std::ranges::any_of(*group, agrees)) continue;
    group->push_back(i);
    ++different;
  }
  for (const std::vector<size_t>& group : groups) {
    if (group.size() == 1 || different - group.size() >= kExamplesToOutvoteNoise) continue;
    throw LineError(rows[group[1]].line,
                    fmt::format("example {} contradicts example {}: it gives another output for "
                                "the same input",
                                group[1] + 1, group[0] + 1));
  }
}

bool HasLoneChar(Type type) {
  return type == Type::Char() ||
         (type != Type::Str() && std::ranges::any_of(type.arguments(), HasLoneChar));
}

std::vector<Term> ReadTaskConstants(std::span<const Node> nodes, Type task_type) {
  std::vector<Term> constants;
  for (const Term& term : ReadConstants(nodes)) {
    constants.push_back(term);
    // A file writes a char as it does a str, so offer both where the task has chars.
    if (term.kind() == Term::Kind::kLiteral && term.literal_type() == Type::Str() &&
        term.literal().value().size() == 1 && HasLoneChar(task_type)) {
      constants.push_back(Term::Literal(Datum(term.literal().value()[0]), Type::Char()));
    }
  }
  return constants;
}

// The sketch may settle variables in the task's type.
void AddSketch(const Node& node, const Scope& scope, Task& task) {
  const std::string& text = TextOf(node, "sketch");
  try {
    const bool is_observed = scope.observer() != nullptr;
    Term sketch =
        Parse(text, scope,
              {.allow_holes = true, .type = is_observed ? std::nullopt : std::optional(task.type)});
    if (sketch.kind() != Term::Kind::kLambda) {
      throw InputError("it must be a lambda, such as (lambda (xs) (map ? xs))");
    }
    if (is_observed)
      sketch = Term::Lambda(sketch.arity(), Term::Call(scope.observer(), {sketch.body()}));
    const Type type = InferType(sketch, task.type);
    if (std::ranges::all_of(type.arguments(), &Type::is_data)) task.type = type;
    InferType(sketch, Ground(task.type));
    task.sketch = sketch;
  } catch (const InputError& error) {
    throw LineError(node.line, fmt::format("in `sketch`: {}", error.what()));
  }
}

// Makes each program end by calling the observer.
void AddObserver(const FunctionPtr& observer, Task& task) {
  task.observed = true;
  if (task.sketch) return;
  task.sketch = Term::Lambda(task.type.parameters().size(), Term::Call(observer, {Term::Hole()}));
  if (!TryInferType(*task.sketch, Ground(task.type))) {
    throw InputError(fmt::format("under `observe`, an example shows {}, but these show {}",
                                 ToString(observer->type().result()),
                                 ToString(task.type.result())));
  }
}

int PriorityOf(const Node& node) {
  int priority = 0;
  if (!absl::SimpleAtoi(node.text, &priority) || priority < -kMaxPriority ||
      priority > kMaxPriority) {
    throw LineError(node.line,
                    fmt::format("`priority` must be a whole number from -{0} to {0}, not {1}",
                                kMaxPriority, Describe(node)));
  }
  return priority;
}

void FillProblem(const Node& document, const Scope& bank_scope, Problem& problem) {
  if (document.is_null())
    throw LineError(document.line, "there are no examples: the file is empty");
  const Fields fields(document, "a problem",
                      {"name", "description", "type", "types", "constants", "sketch", "examples",
                       "unlabelled", "tests", "noise", "priority"});
  if (const Node* name = fields.Optional("name");
      name != nullptr && !TextOf(*name, "name").empty()) {
    problem.name = name->text;
  }
  if (const Node* description = fields.Optional("description")) {
    problem.description = TextOf(*description, "description");
  }
  if (const Node* priority = fields.Optional("priority")) problem.priority = PriorityOf(*priority);
  const std::vector<Row> rows = ReadRows(fields, "examples");
  if (rows.empty()) {
    const Node* examples = fields.Find("examples");
    throw LineError((examples != nullptr ? *examples : document).line,
                    "there are no examples; list some under `examples`");
  }
  Task task;
  std::optional<Scope> own_scope;
  if (const Node* types = fields.Optional("types"))
    DeclareTypes(*types, own_scope.emplace(bank_scope));
  const Scope& scope = own_scope ? *own_scope : bank_scope;
  task.type = FindTaskType(fields.Optional("type"), rows, scope);
  if (const Node* sketch = fields.Optional("sketch")) AddSketch(*sketch, scope, task);
  if (scope.observer() != nullptr) AddObserver(scope.observer(), task);
  // An inferred type must keep to the limits of a written one, since it is stored as text.
  const std::string written = ToFullString(Ground(task.type));
  if (written.size() > kMaxTaskTypeLength)
    throw InputError(
        fmt::format("a problem's type may have at most {} characters", kMaxTaskTypeLength));
  task.type = ParseType(written);
  task.examples = ReadExamples(rows, task.type, "example");
  CheckForContradictions(task.examples, rows);
  if (fields.Optional("type") == nullptr) problem.type_note = NoteOnType(rows, task.type);
  task.constants = ReadTaskConstants(fields.Items("constants"), task.type);
  task.unlabelled = ReadUnlabelled(ReadRows(fields, "unlabelled"), task.type);
  if (const Node* noise = fields.Optional("noise")) task.noise = NoiseOf(*noise);

  const std::vector<Row> tests = ReadRows(fields, "tests");
  CheckArity(tests, task.type.parameters().size(), "each example");
  problem.tests = ReadExamples(tests, task.type, "test");
  problem.task = std::move(task);
}

Problem NamedProblem(std::string_view file) {
  Problem problem;
  problem.file = EscapeInvalidUtf8(file);
  problem.id = WithoutExtension(problem.file);
  problem.name = BaseName(problem.id);
  return problem;
}

}  // namespace

Problem ReadProblem(const Node& document, std::string_view file, const Scope& scope) {
  Problem problem = NamedProblem(file);
  try {
    AtLine(document.line, [&] { FillProblem(document, scope, problem); });
  } catch (const LineError& error) {
    problem.error = error.In(file);
  }
  return problem;
}

Problem InvalidProblem(std::string_view file, const LineError& error) {
  Problem problem = NamedProblem(file);
  problem.error = error.In(file);
  return problem;
}

Problem ClashingProblem(std::string_view file, std::string_view other) {
  Problem problem = InvalidProblem(file, {1, fmt::format("{} has the same id; rename one", other)});
  problem.revision = RevisionOf(problem.error);
  return problem;
}

std::string RevisionOf(std::string_view bytes) { return fmt::format("{:016x}", HashBytes(bytes)); }

}  // namespace levin
