description: The odd primes.
examples:
  - {input: 0, output: 3}
  - {input: 1, output: 5}
  - {input: 2, output: 7}
  - {input: 3, output: 11}
  - {input: 4, output: 13}
  - {input: 5, output: 17}
  - {input: 6, output: 19}
  - {input: 7, output: 23}
  - {input: 8, output: 29}
  - {input: 9, output: 31}
  - {input: 10, output: 37}
  - {input: 11, output: 41}
  - {input: 12, output: 43}
  - {input: 13, output: 47}
  - {input: 14, output: 53}
  - {input: 15, output: 59}
  - {input: 16, output: 61}
  - {input: 17, output: 67}
  - {input: 18, output: 71}
  - {input: 19, output: 73}
  - {input: 20, output: 79}
  - {input: 21, output: 83}
tests:
  - {input: 22, output: 89}
  - {input: 23, output: 97}
  - {input: 24, output: 101}
  - {input: 25, output: 103}
