description: How much each reading differs from the one before.
examples:
  - {input: [9, 11, 8, 12, 26, 10], output: [2, -3, 4, 14, -16]}
  - {input: [6, 21, 13, 23], output: [15, -8, 10]}
  - {input: [15, 29, 10, 4, 19, 15], output: [14, -19, -6, 15, -4]}
  - {input: [10, 8, 17, 14, 21, 23], output: [-2, 9, -3, 7, 2]}
  - {input: [27, 12, 19, 11, 10], output: [-15, 7, -8, -1]}
  - {input: [25, 17, 12, 4, 23, 13, 8], output: [-8, -5, -8, 19, -10, -5]}
  - {input: [18, 20, 8, 10], output: [2, -12, 2]}
tests:
  - {input: [17, 3, 5, 1, 9], output: [-14, 2, -4, 8]}
  - {input: [14, 22, 26, 4, 5], output: [8, 4, -22, 1]}
