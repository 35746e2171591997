description: How far the readings move in all.
examples:
  - {input: [16, 25, 10, 21, 27, 25, 27], output: 45}
  - {input: [14, 3, 6, 21, 1], output: 49}
  - {input: [16, 4, 25, 23, 4, 30, 25], output: 85}
  - {input: [27, 24, 16, 29], output: 24}
  - {input: [9, 30, 25, 14, 19], output: 42}
  - {input: [14, 24, 2, 20, 5, 7], output: 67}
  - {input: [5, 29, 23, 24], output: 31}
tests:
  - {input: [10, 17, 22, 25, 17], output: 23}
  - {input: [25, 14, 22, 1, 6, 27], output: 66}
