examples:
  - {input: [1, 2, 3], output: [1046, 1083, 1120]}
  - {input: [10], output: [1379]}
  - {input: [], output: []}
  - {input: [7, 40, 5, 12], output: [1268, 2489, 1194, 1453]}
  - {input: [99, 0], output: [4672, 1009]}
