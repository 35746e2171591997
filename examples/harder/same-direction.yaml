description: Whether each move is like the one before, both up or neither.
examples:
  - {input: [19, 22, 26, 28], output: [true, true]}
  - {input: [13, 6, 1, 2, 24, 7], output: [true, false, true, false]}
  - {input: [5, 15, 16, 29, 11, 9], output: [true, true, false, true]}
  - {input: [20, 15, 20, 29], output: [false, true]}
  - {input: [20, 21, 16, 28], output: [false, false]}
  - {input: [3, 27, 8, 20, 23, 28], output: [false, false, true, true]}
  - {input: [4, 1, 1, 1, 27, 10, 15], output: [true, true, false, false, false]}
  - {input: [29, 18, 1, 1, 6], output: [true, true, false]}
  - {input: [11, 18, 2, 28, 23], output: [false, false, false]}
  - {input: [19, 28, 4, 9, 9], output: [false, false, false]}
tests:
  - {input: [28, 9, 7, 18, 3, 17, 7], output: [true, false, false, false, false]}
  - {input: [10, 23, 10, 11, 15, 8, 21], output: [false, false, true, false, false]}
