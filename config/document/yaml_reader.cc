// Reads YAML through yaml-cpp's events. Its own node tree is far larger, forgets how a null was
// spelt, and lets aliases form cycles.
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <istream>
#include <map>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

#include "config/document/parse.h"
#include "config/text.h"

namespace levin {
namespace {

// yaml-cpp takes any ? within brackets for the mark of a key, and so refuses [car, null?]. No key
// of ours needs that mark, so it is shown a byte that UTF-8 lacks instead.
constexpr char kQuestionMarkStandIn = '\xf8';

std::string WithQuestionMarks(std::string text) {
  std::ranges::replace(text, kQuestionMarkStandIn, '?');
  return text;
}

// yaml-cpp holds every token of a flow collection that might yet turn out to be a key, at up to 300
// bytes each. This input stops it from reading too far past its last event.
class MeteredInput : public std::streambuf {
 public:
  // Without a last line that has no line break, yaml-cpp accepts an unclosed quote.
  explicit MeteredInput(std::string_view text) : text_(std::string(text) + '#') {
    std::ranges::replace(text_, '?', kQuestionMarkStandIn);
    setg(text_.data(), text_.data(), text_.data());
  }

  void NoteProgress() { progress_ = gptr() - eback(); }

 protected:
  int_type underflow() override {
    const size_t offset = gptr() - eback();
    if (offset == text_.size()) return traits_type::eof();
    if (offset - progress_ > kMaxLookahead) {
      throw LineError(LineAt(text_, progress_),
                      fmt::format("a quote or bracket stays open past the limit of {} KB; put "
                                  "each item on a line of its own, or use JSON",
                                  kMaxLookahead >> 10));
    }
    setg(eback(), gptr(), gptr() + std::min(kChunk, text_.size() - offset));
    return traits_type::to_int_type(*gptr());
  }

 private:
  static constexpr size_t kChunk = 4096;
  static constexpr size_t kMaxLookahead = size_t{256} << 10;

  std::string text_;
  size_t progress_ = 0;
};

class YamlEvents : public YAML::EventHandler {
 public:
  YamlEvents(std::string_view text, MeteredInput& input)
      : text_(text), input_(input), builder_(MostNodes(text)), anchored_(MostNodes(text)) {}

