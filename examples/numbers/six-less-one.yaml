description: The primes that are one less than a multiple of six.
examples:
  - {input: 0, output: 5}
  - {input: 1, output: 11}
  - {input: 2, output: 17}
  - {input: 3, output: 23}
  - {input: 4, output: 29}
  - {input: 5, output: 41}
  - {input: 6, output: 47}
  - {input: 7, output: 53}
  - {input: 8, output: 59}
  - {input: 9, output: 71}
  - {input: 10, output: 83}
  - {input: 11, output: 89}
  - {input: 12, output: 101}
  - {input: 13, output: 107}
  - {input: 14, output: 113}
  - {input: 15, output: 131}
  - {input: 16, output: 137}
  - {input: 17, output: 149}
  - {input: 18, output: 167}
  - {input: 19, output: 173}
  - {input: 20, output: 179}
  - {input: 21, output: 191}
tests:
  - {input: 22, output: 197}
  - {input: 23, output: 227}
  - {input: 24, output: 233}
  - {input: 25, output: 239}
