// A restart reads every file in the bank before it can answer, and yaml-cpp would take seconds over
// a large one. This reader declines whatever it is not sure of, so yaml-cpp still defines the
// language and reports every syntax error. A fuzzer checks that the two agree.
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "config/document/parse.h"

namespace levin {
namespace {

// Each Read method returns false to decline the document. The text ends in a line break, so no scan
// within a line can pass its end.
class SimpleYamlReader {
 public:
  explicit SimpleYamlReader(std::string_view text) : text_(text) {}

  std::optional<Node> Read() {
    FindContent();
    if (column_ != 0 || !ReadBlockMapping() || column_ != kEnd) return std::nullopt;
    return std::move(builder_.last());
  }

 private:
  static constexpr int kEnd = -1;
  static constexpr size_t kLongestKey = 64;

  char Peek(size_t ahead = 0) const { return text_[position_ + ahead]; }
  bool Take(char c) {
    if (Peek() != c) return false;
    ++position_;
    return true;
  }
  void SkipSpaces() {
    while (Peek() == ' ') ++position_;
  }
  void SkipLine() {
    position_ = text_.find('\n', position_) + 1;
    ++line_;
  }
  bool AtLineEnd() const { return Peek() == '\n' || (Peek() == '#' && FollowsSpace()); }
  bool FollowsSpace() const { return position_ == line_start_ || text_[position_ - 1] == ' '; }
  bool AtDash() const { return Peek() == '-' && Peek(1) == ' '; }

  // From the start of a line, passes blank lines, comments and indentation.
  void FindContent() {
    for (; position_ < text_.size(); SkipLine()) {
      line_start_ = position_;
      SkipSpaces();
      column_ = static_cast<int>(position_ - line_start_);
      if (!AtLineEnd()) return;
    }
    column_ = kEnd;
  }

  bool ReadLineEnd() {
    SkipSpaces();
    if (!AtLineEnd()) return false;
    SkipLine();
    FindContent();
    return true;
  }

  // The length of the word here if it is a key, or else 0.
  size_t KeyLength() const {
    size_t length = 0;
    while (absl::ascii_isalpha(Peek(length)) || Peek(length) == '_') ++length;
    const bool is_key =
        Peek(length) == ':' && (Peek(length + 1) == ' ' || Peek(length + 1) == '\n');
    return is_key && length <= kLongestKey ? length : 0;
  }

  bool ReadKey() {
    const size_t length = KeyLength();
    if (length == 0) return false;
    builder_.AddScalar(Node::Kind::kPlain, text_.substr(position_, length), line_);
    position_ += length + 1;
    SkipSpaces();
    return true;
  }

  bool ReadBlockMapping() {
    const int indent = column_;
    builder_.Open(Node::Kind::kMapping, line_);
    while (column_ == indent) {
      if (!ReadKey()) return false;
      if (ReadLineEnd()) {
        if (column_ < indent || (column_ == indent && !AtDash()) || !ReadBlock()) return false;
      } else if (!ReadInline(/*in_flow=*/false) || !ReadLineEnd()) {
        return false;
      }
    }
    builder_.Close();
    return column_ < indent;
  }

  bool ReadBlockSequence() {
    const int indent = column_;
    builder_.Open(Node::Kind::kSequence, line_);
    while (column_ == indent && AtDash()) {
      ++position_;
      SkipSpaces();
      column_ = static_cast<int>(position_ - line_start_);
      const bool nested = AtDash() || KeyLength() > 0;
      if (nested ? !ReadBlock() : !(ReadInline(/*in_flow=*/false) && ReadLineEnd())) return false;
    }
    builder_.Close();
    return column_ <= indent;
  }

  bool ReadBlock() { return AtDash() ? ReadBlockSequence() : ReadBlockMapping(); }

  bool ReadInline(bool in_flow) {
    if (Take('[')) return ReadFlow(Node::Kind::kSequence, ']');
    if (Take('{')) return ReadFlow(Node::Kind::kMapping, '}');
    if (Take('"')) return ReadQuoted();
    return ReadPlain(in_flow);
  }

  bool ReadFlow(Node::Kind kind, char closer) {
    builder_.Open(kind, line_);
    SkipSpaces();
    for (bool first = true; !Take(closer); first = false) {
      if (!first && !Take(',')) return false;
      SkipSpaces();
      if (kind == Node::Kind::kMapping && !ReadKey()) return false;
      if (!ReadInline(/*in_flow=*/true)) return false;
      SkipSpaces();
    }
    builder_.Close();
    return true;
  }

  bool ReadQuoted() {
    std::string text;
    for (; !Take('"'); ++position_) {
      const bool escaped = Take('\\');
      const char c = Peek();
      if (absl::ascii_iscntrl(c) || (escaped && c != '"' && c != '\\' && c != 'n')) return false;
      text += escaped && c == 'n' ? '\n' : c;
    }
    builder_.AddScalar(Node::Kind::kQuoted, text, line_);
    return true;
  }

  static bool IsWordByte(char c) { return absl::ascii_isalnum(c) || !absl::ascii_isascii(c); }

  static bool ContinuesPlain(char c, bool in_flow) {
    if (IsWordByte(c)) return true;
    if (c == ',' || c == '[' || c == ']' || c == '{' || c == '}') return !in_flow;
    return c != ':' && c != '#' && !absl::ascii_iscntrl(c);
  }

  bool ReadPlain(bool in_flow) {
    const size_t start = position_;
    const bool starts = IsWordByte(Peek(Peek() == '-' ? 1 : 0)) || Peek() == '(';
    if (!starts) return false;
    while (ContinuesPlain(Peek(), in_flow)) ++position_;
    while (text_[position_ - 1] == ' ') --position_;
    builder_.AddScalar(Node::Kind::kPlain, text_.substr(start, position_ - start), line_);
    return true;
  }

  std::string_view text_;
  size_t position_ = 0;
  size_t line_start_ = 0;
  int line_ = 1;
  // Where the block that comes next starts in its line.
  int column_ = 0;
  NodeBuilder builder_;
};

}  // namespace

std::optional<Node> ParseSimpleYaml(std::string_view text) { return SimpleYamlReader(text).Read(); }

}  // namespace levin
