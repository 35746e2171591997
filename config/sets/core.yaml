# The general-purpose functions of a standard library, in three classes: everyday, usual and rare.
unit: bits
variable: 2
open_literals: true
functions:
  - {price: 4, names: ["if", "=", "<", "+", "-"]}
  - {price: 4, names: ["cons", "car", "cdr", "length", "nth", "append", "take", "drop", "list"]}
  - {price: 4, names: ["map", "filter", "get"]}
  - {price: 5, names: ["not", "and", "or", "*", "mod", "inc", "dec", "even?", "sum", "range"]}
  - {price: 5, names: ["nil", "null?", "last", "init", "reverse", "sort", "minimum", "maximum"]}
  - {price: 5, names: ["member?", "count", "replicate", "concat", "unique", "tuple"]}
  - {price: 5, names: ["fold", "zip-with", "concat-map", "all", "any"]}
  - {price: 5, names: ["split", "join", "words", "upper", "lower", "show", "parse-int"]}
  - {price: 7, names: ["div", "pow", "abs", "min", "max", "odd?", "product", "from-to"]}
  - {price: 7, names: ["take-last", "drop-last", "insert-at", "remove-at", "set-at", "every"]}
  - {price: 7, names: ["rotate", "zip", "index", "remove", "group"]}
  - {price: 7, names: ["fold-left", "scan", "take-while", "drop-while", "sort-by"]}
  - {price: 7, names: ["contains?", "find", "replace", "capitalize", "trim"]}
  - {price: 7, names: ["digit?", "letter?", "upper?", "ord", "chr"]}
constants:
  - {price: 4, values: [0, 1]}
  - {price: 6, values: [true, false]}
