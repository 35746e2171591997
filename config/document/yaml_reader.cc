// Reads YAML through libyaml's events. Their marks give the text around each value, which shows the
// slips that YAML itself lets pass.
#include <fmt/format.h>
#include <unistr.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "config/document/parse.h"
#include "config/document/yaml_slips.h"
#include "config/io/text.h"

namespace levin {
namespace {

std::string_view YamlText(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// One event at a time, with its place in the text.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view text) : text_(text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, bytes(), text.size());
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  yaml_event_type_t Next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) Fail();
    const size_t previous_end = offset_;
    const size_t start = Reach(event_.start_mark);
    gap_ = text_.substr(previous_end, start - previous_end);
    typed_ = text_.substr(start, Reach(event_.end_mark) - start);
    return event_.type;
  }

  const yaml_event_t& event() const { return event_; }
  int line() const { return static_cast<int>(event_.start_mark.line) + 1; }
  // The text between the previous event and this one, that of this one, and all that follows it.
  std::string_view gap() const { return gap_; }
  std::string_view typed() const { return typed_; }
  std::string_view rest() const { return text_.substr(offset_); }

 private:
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(text_.data()); }

  // Marks count characters. Returns the offset in bytes.
  size_t Reach(const yaml_mark_t& mark) {
    for (; characters_ < mark.index && offset_ < text_.size(); ++characters_) {
      ucs4_t unused = 0;
      offset_ += u8_mbtouc(&unused, bytes() + offset_, text_.size() - offset_);
    }
    return offset_;
  }

  [[noreturn]] void Fail() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      throw ControlCharacter(text_, parser_.problem_offset);
    }
    throw ExplainSyntaxError(text_, static_cast<int>(parser_.problem_mark.line) + 1,
                             parser_.problem);
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  size_t characters_ = 0;
  size_t offset_ = 0;
  std::string_view gap_;
  std::string_view typed_;
};

class YamlReader {
 public:
  explicit YamlReader(std::string_view text)
      : events_(text), builder_(MostNodes(text)), anchored_(MostNodes(text)) {}

  Node Read() {
    events_.Next();
    if (events_.Next() == YAML_STREAM_END_EVENT) return {.line = 1};
    events_.Next();
    ReadValue(/*bracketed=*/false);
    // A closing --- starts an empty document.
    while (events_.Next() != YAML_STREAM_END_EVENT) {
      if (events_.typed().empty() || events_.typed() == "---" || events_.typed() == "...") continue;
      throw LineError(events_.line(),
                      "there is more after the end of the document; a file holds only one");
    }
    if (!idle_anchors_.empty()) {
      const auto& [name, line] = *idle_anchors_.begin();
      throw LineError(line, fmt::format("YAML drops {} as an anchor, which nothing uses; put text "
                                        "that starts with & in quotes",
                                        Excerpt('&' + name)));
    }
    return std::move(builder_.last());
  }

