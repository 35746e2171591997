#include "scheduler/judge/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "interpreter/parts.h"
#include "scheduler/judge/prices.h"

namespace levin::search {
namespace {

// Past these sizes, there is evidence enough.
constexpr size_t kMostTokens = 96;
constexpr size_t kMostExamplesCoded = 128;

// A scalar, the end of a list, or a choice between the forms that some other type's values take.
struct Token {
  int64_t number;
  bool is_scalar;
  bool is_number;
  // What it costs when nothing foretells it.
  double bits;

  friend bool operator==(const Token& a, const Token& b) {
    return a.number == b.number && a.is_scalar == b.is_scalar;
  }
};
using Tokens = absl::InlinedVector<Token, 24>;

constexpr Token kEndToken{.number = -1, .is_scalar = false, .is_number = false, .bits = 2};

Token ScalarToken(Value value, Type type) {
  return {.number = value.AsInt(),
          .is_scalar = true,
          .is_number = IsNumber(type),
          .bits = type == Type::Bool() ? 1 : ItemBits(value, type)};
}

void Tokenise(Value value, Type type, Tokens& tokens) {
  if (type.is_scalar()) {
    tokens.push_back(ScalarToken(value, type));
    return;
  }
  const Parts parts(value, type);
  if (type.variant_count() > 1) {
    tokens.push_back({.number = static_cast<int64_t>(parts.variant()),
                      .is_scalar = false,
                      .is_number = false,
                      .bits = std::log2(type.variant_count())});
  }
  for (const auto [part, part_type] : parts) {
    if (tokens.size() >= kMostTokens) return;
    Tokenise(part, part_type, tokens);
  }
  if (type.is_list() || type.is_optional()) tokens.push_back(kEndToken);
}

// Only where a token is matters to a copy, so this needs no types.
void Flatten(Value value, Tokens& tokens) {
  if (!value.is_sequence()) {
    tokens.push_back({.number = value.AsInt(), .is_scalar = true, .is_number = false, .bits = 0});
    return;
  }
  for (const Value item : value) {
    if (tokens.size() >= kMostTokens) return;
    Flatten(item, tokens);
  }
  tokens.push_back(kEndToken);
}

double Distance(int64_t a, int64_t b) {
  return static_cast<double>(std::max(a, b) - __int128_t{std::min(a, b)});
}

// Codes a series of outputs, a token at a time. Each of a few sources foretells the next token,
// and is heeded as far as it has been right before. So the code has nothing to tune.
class OutputCoder {
 public:
  double Bits(Tokens output, const Tokens& inputs) {
    double bits = 0;
    size_t copied = 0;
    size_t last = kSources;
    for (size_t place = 0; place < output.size(); ++place) {
      const Token& token = output[place];
      const Chances chances = Foretell(token, place, inputs, copied);
      bits += Learn(chances, last);
      const auto* rest = inputs.begin() + std::min(copied, inputs.size());
      const auto* found = std::find(rest, inputs.end(), token);
      if (found == inputs.end()) found = std::ranges::find(inputs, token);
      if (found != inputs.end()) copied = found - inputs.begin() + 1;
    }
    if (seen_.size() < kMostTokens) seen_.insert(seen_.end(), output.begin(), output.end());
    previous_ = std::move(output);
    return bits;
  }

 private:
  enum Source : uint8_t {
    kFresh,      // spelt out
    kRun,        // the input's token after the one last copied
    kInput,      // any of the input's
    kSamePlace,  // the previous output's token at this place
    kNear,       // a number near that
    kSeen,       // any of the first outputs'
    kSources,
  };
  // The chance that each source gives a token, or a negative number if it has no opinion.
  using Chances = std::array<double, kSources>;

