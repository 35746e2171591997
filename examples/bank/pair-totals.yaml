description: Each reading added to the one before.
examples:
  - {input: [26, 24, 8, 1], output: [50, 32, 9]}
  - {input: [15, 6, 13, 2, 1, 21], output: [21, 19, 15, 3, 22]}
  - {input: [3, 17, 27, 22], output: [20, 44, 49]}
  - {input: [27, 13, 16, 17], output: [40, 29, 33]}
  - {input: [3, 19, 15, 23, 30], output: [22, 34, 38, 53]}
  - {input: [8, 18, 6, 6, 6], output: [26, 24, 12, 12]}
  - {input: [6, 13, 24, 11, 10, 4, 8], output: [19, 37, 35, 21, 14, 12]}
tests:
  - {input: [24, 26, 30, 7, 10, 21], output: [50, 56, 37, 17, 31]}
  - {input: [17, 23, 23, 11], output: [40, 46, 34]}
