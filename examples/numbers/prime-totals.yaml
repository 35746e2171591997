description: The running totals of the primes.
examples:
  - {input: 0, output: 2}
  - {input: 1, output: 5}
  - {input: 2, output: 10}
  - {input: 3, output: 17}
  - {input: 4, output: 28}
  - {input: 5, output: 41}
  - {input: 6, output: 58}
  - {input: 7, output: 77}
  - {input: 8, output: 100}
  - {input: 9, output: 129}
  - {input: 10, output: 160}
  - {input: 11, output: 197}
  - {input: 12, output: 238}
  - {input: 13, output: 281}
  - {input: 14, output: 328}
  - {input: 15, output: 381}
  - {input: 16, output: 440}
  - {input: 17, output: 501}
  - {input: 18, output: 568}
  - {input: 19, output: 639}
  - {input: 20, output: 712}
  - {input: 21, output: 791}
tests:
  - {input: 22, output: 874}
  - {input: 23, output: 963}
  - {input: 24, output: 1060}
  - {input: 25, output: 1161}
