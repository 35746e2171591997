#include "tools/levin/export/prelude.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/levin/export/syntax.h"

namespace levin::exports {

Prelude::Prelude(std::string_view source, Syntax syntax) {
  source.remove_prefix(source.find(syntax.separator) + syntax.separator.size());
  source.remove_suffix(1);
  for (const std::string_view text : SplitAt(source, syntax.separator)) {
    Helper& helper = helpers_.emplace_back(Helper{.name = {}, .text = text, .words = {}});
    for (const std::string_view line : SplitAt(text, "\n")) {
      if (line.starts_with(syntax.comment)) continue;
      if (helper.name.empty()) helper.name = WordsIn(line.substr(syntax.keyword.size())).front();
      std::ranges::copy(WordsIn(line), std::back_inserter(helper.words));
    }
  }
}

void Prelude::Use(std::string_view code) {
  for (const std::string_view word : WordsIn(code)) UseWord(word);
}

void Prelude::UseWord(std::string_view word) {
  if (!words_.emplace(word).second) return;
  const auto helper = std::ranges::find(helpers_, word, &Helper::name);
  if (helper == helpers_.end()) return;
  for (const std::string_view other : helper->words) UseWord(other);
}

std::vector<std::string_view> Prelude::Used() const {
  std::vector<std::string_view> used;
  for (const Helper& helper : helpers_) {
    if (Mentions(helper.name)) used.push_back(helper.text);
  }
  return used;
}

std::string Prelude::AllWords() const {
  std::string words;
  for (const Helper& helper : helpers_) words += fmt::format("{} ", fmt::join(helper.words, " "));
  return words;
}

}  // namespace levin::exports
