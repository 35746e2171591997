#include "tools/levin/display/pages.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "config/io/json_text.h"
#include "fmt/format.h"
#include "tools/levin/display/text.h"

namespace levin {
namespace {

using Answer = boost::json::object;
using TextRows = std::vector<std::vector<std::string>>;

// Empty for null.
std::string TextAt(const Answer& fields, std::string_view key) {
  const boost::json::value& value = fields.at(key);
  return value.is_null() ? "" : std::string(value.as_string());
}

double NumberAt(const Answer& fields, std::string_view key) {
  return fields.at(key).to_number<double>();
}

size_t CountAt(const Answer& fields, std::string_view key) {
  return fields.at(key).to_number<size_t>();
}

// Adds a row for each line of `text`, with the label on the first.
void AddRow(TextRows& rows, std::string label, const std::string& text) {
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    rows.push_back({std::exchange(label, ""), std::string(line)});
  }
}

std::string EffortSpent(const Answer& fields) {
  return fmt::format("{}, {} steps, {} of CPU", Plural(CountAt(fields, "sweeps"), "sweep"),
                     FormatCount(NumberAt(fields, "steps")),
                     FormatSeconds(NumberAt(fields, "cpu_seconds")));
}

std::string StatusInFull(const Answer& problem) {
  std::string status = TextAt(problem, "status");
  if (status == "solved") {
    status += problem.at("trusted").as_bool()
                  ? ", trusted"
                  : fmt::format(", not trusted ({:.0f}% sure): add examples",
                                std::floor(100 * NumberAt(problem, "confidence")));
  }
  if (status == "overfit") status += ": it fits the examples but fails a test";
  if (status == "approximate") status += ": it fits all but the suspect examples";
  if (problem.at("testing").as_bool()) return status + ": its tests have not finished";
  if (status == "unsolved" && problem.at("resting").as_bool()) status += ", resting";
  return status;
}

void AddMistakes(TextRows& rows, const std::string& label, std::string_view noun,
                 const boost::json::value& mistakes, size_t most = SIZE_MAX) {
  const boost::json::array& all = mistakes.as_array();
  for (size_t i = 0; i < std::min(all.size(), most); ++i) {
    const Answer& mistake = all[i].as_object();
    const std::string inputs = JsonText(mistake.at("inputs"));
    rows.push_back(
        {i == 0 ? label : "",
         fmt::format("{} {}: {} should give {}, but {}", noun, CountAt(mistake, "index") + 1,
                     inputs.substr(1, inputs.size() - 2), JsonText(mistake.at("output")),
                     mistake.contains("value") ? "gives " + JsonText(mistake.at("value"))
                                               : "fails: " + TextAt(mistake, "error"))});
  }
}

void AddRanking(TextRows& rows, const boost::json::array& programs) {
  for (const char* label = "best"; const boost::json::value& program : programs) {
    rows.push_back({std::exchange(label, ""),
                    fmt::format("{:5.1f} bits  {}", NumberAt(program.as_object(), "bits"),
                                TextAt(program.as_object(), "program"))});
  }
}

// The first few of some names.
std::string SomeOf(const boost::json::array& names, size_t most) {
  std::vector<std::string> named;
  for (const boost::json::value& name : names) named.emplace_back(name.as_string());
  if (named.size() > most + 1) {
    named[most] = fmt::format("and {} more", named.size() - most);
    named.resize(most + 1);
  }
  return fmt::to_string(fmt::join(named, ", "));
}

std::string DiscoveryText(const Answer& entry) {
  constexpr size_t kMostNamed = 6;
  const boost::json::array& opened = entry.at("opened").as_array();
  TextRows rows = {{"  code", TextAt(entry, "code")}};
  for (std::string label = "  values";
       const boost::json::value& line : entry.at("values").as_array()) {
    rows.push_back({std::exchange(label, ""), std::string(line.as_string())});
  }
  rows.push_back({"  opened", SomeOf(opened, kMostNamed)});
  return fmt::format("{} : {} opened {}\n{}\n", Printable(TextAt(entry, "name")),
                     Printable(TextAt(entry, "type")), Plural(opened.size(), "problem"),
                     FormatTable(rows));
}

void AddUsers(TextRows& rows, const Answer& entry) {
  constexpr size_t kMostNamed = 12;
  boost::json::array users = entry.at("users").as_array();
  for (const boost::json::value& caller : entry.at("callers").as_array()) users.push_back(caller);
  if (users.empty()) return;
  rows.push_back({"used by", SomeOf(users, kMostNamed)});
  rows.push_back({"saves", fmt::format("{:.1f} bits", NumberAt(entry, "saved_bits"))});
}

std::string QuestionText(const Answer& problem) {
  const Answer* question = problem.at("question").if_object();
  if (question == nullptr) return "";
  TextRows rows;
  for (const boost::json::value& answer : question->at("answers").as_array()) {
    rows.push_back({"  - " + TextAt(answer.as_object(), "example"),
                    "# " + TextAt(answer.as_object(), "program")});
  }
  if (rows.empty())
    return fmt::format("\nIt fails on {}. Add an example for that.\n",
                       JsonText(question->at("inputs")));
  return (rows.size() == 1
              ? "\nThe examples say least about this. Correct the line if need be, and add it:\n"
              : "\nSeveral programs fit, and differ here. Add the line that is right to the "
                "examples:\n") +
         FormatTable(rows);
}

std::string PythonText(const Answer& fields) {
  std::string text;
  for (const absl::string_view line : absl::StrSplit(TextAt(fields, "python"), '\n')) {
    text += "\n" + Printable({line.data(), line.size()});
  }
  return fields.at("python").is_null() ? "" : text;
}

std::string BankTotals(const Answer& bank) {
  std::string totals = Plural(bank.at("problems").as_array().size(), "problem");
  for (const char* separator = ": "; const auto& count : bank.at("counts").as_object()) {
    if (count.value() == 0) continue;
    totals += fmt::format("{}{} {}", std::exchange(separator, ", "), JsonText(count.value()),
                          std::string_view(count.key()));
  }
  const boost::json::array& library = bank.at("library").as_array();
  const auto mined = std::ranges::count_if(
      library, [](const boost::json::value& entry) { return entry.at("origin") == "mined"; });
  return fmt::format("{}. Library: {}, {} mined.\nEffort: {}.\n", totals,
                     Plural(library.size(), "function"), mined, EffortSpent(bank));
}

}  // namespace

