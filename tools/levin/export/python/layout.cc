#include "tools/levin/export/python/layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

namespace levin::exports::python {
namespace {

constexpr size_t kLineWidth = 88;
constexpr size_t kIndent = 4;

// Where a line inside brackets may break, loosest first. A comma ends a line; the rest start one.
constexpr std::string_view kComma = ", ";
constexpr std::array<std::array<std::string_view, 5>, 8> kBreaks = {{
    {" for "},
    {kComma},
    {" if ", " else "},
    {" or "},
    {" and "},
    {" == ", " != ", " < ", " >= ", " <= "},
    {" + ", " - "},
    {" * ", " // ", " % "},
}};

// The top level of one line.
struct Outline {
  // The line with strings, the insides of brackets, and the variables of each `lambda` and `for`
  // blotted out.
  std::string surface;
  // The inside of the longest pair of brackets.
  size_t start = 0;
  size_t size = 0;
};

void BlotVariables(std::string& surface, std::string_view keyword, std::string_view end) {
  for (size_t at = surface.find(keyword); at != std::string::npos; at = surface.find(keyword, at)) {
    at += keyword.size();
    const size_t stop = std::min(surface.find(end, at), surface.size());
    std::fill(surface.begin() + at, surface.begin() + stop, '_');
  }
}

Outline OutlineOf(std::string_view line) {
  Outline outline{.surface = std::string(line.size(), '_')};
  int depth = 0;
  size_t opened = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '"') {
      while (line[++i] != '"') i += line[i] == '\\' ? 1 : 0;
    } else if (std::string_view("([{").find(c) != std::string_view::npos) {
      if (depth++ == 0) opened = i + 1;
    } else if (depth == 0) {
      outline.surface[i] = c;
    } else if (std::string_view(")]}").find(c) != std::string_view::npos && --depth == 0 &&
               i - opened > outline.size) {
      outline.start = opened;
      outline.size = i - opened;
    }
  }
  BlotVariables(outline.surface, "lambda ", ":");
  BlotVariables(outline.surface, "for ", " in ");
  return outline;
}

// The offsets of the spaces at which the line is best broken.
std::vector<size_t> BreaksOf(std::string_view surface) {
  std::vector<size_t> breaks;
  for (const auto& group : kBreaks) {
    for (const std::string_view mark : group) {
      for (size_t at = surface.find(mark); !mark.empty() && at != std::string_view::npos;
           at = surface.find(mark, at + 1)) {
        breaks.push_back(at + mark.find(' '));
      }
    }
    if (!breaks.empty()) break;
  }
  std::ranges::sort(breaks);
  return breaks;
}

bool Fits(int depth, std::string_view line) { return depth * kIndent + line.size() <= kLineWidth; }

void AppendInside(int depth, std::string_view inside, std::string& out);

// Appends a line that may only be broken inside its own brackets.
void AppendLine(int depth, std::string_view line, std::string& out) {
  const Outline outline = Fits(depth, line) ? Outline() : OutlineOf(line);
  if (outline.size == 0) {
    out.append(depth * kIndent, ' ').append(line) += '\n';
    return;
  }
  AppendLine(depth, line.substr(0, outline.start), out);
  AppendInside(depth + 1, line.substr(outline.start, outline.size), out);
  AppendLine(depth, line.substr(outline.start + outline.size), out);
}

// Appends text that stands inside brackets, where a line may break anywhere.
void AppendInside(int depth, std::string_view inside, std::string& out) {
  const std::vector<size_t> breaks =
      Fits(depth, inside) ? std::vector<size_t>() : BreaksOf(OutlineOf(inside).surface);
  if (breaks.empty()) {
    AppendLine(depth, inside, out);
    return;
  }
  size_t start = 0;
  for (const size_t at : breaks) {
    AppendInside(depth, inside.substr(start, at - start), out);
    start = at + 1;
  }
  const bool is_list = inside[breaks.front() - 1] == ',';
  AppendInside(depth, fmt::format("{}{}", inside.substr(start), is_list ? "," : ""), out);
}

}  // namespace

void AppendStatement(int depth, std::string_view before, std::string_view expression,
                     std::string_view after, std::string& out) {
  const std::string line = fmt::format("{}{}{}", before, expression, after);
  if (Fits(depth, line) || BreaksOf(OutlineOf(expression).surface).empty()) {
    AppendLine(depth, line, out);
    return;
  }
  AppendLine(depth, fmt::format("{}(", before), out);
  AppendInside(depth + 1, expression, out);
  AppendLine(depth, fmt::format("){}", after), out);
}

void AppendSignature(std::string_view name, std::span<const std::string> parameters,
                     std::string_view result, std::string& out) {
  const std::string inside = fmt::format("{}", fmt::join(parameters, ", "));
  const std::string line = fmt::format("def {}({}) -> {}:", name, inside, result);
  if (Fits(0, line) || parameters.empty()) {
    AppendLine(0, line, out);
    return;
  }
  AppendLine(0, fmt::format("def {}(", name), out);
  AppendInside(1, inside, out);
  AppendLine(0, fmt::format(") -> {}:", result), out);
}

}  // namespace levin::exports::python
