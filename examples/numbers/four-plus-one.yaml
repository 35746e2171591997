description: The primes that are one more than a multiple of four.
examples:
  - {input: 0, output: 5}
  - {input: 1, output: 13}
  - {input: 2, output: 17}
  - {input: 3, output: 29}
  - {input: 4, output: 37}
  - {input: 5, output: 41}
  - {input: 6, output: 53}
  - {input: 7, output: 61}
  - {input: 8, output: 73}
  - {input: 9, output: 89}
  - {input: 10, output: 97}
  - {input: 11, output: 101}
  - {input: 12, output: 109}
  - {input: 13, output: 113}
  - {input: 14, output: 137}
  - {input: 15, output: 149}
  - {input: 16, output: 157}
  - {input: 17, output: 173}
  - {input: 18, output: 181}
  - {input: 19, output: 193}
  - {input: 20, output: 197}
  - {input: 21, output: 229}
tests:
  - {input: 22, output: 233}
  - {input: 23, output: 241}
  - {input: 24, output: 257}
  - {input: 25, output: 269}