 private:
  // Only aliases can pass this. It keeps a file's memory in step with its size, which has a limit.
  static size_t MostNodes(std::string_view text) {
    return std::clamp<size_t>(text.size(), 30'000, kMaxNodes);
  }

  // Reads the value that the present event starts.
  void ReadValue(bool bracketed) {
    const yaml_event_t& event = events_.event();
    std::string anchor;
    if (event.type == YAML_ALIAS_EVENT) {
      ReadAlias(YamlText(event.data.alias.anchor));
    } else if (event.type == YAML_SCALAR_EVENT) {
      anchor = YamlText(event.data.scalar.anchor);
      if (!anchor.empty() && event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        idle_anchors_[anchor] = events_.line();
      }
      ReadScalarEvent(bracketed);
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      anchor = YamlText(event.data.sequence_start.anchor);
      CheckTag(YamlText(event.data.sequence_start.tag), std::array{"seq", "python/tuple"});
      ReadSequence(event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    } else {
      anchor = YamlText(event.data.mapping_start.anchor);
      CheckTag(YamlText(event.data.mapping_start.tag), std::array{"map"});
      ReadMapping(event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    }
    if (anchor.empty()) return;
    anchored_.AddCopy(builder_.last(), events_.line());
    anchors_[anchor] = std::move(anchored_.last());
  }

  void CheckTag(std::string_view tag, std::span<const char* const> known) const {
    constexpr std::string_view kStandard = "tag:yaml.org,2002:";
    if (tag.empty()) return;
    if (tag.starts_with(kStandard) && std::ranges::count(known, tag.substr(kStandard.size())) > 0) {
      return;
    }
    throw LineError(
        events_.line(),
        fmt::format("unknown tag {}; put text that starts with ! in quotes", Excerpt(tag)));
  }

  void ReadAlias(std::string_view name) {
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      throw LineError(events_.line(),
                      fmt::format("{} names no value that ends before it; put text that starts "
                                  "with * in quotes",
                                  Excerpt(events_.typed())));
    }
    idle_anchors_.erase(found->first);
    builder_.AddCopy(found->second, events_.line());
  }

  void ReadScalarEvent(bool bracketed) {
    const auto& scalar = events_.event().data.scalar;
    const std::string_view tag = YamlText(scalar.tag);
    CheckTag(tag, std::array{"str", "int", "bool", "float", "null"});
    const bool is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const bool is_text = tag.empty() ? !is_plain : tag.ends_with("str");
    builder_.AddScalar(is_text ? Node::Kind::kQuoted : Node::Kind::kPlain,
                       {reinterpret_cast<const char*>(scalar.value), scalar.length},
                       events_.line());
    builder_.last().bracketed = bracketed;
    if (is_plain) CheckComment(builder_.last(), events_.rest());
  }

  void ReadSequence(bool bracketed) {
    builder_.Open(Node::Kind::kSequence, events_.line());
    std::vector<std::string_view> gaps;
    while (events_.Next() != YAML_SEQUENCE_END_EVENT) {
      if (bracketed) gaps.push_back(events_.gap());
      ReadValue(bracketed);
    }
    builder_.Close();
    if (bracketed) CheckCommas(builder_.last().items, gaps);
  }

  void ReadMapping(bool bracketed) {
    // Between brackets, libyaml takes `?x` and `note: x` for mappings of their own.
    if (bracketed && !events_.typed().ends_with('{')) {
      throw LineError(events_.line(),
                      "put text that starts with ? or holds a colon in quotes, and a record "
                      "between { and }");
    }
    builder_.Open(Node::Kind::kMapping, events_.line());
    while (events_.Next() != YAML_MAPPING_END_EVENT) {
      ReadValue(bracketed);
      if (bracketed) CheckColon(builder_.last(), events_.rest());
      events_.Next();
      ReadValue(bracketed);
    }
    builder_.Close();
  }

  YamlEvents events_;
  NodeBuilder builder_;
  // Makes the copies in `anchors_`, so that they too are limited in size.
  NodeBuilder anchored_;
  std::map<std::string, Node, std::less<>> anchors_;
  // The lines of those on plain scalars that no alias has named yet.
  std::map<std::string, int> idle_anchors_;
};

// libyaml refuses a tab at the start of a line even if nothing but a comment follows, as YAML does
// not.
std::string WithoutIdleTabs(std::string_view text) {
  std::string kept;
  for (size_t tab = text.find("\n\t"); tab != std::string_view::npos; tab = text.find("\n\t")) {
    const size_t next = text.find_first_not_of(" \t", tab + 1);
    kept += text.substr(0, text[next] == '\n' || text[next] == '#' ? tab + 1 : next);
    text.remove_prefix(next);
  }
  kept += text;
  return kept;
}

}  // namespace

Node ParseYaml(std::string_view text) {
  // libyaml would take this one for a line break, and fold it into a space.
  if (const size_t next_line = text.find("\u0085"); next_line != std::string_view::npos) {
    throw ControlCharacter(text, next_line);
  }
  return YamlReader(WithoutIdleTabs(text)).Read();
}

}  // namespace levin
