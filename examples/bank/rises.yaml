description: Whether each reading is above the one before.
examples:
  - {input: [7, 29, 19, 15], output: [true, false, false]}
  - {input: [14, 20, 14, 20, 25, 10], output: [true, false, true, true, false]}
  - {input: [19, 12, 22, 4, 25, 30, 9], output: [false, true, false, true, true, false]}
  - {input: [29, 17, 8, 27], output: [false, false, true]}
  - {input: [29, 26, 3, 2, 12, 19, 16], output: [false, false, false, true, true, false]}
  - {input: [2, 14, 6, 13], output: [true, false, true]}
  - {input: [18, 8, 22, 14], output: [false, true, false]}
tests:
  - {input: [8, 21, 18, 4, 9], output: [true, false, false, true]}
  - {input: [26, 9, 9, 27, 8], output: [false, false, true, false]}
