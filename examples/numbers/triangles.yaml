description: The triangular numbers.
examples:
  - {input: 0, output: 0}
  - {input: 1, output: 1}
  - {input: 2, output: 3}
  - {input: 3, output: 6}
  - {input: 4, output: 10}
  - {input: 5, output: 15}
  - {input: 6, output: 21}
  - {input: 7, output: 28}
  - {input: 8, output: 36}
  - {input: 9, output: 45}
  - {input: 10, output: 55}
  - {input: 11, output: 66}
  - {input: 12, output: 78}
  - {input: 13, output: 91}
  - {input: 14, output: 105}
  - {input: 15, output: 120}
  - {input: 16, output: 136}
  - {input: 17, output: 153}
  - {input: 18, output: 171}
  - {input: 19, output: 190}
  - {input: 20, output: 210}
  - {input: 21, output: 231}
tests:
  - {input: 22, output: 253}
  - {input: 23, output: 276}
  - {input: 24, output: 300}
  - {input: 25, output: 325}
