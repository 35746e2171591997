examples:
  - {input: [1, 2, 3], output: [18, 13, 10]}
  - {input: [10], output: [109]}
  - {input: [], output: []}
  - {input: [7, 40, 5, 12], output: [153, 34, 1609, 58]}
  - {input: [99, 0, -6], output: [45, 9, 9810]}
