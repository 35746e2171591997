description: The numbers with four divisors.
examples:
  - {input: 0, output: 6}
  - {input: 1, output: 8}
  - {input: 2, output: 10}
  - {input: 3, output: 14}
  - {input: 4, output: 15}
  - {input: 5, output: 21}
  - {input: 6, output: 22}
  - {input: 7, output: 26}
  - {input: 8, output: 27}
  - {input: 9, output: 33}
  - {input: 10, output: 34}
  - {input: 11, output: 35}
  - {input: 12, output: 38}
  - {input: 13, output: 39}
  - {input: 14, output: 46}
  - {input: 15, output: 51}
  - {input: 16, output: 55}
  - {input: 17, output: 57}
  - {input: 18, output: 58}
  - {input: 19, output: 62}
  - {input: 20, output: 65}
  - {input: 21, output: 69}
tests:
  - {input: 22, output: 74}
  - {input: 23, output: 77}
  - {input: 24, output: 82}
  - {input: 25, output: 85}
