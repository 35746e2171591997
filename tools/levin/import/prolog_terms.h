#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/levin/import/prolog_tokens.h"

namespace levin {

struct PrologTerm {
  enum class Kind : uint8_t {
    kAtom,
    kQuoted,
    kNumber,
    kVariable,
    kList,
    kTuple,     // (A, B), A-B or A/B.
    kCompound,  // `text` is the functor.
  };

  bool Is(std::string_view functor) const { return kind == Kind::kCompound && text == functor; }

  Kind kind;
  std::string text;
  int line;
  std::vector<PrologTerm> items;
};

// Reads the terms that are data. It knows no other operators, so it picks them out of a clause.
class TermReader {
 public:
  explicit TermReader(std::span<const PrologToken> tokens) : tokens_(tokens) {}

  bool at_end() const { return tokens_.empty(); }

  // Gives nothing if the next tokens are not such a term. Either way it takes at least one.
  std::optional<PrologTerm> Read() { return ReadChain(0); }
  // Takes the next token if it is that bracket or operator.
  bool Take(std::string_view punctuation);

 private:
  std::optional<PrologTerm> ReadChain(size_t depth);
  std::optional<PrologTerm> ReadOperand(size_t depth);
  std::optional<PrologTerm> ReadItems(PrologTerm term, std::string_view closer, size_t depth);

  std::span<const PrologToken> tokens_;
};

}  // namespace levin
