description: The highest reading less the lowest.
examples:
  - {input: [27, 4, 28, 8, 28, 11, 1], output: 27}
  - {input: [21, 19, 5, 13, 8], output: 16}
  - {input: [30, 26, 22, 19, 21, 4], output: 26}
  - {input: [12, 29, 18, 20, 11, 3, 11], output: 26}
  - {input: [21, 23, 5, 17, 19, 19, 8], output: 18}
  - {input: [30, 23, 27, 8, 8], output: 22}
  - {input: [9, 11, 9, 7], output: 4}
tests:
  - {input: [29, 15, 5, 20, 3, 21, 28], output: 26}
  - {input: [11, 26, 27, 10, 28, 19, 23], output: 18}
