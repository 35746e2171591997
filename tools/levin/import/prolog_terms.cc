#include "tools/levin/import/prolog_terms.h"

#include <utility>

#include "config/document/node.h"

namespace levin {

bool TermReader::Take(std::string_view punctuation) {
  if (at_end() || tokens_[0].kind != PrologToken::Kind::kOther || tokens_[0].text != punctuation) {
    return false;
  }
  tokens_ = tokens_.subspan(1);
  return true;
}

std::optional<PrologTerm> TermReader::ReadChain(size_t depth) {
  std::optional<PrologTerm> operand = ReadOperand(depth);
  if (!operand) return std::nullopt;
  PrologTerm chain{PrologTerm::Kind::kTuple, "", operand->line, {}};
  while (Take("-") || Take("/")) {
    chain.items.push_back(*std::exchange(operand, ReadOperand(depth)));
    if (!operand) return std::nullopt;
  }
  if (chain.items.empty()) return operand;
  chain.items.push_back(*std::move(operand));
  return chain;
}

std::optional<PrologTerm> TermReader::ReadOperand(size_t depth) {
  using enum PrologTerm::Kind;
  const bool negative = Take("-");
  if (at_end() || depth > kMaxNesting) return std::nullopt;
  const auto& [kind, text, line] = std::exchange(tokens_, tokens_.subspan(1)).front();
  if (kind == PrologToken::Kind::kNumber) {
    return PrologTerm{kNumber, (negative ? "-" : "") + text, line, {}};
  }
  if (negative) return std::nullopt;
  if (kind == PrologToken::Kind::kVariable) return PrologTerm{kVariable, text, line, {}};
  if (kind != PrologToken::Kind::kOther) {
    if (Take("(")) return ReadItems({kCompound, text, line, {}}, ")", depth);
    return PrologTerm{kind == PrologToken::Kind::kAtom ? kAtom : kQuoted, text, line, {}};
  }
  if (text == "[") return ReadItems({kList, "", line, {}}, "]", depth);
  if (text != "(") return std::nullopt;
  std::optional<PrologTerm> tuple = ReadItems({kTuple, "", line, {}}, ")", depth);
  if (tuple && tuple->items.size() == 1) return std::move(tuple->items[0]);
  return tuple;
}

std::optional<PrologTerm> TermReader::ReadItems(PrologTerm term, std::string_view closer,
                                                size_t depth) {
  while (!Take(closer)) {
    if (!term.items.empty() && !Take(",")) return std::nullopt;
    std::optional<PrologTerm> item = ReadChain(depth + 1);
    if (!item) return std::nullopt;
    term.items.push_back(*std::move(item));
  }
  return term;
}

}  // namespace levin
