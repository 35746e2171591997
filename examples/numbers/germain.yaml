description: The primes p for which 2p + 1 is prime too.
examples:
  - {input: 0, output: 2}
  - {input: 1, output: 3}
  - {input: 2, output: 5}
  - {input: 3, output: 11}
  - {input: 4, output: 23}
  - {input: 5, output: 29}
  - {input: 6, output: 41}
  - {input: 7, output: 53}
  - {input: 8, output: 83}
  - {input: 9, output: 89}
  - {input: 10, output: 113}
  - {input: 11, output: 131}
  - {input: 12, output: 173}
  - {input: 13, output: 179}
  - {input: 14, output: 191}
  - {input: 15, output: 233}
  - {input: 16, output: 239}
  - {input: 17, output: 251}
  - {input: 18, output: 281}
  - {input: 19, output: 293}
  - {input: 20, output: 359}
  - {input: 21, output: 419}
tests:
  - {input: 22, output: 431}
  - {input: 23, output: 443}
  - {input: 24, output: 491}
  - {input: 25, output: 509}
