examples:
  - {input: [1, 2, 3], output: [14, 9, 6]}
  - {input: [10], output: [105]}
  - {input: [], output: []}
  - {input: [7, 40, 5, 12], output: [149, 30, 1605, 54]}
  - {input: [99, 0, -6], output: [41, 5, 9806]}
