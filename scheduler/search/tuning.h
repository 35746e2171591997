// The search's tunable numbers. Costs are in bits; fractions are of the steps at hand.
#pragma once

#include <cstddef>

namespace levin::search {

// An attempt divides its budget in proportion to these. That of a rule is multiplied by the rule's
// own, in rules/rules.cc.
inline constexpr double kTableWeight = 0.15;
inline constexpr double kTestAheadWeight = 0.35;
inline constexpr double kRuleWeight = 0.12;
inline constexpr double kDoubtWeight = 0.02;
// The last two, in a bank where wrong examples are common.
inline constexpr double kNoisyRuleWeight = 0.03;
inline constexpr double kNoisyDoubtWeight = 0.35;

// How far the tables of lambda bodies run ahead of their parent. They are small, and testing ahead
// gains most from having no duplicates there.
inline constexpr int kBodyLead = 4;
// The levels themselves get this many steps for each that the running ahead takes.
inline constexpr size_t kLeadPrice = 2;
// What a lambda pays for using an outer variable: if it is given to a combinator, and if it binds
// a variable of that type itself.
inline constexpr int kCombinatorCaptureCost = 5;
inline constexpr int kOvershadowedCost = 1;
// What a lambda that only passes its parameters on, as in (fold + 0 xs), adds to the function.
inline constexpr int kReferenceCost = 0;
// A lambda that ignores the arguments that it is there for, such as a fold's total, is a roundabout
// way to write something else. Past this cost it is not tried.
inline constexpr int kDearestIdleBody = 9;

// Where any literal may be written, a term without variables may cost at most this.
inline constexpr int kDearestComputedConstant = 11;

// The probes of a lambda at a budget of 2^24; each doubling adds one.
inline constexpr size_t kProbes = 20;
// The examples that a table starts from, and the cases that a lambda's body is first solved on.
inline constexpr size_t kSampleSize = 12;
inline constexpr size_t kFirstCases = 20;
// The examples of every third doubling, where they are many and small.
inline constexpr size_t kWideSampleSize = 48;

}  // namespace levin::search
