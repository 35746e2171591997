# The general-purpose functions of a standard library.
unit: bits
variable: 2
open_literals: true
functions:
  - {price: 5, names: ["if", "not", "and", "or", "=", "<"]}
  - {price: 5, names: ["+", "-", "*", "mod", "inc", "dec"]}
  - {price: 5, names: ["nil", "cons", "car", "cdr", "null?", "length", "nth", "append", "take", "drop"]}
  - {price: 5, names: ["range", "map", "filter", "fold"]}
  - {price: 5, names: ["ord", "chr", "tuple", "get"]}
constants:
  - {price: 5, values: [0, 1, true, false]}
