description: Fibonacci's numbers.
examples:
  - {input: 0, output: 0}
  - {input: 1, output: 1}
  - {input: 2, output: 1}
  - {input: 3, output: 2}
  - {input: 4, output: 3}
  - {input: 5, output: 5}
  - {input: 6, output: 8}
  - {input: 7, output: 13}
  - {input: 8, output: 21}
  - {input: 9, output: 34}
  - {input: 10, output: 55}
  - {input: 11, output: 89}
  - {input: 12, output: 144}
  - {input: 13, output: 233}
  - {input: 14, output: 377}
  - {input: 15, output: 610}
  - {input: 16, output: 987}
  - {input: 17, output: 1597}
  - {input: 18, output: 2584}
  - {input: 19, output: 4181}
  - {input: 20, output: 6765}
  - {input: 21, output: 10946}
tests:
  - {input: 22, output: 17711}
  - {input: 23, output: 28657}
  - {input: 24, output: 46368}
  - {input: 25, output: 75025}