  Node TakeDocument() { return std::move(builder_.last()); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view rest = text_.substr(std::min<size_t>(mark.pos, text_.size()));
    std::string_view typed;
    for (const std::string_view spelling : {"null", "Null", "NULL", "~"}) {
      if (rest.starts_with(spelling)) typed = spelling;
    }
    // A value that was left out has the mark of whatever follows it.
    builder_.AddScalar(Node::Kind::kPlain, typed, typed.empty() ? line_ : Reach(mark));
    Remember(anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& scanned) override {
    Reach(mark);
    const std::string value = WithQuestionMarks(scanned);
    if (!IsUtf8(value)) throw LineError(line_, R"(write \_ as \u00a0, and \N as \u0085)");
    const bool quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (!quoted && tag != "?" && tag != "tag:yaml.org,2002:int" &&
        tag != "tag:yaml.org,2002:bool") {
      throw LineError(line_, fmt::format("unknown tag {}; put text that starts with ! in quotes",
                                         Excerpt(tag)));
    }
    builder_.AddScalar(quoted ? Node::Kind::kQuoted : Node::Kind::kPlain, value, line_);
    Remember(anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw LineError(Reach(mark), "a value cannot contain itself");
    builder_.AddCopy(found->second, Reach(mark));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(Node::Kind::kSequence, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(Node::Kind::kMapping, mark, anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  // Only aliases can pass this. It keeps a file's memory in step with its size, which has a limit.
  static size_t MostNodes(std::string_view text) {
    return std::clamp<size_t>(text.size(), 30'000, kMaxNodes);
  }

  int Reach(const YAML::Mark& mark) {
    input_.NoteProgress();
    return line_ = mark.line + 1;
  }
  void Open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    builder_.Open(kind, Reach(mark));
    open_anchors_.push_back(anchor);
  }
  void Close() {
    builder_.Close();
    Remember(open_anchors_.back());
    open_anchors_.pop_back();
  }
  void Remember(YAML::anchor_t anchor) {
    if (anchor == YAML::NullAnchor) return;
    anchored_.AddCopy(builder_.last(), line_);
    anchors_[anchor] = std::move(anchored_.last());
  }

  std::string_view text_;
  MeteredInput& input_;
  int line_ = 1;
  NodeBuilder builder_;
  // Makes the copies in `anchors_`, so that they too are limited in size.
  NodeBuilder anchored_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<YAML::anchor_t> open_anchors_;
};

// Whether a quote at `offset` opens a value, rather than being part of one as in 5" or it's.
bool OpensQuote(std::string_view line, size_t offset, bool in_brackets) {
  if (line[offset] != '"' && line[offset] != '\'') return false;
  const size_t before = line.substr(0, offset).find_last_not_of(" \t");
  return before == std::string_view::npos || line.find_first_of(":-[{,'", before) == before ||
         (in_brackets && line[offset] == '"');
}

// The offset of the quote that closes the one at `offset`, or npos.
size_t ClosingQuote(std::string_view line, size_t offset) {
  for (size_t i = offset + 1; i < line.size(); ++i) {
    if (line[i] == line[offset]) return i;
    if (line[i] == '\\' && line[offset] == '"') ++i;
  }
  return std::string_view::npos;
}

// The quote or bracket that a line opens and does not close, or 0.
char LeftOpen(std::string_view line) {
  std::string brackets;
  for (size_t i = 0; i < line.size() && line.substr(i, 2) != " #"; ++i) {
    const char c = line[i];
    if (OpensQuote(line, i, !brackets.empty())) {
      i = ClosingQuote(line, i);
      if (i == std::string_view::npos) return c;
    } else if (c == '[' || c == '{') {
      brackets += c;
    } else if ((c == ']' && brackets.ends_with('[')) || (c == '}' && brackets.ends_with('{'))) {
      brackets.pop_back();
    }
  }
  // A line that ends like this means to go on.
  const char last = line[line.find_last_not_of(" \t")];
  return brackets.empty() || last == ',' || last == '[' || last == '{' ? '\0' : brackets.back();
}

// The usual slips, which yaml-cpp notices late and describes in its own terms. Empty if none.
std::string FindSlip(std::string_view line) {
  const size_t indent = line.find_first_not_of(" \t");
  if (indent == std::string_view::npos || line[indent] == '#') return "";
  if (line.substr(0, indent).find('\t') != std::string_view::npos) {
    return "YAML is indented with spaces, not tabs";
  }
  if (LowerCase(line.substr(indent)).starts_with("type: [")) return "put the type in quotes";
  if (line.starts_with("```")) return "this is a Markdown fence, not YAML; remove the line";
  if (line.substr(indent).starts_with("\u00a0") || line.find(":\u00a0") != std::string_view::npos) {
    return "there is a no-break space where YAML needs an ordinary one";
  }
  const char open = LeftOpen(line);
  if (open == '"' || open == '\'') return fmt::format("unclosed quote: a {} is missing", open);
  return open == 0 ? "" : fmt::format("unclosed bracket: a {} is missing", open == '[' ? ']' : '}');
}

LineError Explain(std::string_view text, const YAML::Exception& error) {
  const int last = std::clamp(error.mark.line + 1, 1, LineAt(text, text.size() - 1));
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_UNICODE)) {
    return {last, R"(YAML has no surrogate pairs; write the character itself, or as \U0001F600)"};
  }
  std::string_view line;
  for (int number = 1; number <= last; ++number) {
    line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    if (const std::string slip = FindSlip(line); !slip.empty()) return {number, slip};
  }
  std::string_view hint;
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE)) {
    hint = R"(; write a backslash as \\, or use single quotes)";
  } else if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    hint = "; check the indentation, and put text that holds a colon in quotes";
  } else if (line.find_first_of("*&@%`|>") != std::string_view::npos) {
    hint = "; put text that starts with a symbol in quotes";
  }
  return {last, fmt::format("not valid YAML: {} in {}{}", WithQuestionMarks(error.msg),
                            Excerpt(line), hint)};
}

}  // namespace

Node ParseYaml(std::string_view text) {
  MeteredInput input(text);
  std::istream stream(&input);
  try {
    YAML::Parser parser(stream);
    const auto next = [&]() -> std::optional<Node> {
      YamlEvents events(text, input);
      if (!parser.HandleNextDocument(events)) return std::nullopt;
      return events.TakeDocument();
    };
    Node document = next().value_or(Node{Node::Kind::kPlain, 1, "", {}});
    // A closing --- starts one empty document. A stray comma starts any number.
    const std::optional<Node> second = next();
    if (second && (!second->is_null() || next())) {
      throw LineError(second->is_null() ? LineAt(text, text.size() - 1) : second->line,
                      "there is more after the end of the document; a file holds only one");
    }
    return document;
  } catch (const YAML::Exception& error) {
    throw Explain(text, error);
  }
}

}  // namespace levin
