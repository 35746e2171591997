// The search's tunable numbers. Costs are in bits; shares are of the steps at hand.
#pragma once

#include <cstddef>

namespace levin::search {

// How an attempt divides its budget. Each inverse rule has a share of its own: see rules/rule.h.
inline constexpr double kTableShare = 0.2;
inline constexpr double kTestAheadShare = 0.25;
inline constexpr double kRuleShare = 0.12;
inline constexpr double kDoubtShare = 0.015;

// How far the tables of lambda bodies run ahead of their parent. They are small, and testing ahead
// gains most from having no duplicates there.
inline constexpr int kBodyLead = 4;
inline constexpr int kOvershadowedCost = 1;
inline constexpr int kDearestComputedConstant = 11;

inline constexpr size_t kProbes = 20;
// The examples that a table starts from, and the cases that a lambda's body is first solved on.
inline constexpr size_t kSampleSize = 12;
inline constexpr size_t kFirstCases = 20;

}  // namespace levin::search
