examples:
  - {input: [1, 2, 3], output: [11, 6, 3]}
  - {input: [10], output: [102]}
  - {input: [], output: []}
  - {input: [7, 40, 5, 12], output: [146, 27, 1602, 51]}
  - {input: [99, 0, -6], output: [38, 2, 9803]}
