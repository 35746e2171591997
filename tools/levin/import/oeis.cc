// The `stripped` file of the On-Line Encyclopedia of Integer Sequences has a line for each
// sequence, such as `A000045 ,0,1,1,2,3,5,`. It gives no offsets, so the first term is that of 0.
#include <boost/json/value.hpp>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "bank/problem.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

// The last quarter of the terms only judge the answer.
constexpr size_t kTermsForEachTest = 4;

struct OeisEntry {
  std::string number;
  std::vector<int64_t> terms;
  bool is_cut = false;
};

bool IsOeisLine(std::string_view line) {
  const size_t end = line.find_first_not_of("0123456789", 1);
  return line.starts_with('A') && end > 1 && end != std::string_view::npos &&
         line.find_first_of(" \t,") == end;
}

// Keeps the terms before the first that is past 64 bits.
std::optional<OeisEntry> ReadOeisEntry(absl::string_view line) {
  if (!IsOeisLine({line.data(), line.size()})) return std::nullopt;
  const size_t end = line.find_first_of(" \t,");
  OeisEntry entry{std::string(line.substr(0, end)), {}, false};
  absl::string_view terms = absl::StripAsciiWhitespace(line.substr(end));
  absl::ConsumePrefix(&terms, ",");
  absl::ConsumeSuffix(&terms, ",");
  for (absl::string_view digits : absl::StrSplit(terms, ',')) {
    digits = absl::StripAsciiWhitespace(digits);
    int64_t term = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), term);
    if (error == std::errc::invalid_argument || stop != digits.end()) return std::nullopt;
    entry.is_cut |= error == std::errc::result_out_of_range;
    if (!entry.is_cut) entry.terms.push_back(term);
  }
  return entry;
}

ForeignProblem ProblemOfEntry(const OeisEntry& entry) {
  ForeignProblem problem;
  problem.name = entry.number;
  const size_t examples = entry.terms.size() - entry.terms.size() / kTermsForEachTest;
  for (size_t i = 0; i < entry.terms.size(); ++i) {
    boost::json::value& list = problem.fields[i < examples ? "examples" : "tests"];
    if (list.is_null()) list.emplace_array();
    list.get_array().push_back(MakeExample(boost::json::array(1, i), entry.terms[i]));
  }
  return problem;
}

}  // namespace

bool IsOeisFile(std::string_view text) {
  while (text.starts_with('#') || text.starts_with('\n')) text.remove_prefix(text.find('\n') + 1);
  return IsOeisLine(text);
}

void ReadOeis(std::string_view text, ForeignSink sink) {
  LeftOut unreadable;
  LeftOut large;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.front() == '#') continue;
    const std::optional<OeisEntry> entry = ReadOeisEntry(line);
    if (!entry) {
      unreadable.Add(number);
      continue;
    }
    if (entry->is_cut) large.Add(number);
    if (entry->terms.empty()) continue;
    ForeignFile part;
    part.problems.push_back(ProblemOfEntry(*entry));
    sink(std::move(part));
  }
  ForeignFile rest;
  large.Report("the terms from the first that is past 64 bits", rest);
  unreadable.Report("lines that are not an A-number followed by terms", rest);
  sink(std::move(rest));
}

}  // namespace levin
