description: The lesser of each two primes that are four apart.
examples:
  - {input: 0, output: 3}
  - {input: 1, output: 7}
  - {input: 2, output: 13}
  - {input: 3, output: 19}
  - {input: 4, output: 37}
  - {input: 5, output: 43}
  - {input: 6, output: 67}
  - {input: 7, output: 79}
  - {input: 8, output: 97}
  - {input: 9, output: 103}
  - {input: 10, output: 109}
  - {input: 11, output: 127}
  - {input: 12, output: 163}
  - {input: 13, output: 193}
  - {input: 14, output: 223}
  - {input: 15, output: 229}
  - {input: 16, output: 277}
  - {input: 17, output: 307}
  - {input: 18, output: 313}
  - {input: 19, output: 349}
  - {input: 20, output: 379}
  - {input: 21, output: 397}
tests:
  - {input: 22, output: 439}
  - {input: 23, output: 457}
  - {input: 24, output: 463}
  - {input: 25, output: 487}
