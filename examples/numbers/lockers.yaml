description: How many times locker n + 1 is touched, if pupil k touches every kth.
examples:
  - {input: 0, output: 1}
  - {input: 1, output: 2}
  - {input: 2, output: 2}
  - {input: 3, output: 3}
  - {input: 4, output: 2}
  - {input: 5, output: 4}
  - {input: 6, output: 2}
  - {input: 7, output: 4}
  - {input: 8, output: 3}
  - {input: 9, output: 4}
  - {input: 10, output: 2}
  - {input: 11, output: 6}
  - {input: 12, output: 2}
  - {input: 13, output: 4}
  - {input: 14, output: 4}
  - {input: 15, output: 5}
  - {input: 16, output: 2}
  - {input: 17, output: 6}
  - {input: 18, output: 2}
  - {input: 19, output: 6}
  - {input: 20, output: 4}
  - {input: 21, output: 4}
tests:
  - {input: 22, output: 2}
  - {input: 23, output: 8}
  - {input: 24, output: 3}
  - {input: 25, output: 4}
