define:
  - name: tariff
    type: int -> int
    code: (lambda (n) (+ (* n 37) 1009))