std::string BankPage(const Answer& bank) {
  TextRows rows = {{"PROBLEM", "STATUS", "TRUSTED", "STEPS", "PROGRAM"}};
  for (const boost::json::value& value : bank.at("problems").as_array()) {
    const Answer& problem = value.as_object();
    const std::string outcome = TextAt(problem, "program") + TextAt(problem, "error");
    rows.push_back({TextAt(problem, "id"),
                    TextAt(problem, "status") + (problem.at("pinned").as_bool() ? ", pinned" : ""),
                    problem.at("trusted").as_bool() ? "yes" : "no",
                    FormatCount(NumberAt(problem, "steps")), outcome.empty() ? "-" : outcome});
  }
  return (rows.size() > 1 ? FormatTable(std::move(rows)) + "\n" : "") + BankTotals(bank);
}

std::string StatusPage(const Answer& bank) {
  std::string page = BankPage(bank);
  for (const boost::json::value& value : bank.at("workers").as_array()) {
    const Answer& worker = value.as_object();
    page +=
        fmt::format("Worker {} on {}: {}, {} done.\n", CountAt(worker, "rank"),
                    Printable(TextAt(worker, "host")), Plural(CountAt(worker, "threads"), "thread"),
                    Plural(CountAt(worker, "parts"), "part"));
  }
  if (bank.at("paused").as_bool()) page += "Paused.\n";
  for (const boost::json::value& warning : bank.at("warnings").as_array()) {
    page += fmt::format("Warning: {}\n", Printable(warning.as_string()));
  }
  return page;
}

std::string LibraryPage(const boost::json::array& entries) {
  std::string discoveries;
  TextRows rows = {{"NAME", "ORIGIN", "USES", "SAVED BITS", "TYPE", "CODE"}};
  for (const boost::json::value& value : entries) {
    const Answer& entry = value.as_object();
    if (!entry.at("values").as_array().empty()) discoveries += DiscoveryText(entry);
    rows.push_back({TextAt(entry, "name"), TextAt(entry, "origin"), JsonText(entry.at("uses")),
                    fmt::format("{:.1f}", NumberAt(entry, "saved_bits")), TextAt(entry, "type"),
                    TextAt(entry, "code")});
  }
  return discoveries + FormatTable(rows);
}

