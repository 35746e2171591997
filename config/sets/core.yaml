# The general-purpose functions of a standard library, each at the price that its built-in declares.
unit: bits
variable: 2
open_literals: true
standard_library: true
constants:
  - {price: 4, values: [0, 1]}
  - {price: 6, values: [true, false]}
