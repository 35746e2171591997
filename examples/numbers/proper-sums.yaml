description: The sum of the divisors of n + 1, without itself.
examples:
  - {input: 0, output: 0}
  - {input: 1, output: 1}
  - {input: 2, output: 1}
  - {input: 3, output: 3}
  - {input: 4, output: 1}
  - {input: 5, output: 6}
  - {input: 6, output: 1}
  - {input: 7, output: 7}
  - {input: 8, output: 4}
  - {input: 9, output: 8}
  - {input: 10, output: 1}
  - {input: 11, output: 16}
  - {input: 12, output: 1}
  - {input: 13, output: 10}
  - {input: 14, output: 9}
  - {input: 15, output: 15}
  - {input: 16, output: 1}
  - {input: 17, output: 21}
  - {input: 18, output: 1}
  - {input: 19, output: 22}
  - {input: 20, output: 11}
  - {input: 21, output: 14}
tests:
  - {input: 22, output: 1}
  - {input: 23, output: 36}
  - {input: 24, output: 6}
  - {input: 25, output: 16}
