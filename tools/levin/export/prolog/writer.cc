#include "tools/levin/export/prolog/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "interpreter/escape.h"
#include "tools/levin/export/prolog/clauses.h"
#include "tools/levin/export/prolog/helpers.pl.h"
#include "tools/levin/export/prolog/idioms.h"
#include "tools/levin/export/prolog/unicode.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports {
namespace prolog {
namespace {

constexpr std::string_view kHeader =
    R"(% Programs that levin learnt from examples: ask solution(Id, Args, Result).
% A function's result is its last argument, and where it has none the goal fails. Booleans are true
% and false, tuples are lists, and text is a list of characters. A decimal is a rational, an
% optional is null or some(X), and a record is a list of Name-Value in order of name.

:- module(learnt, [solution/3]).
:- encoding(utf8).
:- set_prolog_flag(double_quotes, chars).

)";

// What SWI-Prolog does not let a module define, or treats specially: the predicates of the
// standard, control, operators and hooks.
constexpr std::string_view kReserved = R"(
  abolish acyclic_term arg asserta assertz at_end_of_stream atom atom_chars atom_codes atom_concat
  atom_length atomic bagof call callable catch char_code char_conversion clause close compare
  compound copy_term current_char_conversion current_input current_op current_output
  current_predicate current_prolog_flag findall float flush_output functor get_byte get_char
  get_code ground halt integer keysort length message_queue_create message_queue_destroy
  message_queue_property mutex_create mutex_destroy mutex_lock mutex_property mutex_trylock
  mutex_unlock nl nonvar number number_chars number_codes numbervars once op open peek_byte
  peek_char peek_code phrase predicate_property put_byte put_char put_code read read_term retract
  retractall set_input set_output set_prolog_flag set_stream_position setof sort stream_property
  sub_atom subsumes_term term_variables thread_create thread_detach thread_get_message
  thread_peek_message thread_property thread_self thread_send_message thread_signal throw
  unify_with_occurs_check var with_mutex write write_canonical write_term writeq
  as discontiguous div dynamic initialization is meta_predicate mod module_transparent multifile
  public rdiv rem table thread_initialization thread_local tnot volatile xor
  goal_expansion term_expansion solution)";

std::string Comment(const Routine& routine, std::string_view predicate) {
  std::string comment = fmt::format("% {}: {}\n", predicate, ToString(routine.function->type()));
  const std::string text = routine.Comment();
  for (const std::string_view line : SplitAt(text, "\n")) {
    if (!line.empty()) comment += fmt::format("% {}\n", Escape(line, "\\"));
  }
  return comment;
}

bool HoldsText(Type type) {
  return Holds(type, [](Type part) { return part == Type::Str(); });
}

std::string SolutionClause(const Solution& solution, const Context& context) {
  std::vector<std::string> taken;
  std::vector<std::string> given;
  std::vector<std::string> passed;
  std::string conversions;
  for (const Type parameter : solution.type.parameters()) {
    const std::string& variable =
        passed.emplace_back(ClaimVariable(ParameterNames(parameter), taken));
    given.push_back(HoldsText(parameter) ? "Given" + variable : variable);
    if (!HoldsText(parameter)) continue;
    context.prelude.Use("strings_as_chars");
    conversions += fmt::format("    strings_as_chars({}, {}),\n", given.back(), variable);
  }
  return fmt::format("solution({}, [{}], Result) :-\n{}    {}({}, Result).\n", Atom(solution.id),
                     fmt::join(given, ", "), conversions,
                     context.predicates[context.module.IndexOf(*solution.function)],
                     fmt::join(passed, ", "));
}

}  // namespace
}  // namespace prolog

std::string WriteProlog(const Module& chosen) {
  const Module module = WithFolds(chosen);
  Prelude prelude(kPrologHelpers, {.separator = "\n\n", .comment = "%", .keyword = ""});
  NameTable names(
      fmt::format("{} {} {}", prolog::kReserved, prolog::AllPatterns(), prelude.AllWords()));
  const std::vector<std::string> predicates = module.ClaimNames(names);
  const prolog::Context context{module, predicates, names, prelude};

  std::string text(prolog::kHeader);
  for (const Solution& solution : module.solutions())
    text += prolog::SolutionClause(solution, context);
  text += module.solutions().empty() ? "solution(_, _, _) :-\n    fail.\n\n" : "\n";
  for (const Routine& routine : module.routines()) {
    text += prolog::Comment(routine, predicates[module.IndexOf(*routine.function)]);
    text += Define(*routine.function, context);
  }
  for (const std::string_view helper : prelude.Used()) text += fmt::format("{}\n\n", helper);
  for (const std::string& table : prolog::UnicodeTables(prelude)) text += table + "\n\n";
  text.pop_back();
  return text;
}

}  // namespace levin::exports
