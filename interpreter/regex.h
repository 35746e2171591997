// Regular expressions whose work is counted in steps.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "interpreter/machine.h"

namespace levin {

std::u32string ToUtf32(Value text);

// A pattern that matches just `text`.
std::u32string EscapeRegex(std::u32string_view text);

// A pattern in the syntax that Perl, Python and PCRE share, with Unicode's classes.
class Regex {
 public:
  // What was matched, and then each group, as views of the text. One that took no part is empty.
  using Match = absl::InlinedVector<std::u32string_view, 8>;

  // Null if `pattern` is not one. Each thread remembers those that it has compiled.
  static std::shared_ptr<const Regex> Compile(const std::u32string& pattern);

  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  size_t groups() const;
  // Visits the matches from the left, as Python finds them, until `visit` returns false. If the
  // machine's fuel runs out meanwhile, the rest are lost.
  void ForEach(Machine& machine, std::u32string_view text,
               absl::FunctionRef<bool(const Match&)> visit) const;
  // Empty if there is none.
  Match First(Machine& machine, std::u32string_view text) const;

 private:
  struct Compiled;
  explicit Regex(std::unique_ptr<Compiled> compiled);

  std::unique_ptr<Compiled> compiled_;
};

}  // namespace levin
