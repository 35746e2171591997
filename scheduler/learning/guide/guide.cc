#include "scheduler/learning/guide/guide.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/escaping.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

using Hidden = Eigen::Matrix<float, Guide::kWidth, 1>;
using Layer = Eigen::Matrix<float, Guide::kWidth, Eigen::Dynamic>;

// The rate of learning falls from this to 0. The first layer's is that many times greater.
constexpr float kFirstRate = 0.05;
constexpr float kInputRateFactor = 20;
// One feature in this many is hidden from each step, so that no lesson is learnt by heart.
constexpr size_t kDropoutOdds = 3;
// No one lesson moves a weight further than this many uses would.
constexpr float kLargestError = 2;
constexpr float kLargestLogRatio = 5;
constexpr size_t kStepsPerCheckpoint = 128;

constexpr size_t kFeatureWeights = kFeatureCount * Guide::kWidth;

float ScaleFor(const Features& features) {
  return 1 / std::sqrt(static_cast<float>(std::max<size_t>(features.size(), 1)));
}

}  // namespace

Guide::Guide() : weights_(kFeatureWeights) {
  Random random(0);
  for (float& weight : weights_) weight = random.Below(2) == 0 ? 1 : -1;
}

Guide::Guide(std::vector<uint64_t> symbols, std::string_view weights, size_t trained_at)
    : trained_at_(trained_at) {
  SetSymbols(std::move(symbols));
  std::string bytes;
  if (!absl::Base64Unescape({weights.data(), weights.size()}, &bytes) ||
      bytes.size() != 2 * weights_.size()) {
    throw InputError("the guide's weights do not fit its symbols");
  }
  for (size_t i = 0; i < weights_.size(); ++i) {
    const auto bits = static_cast<uint16_t>(static_cast<uint8_t>(bytes[2 * i]) |
                                            (static_cast<uint8_t>(bytes[2 * i + 1]) << 8));
    weights_[i] = static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
  }
}

std::string Guide::weights() const {
  std::string bytes;
  for (const float weight : weights_) {
    const auto bits = Eigen::numext::bit_cast<uint16_t>(Eigen::half(weight));
    bytes += {static_cast<char>(bits), static_cast<char>(bits >> 8)};
  }
  return absl::Base64Escape(bytes);
}

void Guide::SetSymbols(std::vector<uint64_t> symbols) {
  symbols_ = std::move(symbols);
  for (size_t i = 0; i < symbols_.size(); ++i) indexes_.emplace(symbols_[i], i);
  weights_.resize(kFeatureWeights + symbols_.size() * kWidth);
}

std::optional<Guide> Guide::Train(std::vector<uint64_t> symbols, std::span<const Lesson> lessons,
                                  size_t steps, size_t trained_at,
                                  const std::function<bool()>& keep_going) {
  Guide guide;
  guide.SetSymbols(std::move(symbols));
  Random random(1);
  for (size_t step = 0; step < steps && !lessons.empty(); ++step) {
    if (step % kStepsPerCheckpoint == 0 && !keep_going()) return std::nullopt;
    const float rate = kFirstRate * static_cast<float>(steps - step) / static_cast<float>(steps);
    guide.Learn(lessons[random.Below(lessons.size())], rate, random);
  }
  // Rounded as it is stored, so that a restart changes no price.
  return Guide(guide.symbols_, guide.weights(), trained_at);
}

void Guide::Learn(const Lesson& lesson, float rate, Random& random) {
  const auto count = static_cast<Eigen::Index>(symbols_.size());
  Eigen::Map<Layer> inputs(weights_.data(), kWidth, kFeatureCount);
  Eigen::Map<Layer> outputs(weights_.data() + kFeatureWeights, kWidth, count);
  const Eigen::Map<const Eigen::ArrayXf> seen(lesson.uses.seen.data(), count);
  const Eigen::Map<const Eigen::ArrayXf> expected(lesson.uses.expected.data(), count);

  Features shown = lesson.features;
  std::erase_if(shown, [&](uint16_t) { return random.Below(kDropoutOdds) == 0; });
  const Hidden hidden(Embed(shown).data());
  const Eigen::ArrayXf ratios = (outputs.transpose() * hidden).array().min(kLargestLogRatio).exp();
  const Eigen::VectorXf errors = (expected * ratios - seen).max(-kLargestError).min(kLargestError);
  const Hidden blame = (outputs * errors).array() * (1 - hidden.array().square());
  outputs.noalias() -= (rate * hidden) * errors.transpose();
  for (const uint16_t feature : shown)
    inputs.col(feature) -= rate * kInputRateFactor * ScaleFor(shown) * blame;
}

Guide::Embedding Guide::Embed(const Features& features) const {
  const Eigen::Map<const Layer> inputs(weights_.data(), kWidth, kFeatureCount);
  Hidden sum = Hidden::Zero();
  for (const uint16_t feature : features) sum += inputs.col(feature % kFeatureCount);
  const Hidden hidden = (sum * ScaleFor(features)).array().tanh();
  Embedding embedding;
  std::ranges::copy(hidden, embedding.begin());
  return embedding;
}

double Guide::Shift(const Embedding& task, uint64_t symbol) const {
  const auto index = indexes_.find(symbol);
  if (index == indexes_.end()) return 0;
  const Hidden weights(&weights_[kFeatureWeights + index->second * kWidth]);
  return -weights.dot(Hidden(task.data())) * std::numbers::log2e;
}

double Guide::Likeness(const Embedding& a, const Embedding& b) {
  constexpr float kSquaredDistancePerBit = kWidth / 4.0F;
  return std::exp2(-(Hidden(a.data()) - Hidden(b.data())).squaredNorm() / kSquaredDistancePerBit);
}

}  // namespace levin
