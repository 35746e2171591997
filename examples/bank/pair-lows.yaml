description: The lower of each two neighbours.
examples:
  - {input: [16, 9, 3, 2], output: [9, 3, 2]}
  - {input: [13, 16, 3, 5], output: [13, 3, 3]}
  - {input: [6, 9, 4, 27, 29, 12], output: [6, 4, 4, 27, 12]}
  - {input: [15, 23, 14, 28, 3], output: [15, 14, 14, 3]}
  - {input: [6, 8, 23, 25, 25, 26, 18], output: [6, 8, 23, 25, 25, 18]}
  - {input: [6, 22, 2, 19, 25, 9], output: [6, 2, 2, 19, 9]}
  - {input: [27, 24, 15, 21, 4, 29], output: [24, 15, 15, 4, 4]}
tests:
  - {input: [2, 28, 11, 18, 21], output: [2, 11, 11, 18]}
  - {input: [1, 20, 10, 6, 25, 19, 23], output: [1, 10, 6, 6, 19, 19]}
