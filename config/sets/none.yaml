# Nothing but the settings' definitions and constants. A list of built-ins starts from this too.
unit: bits
variable: 2
open_literals: false
