#include "interpreter/pattern.h"

#include <unictype.h>

#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

// Below this, trees differ in too many ways to be grouped.
constexpr int kDeepestPattern = 3;

// 9, A or a, or else 0.
char RunOf(char32_t character) {
  constexpr char32_t kFirstNonAscii = 128;
  if (character < kFirstNonAscii) {
    if (absl::ascii_isdigit(character)) return '9';
    if (absl::ascii_isupper(character)) return 'A';
    return absl::ascii_islower(character) ? 'a' : 0;
  }
  if (uc_is_upper(character)) return 'A';
  return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M) ? 'a'
                                                                                              : 0;
}

std::string TextPattern(Value text) {
  std::string pattern;
  for (const Value character : text) {
    const char run = RunOf(character.AsChar());
    if (run == 0) {
      pattern += ToUtf8(character);
    } else if (!pattern.ends_with(run)) {
      pattern += run;
    }
  }
  return pattern;
}

std::string PatternAt(Value value, Type type, int depth) {
  if (type == Type::Str()) return TextPattern(value);
  if (type == Type::Char()) return TextPattern(Value::Sequence(&value, 1));
  if (type == Type::Bool()) return value.AsBool() ? "true" : "false";
  if (type.is_scalar()) return value.AsInt() < 0 ? "-9" : "9";
  if (depth == kDeepestPattern) return "_";
  const Parts parts(value, type);
  std::vector<std::string> patterns;
  for (const auto [part, part_type] : parts)
    patterns.push_back(PatternAt(part, part_type, depth + 1));
  if (!type.is_list())
    return std::to_string(parts.variant()) + '(' + absl::StrJoin(patterns, ",") + ')';
  return '[' + absl::StrJoin(std::set(patterns.begin(), patterns.end()), "|") +
         (parts.size() > 1 ? "...]" : "]");
}

}  // namespace

std::string PatternOf(Value value, Type type) { return PatternAt(value, type, 0); }

std::string PatternOf(std::span<const Datum> inputs, Type function) {
  std::string pattern;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (i > 0) pattern += '\n';
    pattern += PatternOf(inputs[i].value(), function.parameters()[i]);
  }
  return pattern;
}

std::vector<std::vector<uint32_t>> ClusterByPattern(std::span<const std::vector<Datum>> rows,
                                                    Type function) {
  std::vector<std::vector<uint32_t>> clusters;
  absl::flat_hash_map<std::string, size_t> numbers;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    const auto [found, is_new] =
        numbers.try_emplace(PatternOf(rows[row], function), clusters.size());
    if (is_new) clusters.emplace_back();
    clusters[found->second].push_back(row);
  }
  return clusters;
}

}  // namespace levin
