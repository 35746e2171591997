#include "tools/levin/import/formats.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <utility>

namespace levin {

ForeignFile ReadForeignFile(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t\n");
  const char first = start == std::string_view::npos ? ' ' : text[start];
  if (first == '[' || first == '{') return ReadDreamCoder(text);
  if (first == '(' || first == ';') return ReadSygus(text);
  return ReadPrologExamples(text);
}

boost::json::object MakeExample(boost::json::array inputs, boost::json::value output) {
  boost::json::object example;
  if (inputs.size() == 1) {
    example["input"] = std::move(inputs[0]);
  } else {
    example["inputs"] = std::move(inputs);
  }
  example["output"] = std::move(output);
  return example;
}

void LeftOut::Add(int line) {
  if (count_++ == 0) first_line_ = line;
}

void LeftOut::Report(std::string_view what, ForeignFile& file) const {
  if (count_ == 0) return;
  const std::string more = count_ == 1 ? "" : fmt::format(" and {} more", count_ - 1);
  file.notes.push_back(fmt::format("left out {}: line {}{}", what, first_line_, more));
}

}  // namespace levin
