// Every number that ranking and trust rest on. docs/confidence.md says how they combine.
#pragma once

namespace levin {

// Prices in bits, which are chosen and not fitted. A primitive set gives those of its functions.

// Saying that a literal, or one of a problem's own constants, comes next.
inline constexpr double kLiteralBits = 4;
// Each way in which a function is put to an unusual use, or a parameter to none.
inline constexpr double kUnusualUseBits = 3;
// A call of a learned function: the least, and the most however large the library is.
inline constexpr double kLeastCallBits = 7;
inline constexpr double kMostCallBits = 10;
// Naming a learned function by the built-in that it behaves like.
inline constexpr double kRoleBits = 5;
// The most that a program pays for breaking one regularity of the examples.
inline constexpr double kIrregularityBits = 16;
// Saying that an example is wrong, until a bank has shown how common that is.
inline constexpr int kMistakeBits = 10;
// The confidence from which a program is trusted.
inline constexpr double kTrustedConfidence = 0.9;

// The evidence at which a series is as likely as not to part from its program beyond the examples.
// Look-alikes come of searching a large bank, which tools/calibration does not.
inline constexpr double kPartingBits = 3;

// What each ground for doubt adds to the odds against a program. tools/calibration fits these.
struct Calibration {
  // Some program that was not found is the one, and this one fits by chance.
  double fluke = 0.066;
  double fluke_power = 1.3;
  // A variant of the program is the one.
  double rival = 0.73;
  // The function has a case that no example shows: on any input, on text, and on text where all the
  // examples are edited or none is.
  double unseen_case = 0.11;
  double unseen_text_case = 0.4;
  double unseen_condition = 4.4;
  // It does something else with unlabelled inputs that look like no example's.
  double novelty = 1.9;
};

}  // namespace levin