std::string ProblemPage(const Answer& problem, bool brief) {
  TextRows rows = {{"problem", TextAt(problem, "id")}};
  AddRow(rows, "about", TextAt(problem, "description"));
  AddRow(rows, "type", TextAt(problem, "type"));
  AddRow(rows, "note", TextAt(problem, "type_note"));
  AddRow(rows, "status", StatusInFull(problem));
  AddRow(rows, "error", TextAt(problem, "error"));
  AddRow(rows, "program", TextAt(problem, "program"));
  if (!brief && problem.at("inlined") != problem.at("program")) {
    AddRow(rows, "inlined", TextAt(problem, "inlined"));
  }
  AddRow(rows, "pinned", TextAt(problem, "pinned_program"));
  if (problem.contains("programs")) AddRanking(rows, problem.at("programs").as_array());
  for (const boost::json::value& note : problem.at("unsettled").as_array())
    AddRow(rows, "open", std::string(note.as_string()));
  if (const size_t count = problem.at("doubtful").as_array().size(); count > 0)
    AddRow(rows, "doubtful", Plural(count, "unlabelled input"));
  AddMistakes(rows, "suspect", "example", problem.at("suspect_examples"));
  if (!problem.at("program").is_null() && CountAt(problem, "tests_total") > 0) {
    AddRow(rows, "tests",
           fmt::format("{} of {} pass", CountAt(problem, "tests_passed"),
                       CountAt(problem, "tests_total")));
  }
  AddMistakes(rows, "", "test", problem.at("failed_tests"));
  AddRow(rows, "cause", TextAt(problem, "obstacle"));
  if (const Answer* miss = problem.at("nearest_miss").if_object()) {
    AddRow(rows, "nearest",
           fmt::format("{}\nfits {} of {}", TextAt(*miss, "program"),
                       CountAt(*miss, "examples_passed"),
                       Plural(CountAt(problem, "examples_total"), "example")));
    AddMistakes(rows, "", "example", miss->at("mistakes"), 3);
  }
  if (problem.at("program").is_null() && !problem.at("searched_bits").is_null()) {
    AddRow(rows, "depth",
           fmt::format("no program of up to {} bits fits", CountAt(problem, "searched_bits")));
  }
  if (problem.at("error").is_null()) AddRow(rows, "effort", EffortSpent(problem));
  if (const Answer* entry = problem.at("entry").if_object(); entry != nullptr && !brief) {
    AddRow(rows, "library",
           fmt::format("{} : {}, found in sweep {}", TextAt(*entry, "name"), TextAt(*entry, "type"),
                       CountAt(*entry, "sweep")));
    AddUsers(rows, *entry);
  }
  return FormatTable(rows) + QuestionText(problem) + (brief ? "" : PythonText(problem));
}

std::string EntryPage(const Answer& entry) {
  TextRows rows = {{"function", TextAt(entry, "name")},
                   {"type", TextAt(entry, "type")},
                   {"code", TextAt(entry, "code")}};
  if (entry.at("inlined") != entry.at("code")) AddRow(rows, "inlined", TextAt(entry, "inlined"));
  if (const Answer* example = entry.at("example").if_object()) {
    AddRow(rows, "example", TextAt(*example, "call") + " gives " + JsonText(example->at("value")));
  }
  std::string origin = TextAt(entry, "origin");
  if (origin != "defined") origin += fmt::format(", found in sweep {}", CountAt(entry, "sweep"));
  if (entry.at("retired").as_bool()) origin += ", now retired";
  AddRow(rows, "origin", origin);
  AddUsers(rows, entry);
  for (const boost::json::value& name : entry.at("earlier_names").as_array()) {
    AddRow(rows, "formerly", std::string(name.as_string()));
  }
  return FormatTable(rows) + PythonText(entry);
}

std::string FieldsPage(const Answer& fields) {
  TextRows rows;
  for (const auto& field : fields) AddRow(rows, field.key(), TextAt(fields, field.key()));
  return FormatTable(rows);
}

}  // namespace levin
