description: The squares of the primes.
examples:
  - {input: 0, output: 4}
  - {input: 1, output: 9}
  - {input: 2, output: 25}
  - {input: 3, output: 49}
  - {input: 4, output: 121}
  - {input: 5, output: 169}
  - {input: 6, output: 289}
  - {input: 7, output: 361}
  - {input: 8, output: 529}
  - {input: 9, output: 841}
  - {input: 10, output: 961}
  - {input: 11, output: 1369}
  - {input: 12, output: 1681}
  - {input: 13, output: 1849}
  - {input: 14, output: 2209}
  - {input: 15, output: 2809}
  - {input: 16, output: 3481}
  - {input: 17, output: 3721}
  - {input: 18, output: 4489}
  - {input: 19, output: 5041}
  - {input: 20, output: 5329}
  - {input: 21, output: 6241}
tests:
  - {input: 22, output: 6889}
  - {input: 23, output: 7921}
  - {input: 24, output: 9409}
  - {input: 25, output: 10201}
