# The list primitives of Ellis et al., DreamCoder (2021), all at one price.
unit: bits
variable: 2
open_literals: false
functions:
  - {price: 4, names: ["map", "unfold", "range", "nth", "fold", "length", "if"]}
  - {price: 4, names: ["+", "-", "*", "mod", "<", "=", "prime?", "square?"]}
  - {price: 4, names: ["nil", "cons", "car", "cdr", "null?"]}
constants:
  - {price: 4, values: [0, 1]}