  Chances Foretell(const Token& token, size_t place, const Tokens& inputs, size_t copied) const {
    const auto fraction_in = [&](const auto& tokens) {
      return static_cast<double>(std::ranges::count(tokens, token)) /
             static_cast<double>(tokens.size());
    };
    Chances chances;
    chances.fill(-1);
    chances[kFresh] = std::exp2(-token.bits);
    if (copied < inputs.size()) chances[kRun] = inputs[copied] == token ? 1 : 0;
    if (inputs.size() > 1) chances[kInput] = fraction_in(inputs);
    if (!seen_.empty()) chances[kSeen] = fraction_in(seen_);
    if (place >= previous_.size()) return chances;
    const Token& before = previous_[place];
    chances[kSamePlace] = before == token ? 1 : 0;
    if (token.is_number && before.is_number)
      chances[kNear] = 1 / (2 * (Distance(token.number, before.number) + 1));
    return chances;
  }

  // Returns the token's bits, and sets `last` to the source that did most for it.
  double Learn(const Chances& chances, size_t& last) {
    std::array<double, kSources>& successes = successes_[last];
    std::array<double, kSources> credit{};
    double weights = 0;
    double chance = 0;
    for (size_t source = 0; source < kSources; ++source) {
      if (chances[source] < 0) continue;
      // Krichevsky and Trofimov's estimate, in which what worked last time has a head start.
      const double weight = successes[source] + 0.5 + (source == last ? 1 : 0);
      credit[source] = weight * chances[source];
      weights += weight;
      chance += credit[source];
    }
    for (size_t source = 0; source < kSources; ++source)
      successes[source] += credit[source] / chance;
    last = std::ranges::max_element(credit) - credit.begin();
    return std::log2(weights / chance);
  }

  // By the source of the token before.
  std::array<std::array<double, kSources>, kSources + 1> successes_{};
  Tokens previous_;
  std::vector<Token> seen_;
};

Tokens TokensOf(Value value, Type type) {
  Tokens tokens;
  Tokenise(value, type, tokens);
  return tokens;
}

Tokens FlatTokensOf(std::span<const Value> values) {
  Tokens tokens;
  for (const Value value : values) Flatten(value, tokens);
  return tokens;
}

// How many items two sequences share at the front, or else at the back.
size_t CommonEnds(Value a, Value b) {
  const size_t shorter = std::min(a.size(), b.size());
  size_t front = 0;
  while (front < shorter && Equal(a[front], b[front])) ++front;
  size_t back = 0;
  while (front + back < shorter && Equal(a[a.size() - 1 - back], b[b.size() - 1 - back])) ++back;
  return front + back;
}

}  // namespace

double OutputBits(Value output, Type type, std::span<const Value> inputs) {
  if (type == Type::Bool()) return 1;
  return OutputCoder().Bits(TokensOf(output, type), FlatTokensOf(inputs));
}

std::vector<double> EvidenceBits(const Task& task) {
  std::vector<double> evidence;
  OutputCoder coder;
  absl::flat_hash_map<uint64_t, double> repeats;
  for (const Example& example :
       std::span(task.examples).first(std::min(task.examples.size(), kMostExamplesCoded))) {
    const Value output = example.output.value();
    const double spelt =
        coder.Bits(TokensOf(output, task.type.result()), FlatTokensOf(ValuesOf(example.inputs)));
    const double seen = repeats[Hash(output)]++;
    evidence.push_back(std::min(
        spelt, seen == 0 ? spelt : std::log2(static_cast<double>(evidence.size() + 1) / seen)));
  }
  // The rest are taken to be like the later of those.
  constexpr size_t kLater = kMostExamplesCoded / 2;
  while (evidence.size() < task.examples.size())
    evidence.push_back(evidence[evidence.size() - kLater]);
  return evidence;
}

double CorrectionBits(Value given, Value wanted, Type type) {
  OutputCoder coder;
  const Tokens known = TokensOf(given, type);
  coder.Bits(known, known);
  return coder.Bits(TokensOf(wanted, type), known);
}

double Closeness(Value value, Value wanted) {
  if (value.failed()) return 0;
  if (Equal(value, wanted)) return 1;
  if (!wanted.is_sequence()) {
    const double size = std::max(Distance(wanted.AsInt(), 0), 1.0);
    const double error = Distance(value.AsInt(), wanted.AsInt());
    return std::max(0.0, 1 - (std::log2(error + 1) / std::log2(size + 1)));
  }
  return static_cast<double>(CommonEnds(value, wanted)) /
         static_cast<double>(std::max(value.size(), wanted.size()));
}

}  // namespace levin::search
