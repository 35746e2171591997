#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace levin::exports {

// A file of helper functions, of which an export takes only those that it uses.
class Prelude {
 public:
  struct Syntax {
    // What stands between two helpers. Whatever comes before the first is ignored.
    std::string_view separator;
    // What starts a line of comment.
    std::string_view comment;
    // What stands before a helper's name, on its first line of code.
    std::string_view keyword;
  };

  // `source` must outlive this.
  Prelude(std::string_view source, Syntax syntax);

  // Takes in every helper that `code` names, and those that they name. `code` must hold no users'
  // text.
  void Use(std::string_view code);
  // Whether `word` occurs in any code that was used.
  bool Mentions(std::string_view word) const { return words_.contains(std::string(word)); }

  // The helpers that were used, in the order of the source, each without a final line break.
  std::vector<std::string_view> Used() const;
  // Every word of code in the source, between spaces.
  std::string AllWords() const;

 private:
  struct Helper {
    std::string_view name;
    std::string_view text;
    std::vector<std::string_view> words;
  };

  void UseWord(std::string_view word);

  std::vector<Helper> helpers_;
  absl::flat_hash_set<std::string> words_;
};

}  // namespace levin::exports
