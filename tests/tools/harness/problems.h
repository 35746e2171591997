// Problem files for the tests of the commands and the socket.
#pragma once

#include <string_view>

namespace levin::test {

inline constexpr std::string_view kDoubleEach = R"(
description: Doubles each number.
examples:
  - {input: [1, 2, 3], output: [2, 4, 6]}
  - {input: [17, -40], output: [34, -80]}
  - {input: [], output: []}
  - {input: [9, 31, 0, 55], output: [18, 62, 0, 110]}
  - {input: [12, 8, 77], output: [24, 16, 154]}
tests:
  - {input: [5, 21], output: [10, 42]}
)";

inline constexpr std::string_view kGreet = R"(
examples:
  - {input: Ada, output: Ada!}
  - {input: Grace Hopper, output: Grace Hopper!}
  - {input: Émilie, output: Émilie!}
  - {input: Sophie Germain, output: Sophie Germain!}
)";

// Its outputs follow no rule, and the search has no way to make them.
inline constexpr std::string_view kHopeless = R"(
examples:
  - {input: [1, 2], output: [907, 33, 5081, 12]}
  - {input: [2, 1], output: [64, 7719]}
  - {input: [3], output: [1201, 88, 4]}
  - {input: [1, 1, 4], output: [5, 9923, 310, 46, 871]}
  - {input: [5, 2], output: [238]}
  - {input: [0], output: [6007, 19, 452]}
  - {input: [4, 4], output: [73, 8140]}
  - {input: [2, 3, 1], output: [3356, 91, 27, 604]}
)";

inline constexpr std::string_view kMisspelt = "exampels:\n  - {input: 1, output: 2}\n";

inline constexpr std::string_view kLoopSettings = R"(
define:
  - name: spin
    type: int -> int
    code: (lambda (n) (if (< n 1) 0 (+ (spin (- n 1)) (spin (- n 1)))))
    hidden: true
)";

}  // namespace levin::test
