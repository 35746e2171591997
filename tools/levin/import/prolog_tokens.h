#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

struct PrologToken {
  enum class Kind : uint8_t {
    kAtom,    // A name that starts in lower case.
    kQuoted,  // A quoted atom or a string, without its quotes and escapes.
    kNumber,  // Starts with a digit. A character code such as 0'a is given in decimal.
    kVariable,
    kOther,  // A bracket, a comma or an operator.
  };

  Kind kind;
  std::string text;
  int line;
};

// Splits Prolog text, from DecodeText, into clauses.
class PrologTokenizer {
 public:
  explicit PrologTokenizer(std::string_view text) : text_(text) {}

  // The tokens up to the next full stop, or none at the end of the text. Throws LineError.
  std::vector<PrologToken> NextClause();

 private:
  std::string_view Take(size_t length);
  template <typename Predicate>
  std::string_view TakeWhile(Predicate predicate);
  void SkipLayout();
  char TakeEscape();
  std::string TakeQuoted();
  PrologToken TakeToken();

  std::string_view text_;
  int line_ = 1;
};

}  // namespace levin
