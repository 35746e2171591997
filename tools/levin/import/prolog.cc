// Metagol's and Popper's examples. In pos(f(A, B, C)) the last argument is the output. A predicate
// of one argument is a test, which its pos and neg facts make true and false.
#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "config/document/node.h"
#include "config/io/text.h"
#include "tools/levin/import/formats.h"
#include "tools/levin/import/prolog_tokens.h"

namespace levin {
namespace {

struct PrologFact {
  std::string predicate;
  boost::json::array arguments;
};

// Reads the ground fact within pos(...) or neg(...). Each method gives nothing, or false, for a
// term that has no counterpart among levin's values.
class FactReader {
 public:
  explicit FactReader(std::span<const PrologToken> tokens) : tokens_(tokens) {}

  std::optional<PrologFact> Read() {
    if (!Take("(") || tokens_.empty() || tokens_[0].kind == PrologToken::Kind::kOther) return {};
    PrologFact fact{Next().text, {}};
    if (!Take("(") || !ReadItems(")", 0, fact.arguments) || fact.arguments.empty()) return {};
    if (!Take(")") || !tokens_.empty()) return {};
    return fact;
  }

 private:
  const PrologToken& Next() { return std::exchange(tokens_, tokens_.subspan(1)).front(); }

  bool Take(std::string_view punctuation) {
    if (tokens_.empty() || tokens_[0].kind != PrologToken::Kind::kOther ||
        tokens_[0].text != punctuation) {
      return false;
    }
    Next();
    return true;
  }

  bool ReadItems(std::string_view closer, size_t depth, boost::json::array& items) {
    while (!Take(closer)) {
      if (!items.empty() && !Take(",")) return false;
      std::optional<boost::json::value> item = ReadChain(depth + 1);
      if (!item) return false;
      items.push_back(*std::move(item));
    }
    return true;
  }

  // Key-Value and X/Y are Prolog's usual ways to write a tuple.
  std::optional<boost::json::value> ReadChain(size_t depth) {
    boost::json::array fields;
    do {
      std::optional<boost::json::value> field = ReadTerm(depth);
      if (!field) return std::nullopt;
      fields.push_back(*std::move(field));
    } while (Take("-") || Take("/"));
    return fields.size() == 1 ? std::move(fields[0]) : std::move(fields);
  }

  std::optional<boost::json::value> ReadTerm(size_t depth) {
    if (depth > kMaxNesting) return std::nullopt;
    const bool is_list = Take("[");
    if (!is_list && !Take("(")) return ReadAtomic();
    boost::json::array items;
    if (!ReadItems(is_list ? "]" : ")", depth, items)) return std::nullopt;
    return !is_list && items.size() == 1 ? std::move(items[0]) : std::move(items);
  }

  std::optional<boost::json::value> ReadAtomic() {
    using enum PrologToken::Kind;
    const bool negative = Take("-");
    if (tokens_.empty()) return std::nullopt;
    const PrologToken& token = Next();
    if (token.kind == kNumber) {
      const std::string digits = (negative ? "-" : "") + token.text;
      const char* last = digits.data() + digits.size();
      int64_t number = 0;
      const auto [end, error] = std::from_chars(digits.data(), last, number);
      if (error != std::errc() || end != last) return std::nullopt;
      return boost::json::value(number);
    }
    if (negative || token.kind == kOther) return std::nullopt;
    if (token.kind == kAtom && (token.text == "true" || token.text == "false")) {
      return boost::json::value(token.text == "true");
    }
    return boost::json::value(token.text);
  }

  std::span<const PrologToken> tokens_;
};

struct PredicateExamples {
  boost::json::array examples;
  // By their inputs, as JSON.
  std::map<std::string, boost::json::value> outputs;
  // The first line that gives an input a second output.
  int second_output_line = 0;

  void Add(boost::json::array inputs, const boost::json::value& output, int line) {
    const auto [entry, is_new] = outputs.try_emplace(boost::json::serialize(inputs), output);
    if (entry->second != output && second_output_line == 0) second_output_line = line;
    if (is_new) examples.push_back(MakeExample(std::move(inputs), output));
  }
};

}  // namespace

ForeignFile ReadPrologExamples(std::string_view text) {
  // By name and arity.
  std::map<std::pair<std::string, size_t>, PredicateExamples> predicates;
  LeftOut background;
  LeftOut negatives;
  LeftOut unreadable;
  PrologTokenizer tokenizer(text);
  for (auto clause = tokenizer.NextClause(); !clause.empty(); clause = tokenizer.NextClause()) {
    const PrologToken& head = clause.front();
    const bool positive = head.text == "pos";
    if (!positive && head.text != "neg") {
      background.Add(head.line);
      continue;
    }
    std::optional<PrologFact> fact = FactReader(std::span(clause).subspan(1)).Read();
    if (!fact) {
      unreadable.Add(head.line);
    } else if (const size_t arity = fact->arguments.size(); arity == 1) {
      predicates[{fact->predicate, arity}].Add(std::move(fact->arguments), positive, head.line);
    } else if (positive) {
      const boost::json::value output = std::move(fact->arguments.back());
      fact->arguments.pop_back();
      predicates[{fact->predicate, arity}].Add(std::move(fact->arguments), output, head.line);
    } else {
      negatives.Add(head.line);
    }
  }

  ForeignFile file;
  for (auto& [key, predicate] : predicates) {
    if (predicate.second_output_line != 0) {
      file.notes.push_back(fmt::format(
          "left out {}, which is not a function: line {} gives an input a second output",
          Excerpt(key.first), predicate.second_output_line));
      continue;
    }
    file.problems.push_back({key.first, {}});
    file.problems.back().fields["examples"] = std::move(predicate.examples);
  }
  unreadable.Report("examples with variables, decimals, compound terms or bodies", file);
  negatives.Report("negative examples, since each input has just one right output", file);
  background.Report("other clauses; background knowledge goes under `define` in levin.yaml", file);
  return file;
}

}  // namespace levin
