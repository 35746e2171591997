description: The composite numbers.
examples:
  - {input: 0, output: 4}
  - {input: 1, output: 6}
  - {input: 2, output: 8}
  - {input: 3, output: 9}
  - {input: 4, output: 10}
  - {input: 5, output: 12}
  - {input: 6, output: 14}
  - {input: 7, output: 15}
  - {input: 8, output: 16}
  - {input: 9, output: 18}
  - {input: 10, output: 20}
  - {input: 11, output: 21}
  - {input: 12, output: 22}
  - {input: 13, output: 24}
  - {input: 14, output: 25}
  - {input: 15, output: 26}
  - {input: 16, output: 27}
  - {input: 17, output: 28}
  - {input: 18, output: 30}
  - {input: 19, output: 32}
  - {input: 20, output: 33}
  - {input: 21, output: 34}
tests:
  - {input: 22, output: 35}
  - {input: 23, output: 36}
  - {input: 24, output: 38}
  - {input: 25, output: 39}
