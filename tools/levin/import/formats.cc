#include "tools/levin/import/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/io/text.h"

namespace levin {

void ReadForeignFile(std::string_view text, const FactFile& background, ForeignSink sink) {
  const std::string_view start =
      text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
  const bool is_json = start.starts_with('[') || start.starts_with('{');
  const bool is_sygus = start.starts_with('(') || start.starts_with(';');
  const bool is_oeis = IsOeisFile(start);
  if (background.is_given && (is_json || is_sygus || is_oeis)) {
    throw LineError(0, "--background goes only with examples in Prolog");
  }
  if (is_json) {
    sink(ReadDreamCoder(text));
  } else if (is_sygus) {
    sink(ReadSygus(text));
  } else if (is_oeis) {
    ReadOeis(text, sink);
  } else {
    sink(ReadPrologExamples(text, background));
  }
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
