#include "tools/levin/compress/input.h"

#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "config/io/json_value.h"
#include "config/io/text.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

namespace json = boost::json;

// DreamCoder writes nested types and examples beside the programs.
constexpr std::size_t kMaxCorpusNesting = 256;

// Calls `read(item, index)` on each item, and says which one an error is about.
template <typename Read>
void ReadEach(const json::array& items, std::string_view noun, Read read) {
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    try {
      read(items[index], index);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", noun, index, error.what()));
    }
  }
}

int SmallCount(const json::value* value, std::string_view key, int most) {
  if (value == nullptr || !value->is_int64() || value->get_int64() < 0 ||
      value->get_int64() > most) {
    throw InputError(fmt::format("`{}` takes whole numbers from 0 to {}", key, most));
  }
  return static_cast<int>(value->get_int64());
}

// Stitch's results do not have these counts, as all its parameters are first-order.
std::vector<int> ReadPassedCounts(const json::value& entry) {
  std::vector<int> counts(SmallCount(OptionalMember(entry, "arity"), "arity", compress::kMaxArity));
  if (OptionalMember(entry, "parameter_arities") == nullptr) return counts;
  const json::array& given = ArrayMember(entry, "parameter_arities");
  if (given.size() != counts.size()) {
    throw InputError("`parameter_arities` needs one number for each parameter");
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    counts[i] = SmallCount(&given[i], "parameter_arities", compress::kMaxPassed);
  }
  return counts;
}

}  // namespace

std::vector<compress::Program> ReadCorpus(std::string_view json, CorpusFormat format,
                                          Notation& notation) {
  const json::value document = ParseJsonText(DecodeText(json), kMaxCorpusNesting);
  std::vector<compress::Program> programs;
  if (format == CorpusFormat::kProgramsList) {
    if (!document.is_array()) {
      throw InputError("expected an array of programs; for frontiers, give --fmt dreamcoder");
    }
    ReadEach(document.get_array(), "program", [&](const json::value& text, std::uint32_t index) {
      if (!IsText(text)) throw InputError("expected a string");
      programs.push_back({.tree = notation.ReadProgram(text.get_string()), .task = index});
    });
    return programs;
  }
  const auto read_frontier = [&](const json::value& frontier, std::uint32_t task) {
    ReadEach(ArrayMember(frontier, "programs"), "program", [&](const json::value& entry, auto) {
      programs.push_back(
          {.tree = notation.ReadProgram(TextMember(entry, "program")), .task = task});
    });
  };
  ReadEach(ArrayMember(document, "frontiers"), "frontier", read_frontier);
  return programs;
}

std::vector<compress::Abstraction> ReadAbstractions(std::string_view json, Notation& notation) {
  const json::value document = ParseJsonText(DecodeText(json), kMaxCorpusNesting);
  std::vector<compress::Abstraction> abstractions;
  ReadEach(ArrayMember(document, "abstractions"), "abstraction",
           [&](const json::value& entry, auto) {
             const std::string name(TextMember(entry, "name"));
             const std::string_view body = TextMember(entry, "body");
             if (const json::value* spelt = OptionalMember(entry, "dreamcoder");
                 spelt != nullptr && IsText(*spelt)) {
               notation.LearnInventionNames(body, spelt->get_string());
             }
             abstractions.push_back(notation.ReadAbstraction(name, body, ReadPassedCounts(entry)));
           });
  return abstractions;
}

}  // namespace levin
