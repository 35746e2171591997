# The general-purpose functions of a standard library.
unit: bits
variable: 2
open_literals: true
functions:
  # Logic
  - {price: 5, names: ["if", "and", "or", "not", "=", "<", "min", "max"]}
  # Numbers
  - {price: 5, names: ["+", "-", "*", "div", "mod", "pow", "inc", "dec", "abs", "even?", "odd?"]}
  - {price: 5, names: ["sum", "product", "range", "from-to"]}
  # Lists
  - {price: 5, names: ["nil", "cons", "car", "cdr", "last", "init", "null?", "length", "nth"]}
  - {price: 5, names: ["take", "drop", "take-last", "drop-last", "append", "reverse", "concat"]}
  - {price: 5, names: ["insert-at", "remove-at", "set-at", "every", "rotate", "replicate"]}
  - {price: 5, names: ["member?", "count", "index", "remove", "minimum", "maximum"]}
  - {price: 5, names: ["sort", "unique", "group", "contains?", "find", "split", "join", "replace"]}
  - {price: 5, names: ["list", "tuple", "get", "zip"]}
  # Higher-order functions
  - {price: 5, names: ["map", "filter", "fold", "fold-left", "scan", "zip-with", "concat-map"]}
  - {price: 5, names: ["take-while", "drop-while", "all", "any", "sort-by"]}
  # Text
  - {price: 5, names: ["upper", "lower", "capitalize", "trim", "words", "show", "parse-int"]}
  - {price: 5, names: ["digit?", "letter?", "upper?", "ord", "chr"]}
constants:
  - {price: 5, values: [0, 1, true, false]}
