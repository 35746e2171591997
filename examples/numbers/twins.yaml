description: The lesser of each two primes that are two apart.
examples:
  - {input: 0, output: 3}
  - {input: 1, output: 5}
  - {input: 2, output: 11}
  - {input: 3, output: 17}
  - {input: 4, output: 29}
  - {input: 5, output: 41}
  - {input: 6, output: 59}
  - {input: 7, output: 71}
  - {input: 8, output: 101}
  - {input: 9, output: 107}
  - {input: 10, output: 137}
  - {input: 11, output: 149}
  - {input: 12, output: 179}
  - {input: 13, output: 191}
  - {input: 14, output: 197}
  - {input: 15, output: 227}
  - {input: 16, output: 239}
  - {input: 17, output: 269}
  - {input: 18, output: 281}
  - {input: 19, output: 311}
  - {input: 20, output: 347}
  - {input: 21, output: 419}
tests:
  - {input: 22, output: 431}
  - {input: 23, output: 461}
  - {input: 24, output: 521}
  - {input: 25, output: 569}
