#include "tools/levin/report/problems.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "bank/problem.h"
#include "config/document/json.h"
#include "config/io/json_text.h"
#include "interpreter/evaluator.h"
#include "interpreter/printer.h"
#include "tools/levin/display/text.h"
#include "tools/levin/query/doubt_detail.h"

namespace levin::report {
namespace {

namespace json = boost::json;

constexpr size_t kMaxShownRows = 3;
constexpr size_t kMaxShownBytes = 300;
// Enough for any example that is worth showing, and small enough for thousands of them.
constexpr int64_t kShownStepLimit = 100'000;
// A question takes a search, so in a huge bank the rest are left to `levin show`.
constexpr size_t kMaxQuestions = 1000;

std::string Abridged(std::string text) {
  if (text.size() <= kMaxShownBytes) return text;
  size_t end = kMaxShownBytes;
  while ((text[end] & 0xc0) == 0x80) --end;  // Keeps the last character whole.
  return text.substr(0, end) + "…";
}

// Works out what a person should do about one problem that is not trusted.
class Advice {
 public:
  Advice(const Snapshot& snapshot, const ProblemView& view, bool finds_question)
      : snapshot_(snapshot), view_(view), file_(view.problem->file) {
    if (view.status == Status::kInvalid) {
      cause_ = view.problem->error;
      step_ = fmt::format("Correct {} at that line. Nothing is searched until then.", file_);
      return;
    }
    if (view.program() == nullptr) {
      AdviseOnUnsolved();
    } else {
      AdviseOnProgram(finds_question);
    }
    AddSampleRows();
  }

  void AddTo(json::object& row) && {
    row["cause"] = cause_;
    row["step"] = step_;
    row["evidence"] = std::move(evidence_);
  }

 private:
  void AdviseOnProgram(bool finds_question) {
    const auto& [program, verdict] = *view_.best_programs->best();
    AddMisses("The program is wrong on", "test", program, view_.problem->tests, view_.failed_tests);
    AddMisses("The program takes as mistaken", "example", program, view_.task().examples,
              verdict.misses);
    const bool asked = finds_question && AddDoubts();
    if (view_.status == Status::kOverfit) {
      step_ = fmt::format(
          "If the failed test is right, copy it to the examples in {}, where the "
          "search can see it. If not, correct it.",
          file_);
    } else if (view_.status == Status::kApproximate) {
      step_ = fmt::format(
          "Correct the suspect examples in {}. If they are right, add more like "
          "them, and `noise: none`.",
          file_);
    } else if (asked) {
      step_ = fmt::format("Answer the question with one more example in {}.", file_);
    } else {
      step_ = fmt::format("Add examples to {} that differ from these in size and shape.", file_);
    }
  }

  void AdviseOnUnsolved() {
    if (const std::optional<std::string> obstacle = snapshot_.Obstacle(view_)) {
      cause_ = "No program can exist: " + *obstacle;
      step_ = obstacle->starts_with("examples")
                  ? fmt::format("Correct one of those examples in {}.", file_)
                  : "Add a primitive or a definition to levin.yaml that can make the output.";
      return;
    }
    const size_t total = view_.task().examples.size();
    const std::optional<Candidate>& miss = view_.best_programs->nearest_miss;
    const size_t right = miss ? total - miss->verdict.misses.size() : 0;
    if (right > 0) {
      Add(fmt::format("The nearest miss is right on {} of {}:", right, Plural(total, "example")),
          json::array(1, json::object{{"program", snapshot_.Text(view_, miss->program)}}));
    }
    if (2 * right > total) {
      AddMisses("It is wrong on", "example", miss->program, view_.task().examples,
                miss->verdict.misses);
      step_ = fmt::format(
          "Check those that it misses in {}. If they are right, add more like them.", file_);
      return;
    }
    step_ = fmt::format(
        "{}, or help: add an easier problem that does part of the job, a helper "
        "under `define` in levin.yaml, or a `sketch` in {}.",
        view_.resting ? "Allow more --sweeps" : "Let levin run longer", file_);
  }

