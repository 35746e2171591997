# Table 1 of Henderson, Incremental Learning in Inductive Programming (2009), with its weights.
unit: nats
variable: 0.4
open_literals: false
types: ["int", "bool", "[int]"]
functions:
  - {price: 2.0, names: ["=", "<"]}
  - {price: 2.1, names: ["nil", "cons"]}
  - {price: 2.5, names: ["if"]}
  - {price: 3.2, names: ["car", "cdr"]}
  - {price: 3.4, names: ["inc", "dec", "+", "*"]}
  - {price: 3.5, names: ["not", "and", "or"]}
  - {price: 4.0, names: ["paranat", "paralist"]}
  - {price: 4.5, names: ["analist"]}
constants:
  - {price: 3.4, values: [0, 1]}
  - {price: 3.5, values: [true, false]}
