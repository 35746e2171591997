description: The higher of each two neighbours.
examples:
  - {input: [7, 19, 10, 5, 6], output: [19, 19, 10, 6]}
  - {input: [9, 6, 20, 27], output: [9, 20, 27]}
  - {input: [10, 16, 30, 12], output: [16, 30, 30]}
  - {input: [10, 15, 16, 19], output: [15, 16, 19]}
  - {input: [18, 16, 26, 10, 11, 19, 11], output: [18, 26, 26, 11, 19, 19]}
  - {input: [3, 3, 18, 9, 16], output: [3, 18, 18, 16]}
  - {input: [15, 18, 3, 2], output: [18, 18, 3]}
tests:
  - {input: [21, 21, 3, 6], output: [21, 21, 6]}
  - {input: [9, 4, 26, 10, 1, 5], output: [9, 26, 26, 10, 5]}
