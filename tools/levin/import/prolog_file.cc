#include "tools/levin/import/prolog_file.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "config/document/node.h"
#include "config/io/text.h"
#include "tools/levin/import/prolog_terms.h"

namespace levin {
namespace {

using TermKind = PrologTerm::Kind;

std::optional<boost::json::value> PrologNumber(const std::string& text) {
  boost::json::error_code error;
  boost::json::value number = boost::json::parse(text, error);
  constexpr size_t kExactDigits = 15;
  const bool is_decimal = text.find('.') != std::string::npos && text.size() <= kExactDigits + 1;
  if (error || (!number.is_int64() && !is_decimal)) return std::nullopt;
  return number;
}

// Metagol writes a function on text as a step from the state In/Out to the state _/[].
bool IsTextStep(const PrologTerm& example) {
  const auto is_pair = [](const PrologTerm& term) {
    return term.kind == TermKind::kTuple && term.items.size() == 2;
  };
  if (example.items.size() != 2 || !std::ranges::all_of(example.items, is_pair)) return false;
  const std::vector<PrologTerm>& end = example.items[1].items;
  return end[0].kind == TermKind::kVariable && end[1].kind == TermKind::kList &&
         end[1].items.empty();
}

class PrologFileReader {
 public:
  PrologFile Read(std::string_view text) {
    file_.example_sets.emplace_back();
    // Only variables can pass this.
    values_left_ = text.size() + kMaxNodes;
    PrologTokenizer tokenizer(text);
    for (auto clause = tokenizer.NextClause(); !clause.empty(); clause = tokenizer.NextClause()) {
      bindings_.clear();
      ReadClause(clause);
    }
    return std::move(file_);
  }

 private:
  void ReadClause(std::span<const PrologToken> clause) {
    const PrologToken& first = clause.front();
    TermReader reader(clause);
    std::optional<PrologTerm> head = reader.Read();
    if (!reader.at_end()) head.reset();
    if (first.text == "pos" || first.text == "neg") {
      if (head && head->items.size() == 1) {
        AddExample(head->items[0], first.text == "pos", file_.example_sets.front());
      } else {
        file_.unreadable_examples.Add(first.line);
      }
    } else if (auto fact = head ? ToFact(*head) : std::nullopt; fact && fact->IsFlat()) {
      file_.facts.push_back(*std::move(fact));
      file_.fact_lines.Add(first.line);
    } else if (!ReadBody(clause)) {
      file_.rules.Add(first.line);
    }
  }

  // Follows goals such as `Pos = [...]` to the calls of Metagol. False if there is none.
  bool ReadBody(std::span<const PrologToken> clause) {
    bool calls_metagol = false;
    for (size_t i = 0; i + 1 < clause.size(); ++i) {
      const PrologToken& token = clause[i];
      if (token.kind == PrologToken::Kind::kVariable && clause[i + 1].text == "=") {
        if (auto value = TermReader(clause.subspan(i + 2)).Read(); value && token.text != "_") {
          bindings_.try_emplace(token.text, *std::move(value));
        }
      } else if ((token.text == "learn" || token.text == "learn_seq") &&
                 clause[i + 1].text == "(") {
        const std::optional<PrologTerm> call = TermReader(clause.subspan(i)).Read();
        if (!call || !ReadCall(*call)) file_.computed_examples.Add(token.line);
        calls_metagol = file_.calls_metagol = true;
      }
    }
    return calls_metagol;
  }

  // learn(Pos, Neg, ...) or learn_seq([Pos/Neg, ...], ...). False unless the lists are written out.
  bool ReadCall(const PrologTerm& call) {
    if (call.Is("learn")) return AddExampleSet(call.items);
    if (call.items.empty() || Resolve(call.items[0]).kind != TermKind::kList) return false;
    return std::ranges::all_of(Resolve(call.items[0]).items, [&](const PrologTerm& lists) {
      return AddExampleSet(Resolve(lists).items);
    });
  }

  bool AddExampleSet(std::span<const PrologTerm> lists) {
    if (lists.size() < 2) return false;
    const PrologTerm& positives = Resolve(lists[0]);
    const PrologTerm& negatives = Resolve(lists[1]);
    if (positives.kind != TermKind::kList || negatives.kind != TermKind::kList) return false;
    std::vector<PrologFact>& examples = file_.example_sets.emplace_back();
    for (const PrologTerm& example : positives.items) AddExample(Resolve(example), true, examples);
    for (const PrologTerm& example : negatives.items) AddExample(Resolve(example), false, examples);
    return true;
  }

  void AddExample(const PrologTerm& term, bool holds, std::vector<PrologFact>& examples) {
    std::optional<PrologFact> example = ToFact(
        IsTextStep(term) ? PrologTerm{term.kind, term.text, term.line, term.items[0].items} : term);
    if (!example) {
      file_.unreadable_examples.Add(term.line);
      return;
    }
    example->holds = holds;
    examples.push_back(*std::move(example));
  }

  const PrologTerm& Resolve(const PrologTerm& term) const {
    const auto bound =
        term.kind == TermKind::kVariable ? bindings_.find(term.text) : bindings_.end();
    return bound == bindings_.end() ? term : bound->second;
  }

  std::optional<PrologFact> ToFact(const PrologTerm& term) {
    PrologFact fact{term.text, {}, {}, term.line, true};
    if (term.kind != TermKind::kCompound || term.items.empty()) return std::nullopt;
    if (!AddValues(term.items, 0, fact.functors, fact.arguments)) return std::nullopt;
    return fact;
  }

  // False for a term that has no counterpart among levin's values.
  bool AddValues(std::span<const PrologTerm> terms, size_t depth, std::set<std::string>& functors,
                 boost::json::array& values) {
    for (const PrologTerm& written : terms) {
      const PrologTerm& term = Resolve(written);
      const size_t size = 1 + term.text.size() / sizeof(uint64_t);
      if (size > values_left_) throw LineError(written.line, "the variables stand for too much");
      values_left_ -= size;
      if (term.kind == TermKind::kVariable || depth > kMaxNesting) return false;
      if (term.kind == TermKind::kNumber) {
        const std::optional<boost::json::value> number = PrologNumber(term.text);
        if (!number) return false;
        values.push_back(*number);
      } else if (term.kind == TermKind::kAtom && (term.text == "true" || term.text == "false")) {
        values.emplace_back(term.text == "true");
      } else if (term.kind == TermKind::kAtom || term.kind == TermKind::kQuoted) {
        values.emplace_back(term.text);
      } else {
        if (term.kind == TermKind::kCompound) functors.insert(term.text);
        boost::json::array& items = values.emplace_back(nullptr).emplace_array();
        if (!AddValues(term.items, depth + 1, functors, items)) return false;
      }
    }
    return true;
  }

  PrologFile file_;
  // The present clause's.
  std::map<std::string, PrologTerm> bindings_;
  size_t values_left_ = 0;
};

}  // namespace

bool PrologFact::IsFlat() const {
  return std::ranges::none_of(arguments, &boost::json::value::is_array);
}

PrologFile ReadPrologFile(std::string_view text) { return PrologFileReader().Read(text); }

}  // namespace levin