  // Says what `program` gives on the first few of the rows that it gets wrong.
  void AddMisses(std::string_view heading, std::string_view noun, const Term& program,
                 std::span<const Example> rows, std::span<const uint32_t> misses) {
    if (misses.empty()) return;
    const Type type = view_.task().type;
    Evaluator evaluator(program, kShownStepLimit);
    json::array lines;
    for (const uint32_t miss : misses.first(std::min(misses.size(), kMaxShownRows))) {
      const Value result = evaluator.Run(rows[miss].inputs);
      std::string outcome = "is missed";
      if (!result.failed()) {
        outcome = "gives " + Abridged(ToJsonText(result, type.result()));
      } else if (!result.gave_up()) {
        outcome = fmt::format("fails: {}", Describe(result.failure()));
      }
      lines.push_back({{"label", fmt::format("{} {}", noun, miss + 1)},
                       {"value", Abridged(FormatExample(rows[miss], type)) + " " + outcome}});
    }
    Add(fmt::format("{} {}:", heading, Plural(misses.size(), noun)), std::move(lines));
  }

  // Returns whether there is a question.
  bool AddDoubts() {
    json::object doubts{{"question", nullptr}};
    AddDoubtDetail(snapshot_, view_, doubts);
    json::array open;
    for (const json::value& sentence : doubts.at("unsettled").as_array())
      open.emplace_back(json::object{{"label", sentence}});
    if (const size_t count = doubts.at("doubtful").as_array().size(); count > 0)
      open.emplace_back(
          json::object{{"label", "its answer for " + Plural(count, "unlabelled input")}});
    if (!open.empty()) Add("The examples do not settle:", std::move(open));
    const json::object* question = doubts.at("question").if_object();
    if (question != nullptr) AddQuestion(*question);
    return question != nullptr;
  }

  void AddQuestion(const json::object& question) {
    json::array lines;
    for (const json::value& answer : question.at("answers").as_array())
      lines.push_back({{"value", answer.at("example")}, {"program", answer.at("program")}});
    const char* heading = lines.size() > 1 ? "Which of these is right?" : "Is this right?";
    if (lines.empty()) {
      heading = "The program fails on these inputs. What should they give?";
      lines.emplace_back(json::object{{"value", JsonText(question.at("inputs"))}});
    }
    Add(heading, std::move(lines));
  }

  void AddSampleRows() {
    const std::span<const Example> examples = view_.task().examples;
    json::array lines;
    for (const Example& example : examples.first(std::min(examples.size(), kMaxShownRows))) {
      lines.emplace_back(
          json::object{{"value", Abridged(FormatExample(example, view_.task().type))}});
    }
    const std::string all = Plural(examples.size(), "example");
    Add(examples.size() > kMaxShownRows ? fmt::format("The first {} of its {}:", kMaxShownRows, all)
                                        : fmt::format("Its {}:", all),
        std::move(lines));
  }

  void Add(std::string_view heading, json::array lines) {
    evidence_.push_back({{"heading", heading}, {"lines", std::move(lines)}});
  }

  const Snapshot& snapshot_;
  const ProblemView& view_;
  const std::string& file_;
  std::string cause_;
  std::string step_;
  json::array evidence_;
};

}  // namespace

size_t Urgency(const ProblemView& view) {
  return std::ranges::find(kKinds, KindOf(view)) - kKinds.begin();
}

std::string_view KindOf(const ProblemView& view) {
  if (view.status != Status::kSolved) return ToString(view.status);
  return view.best_programs->trusted() ? "trusted" : "untrusted";
}

json::array ProblemRows(const Snapshot& snapshot) {
  absl::flat_hash_map<TaskKey, std::string_view> names;
  for (const LibraryEntry& entry : snapshot.library().entries()) {
    if (!entry.retired && entry.task != 0) names[entry.task] = entry.name();
  }
  json::array rows;
  size_t questions = 0;
  for (const auto& view : snapshot.problems) {
    const Candidate* best = view->best_programs->best();
    const FunctionPtr pin = snapshot.catalogue->PinOf(view->id());
    json::object row{
        {"id", view->id()},
        {"description", view->problem->description},
        {"kind", KindOf(*view)},
        {"urgency", Urgency(*view)},
        {"type", view->status == Status::kInvalid ? "" : ToString(view->task().type)},
        {"program", best == nullptr ? "" : snapshot.Text(*view, best->program)},
        {"pinned", pin == nullptr ? "" : Print(pin->code(), snapshot.scope(), pin->type())},
        {"function", names[view->key]},
        {"level", view->spent.level},
        {"cpu_seconds", view->spent.cpu_seconds},
    };
    // A failed test has settled the matter.
    if (view->status == Status::kSolved && best != nullptr)
      row["confidence"] = best->verdict.confidence;
    if (KindOf(*view) != "trusted")
      Advice(snapshot, *view, best != nullptr && ++questions <= kMaxQuestions).AddTo(row);
    rows.emplace_back(std::move(row));
  }
  return rows;
}

}  // namespace levin::report
