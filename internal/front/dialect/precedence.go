package dialect

// The precedences that callers name. A higher one binds more tightly.
const (
	CommaPrecedence      = 1
	AssignmentPrecedence = 2
	UnaryPrecedence      = 15
)

// Precedence returns how tightly an infix operator binds. "?" is the conditional.
func Precedence(op string) int {
	switch op {
	case ".*", "->*":
		return 14
	case "*", "/", "%":
		return 13
	case "+", "-":
		return 12
	case "<<", ">>":
		return 11
	case "<=>":
		return 10
	case "<", ">", "<=", ">=":
		return 9
	case "==", "!=", "not_eq":
		return 8
	case "&", "bitand":
		return 7
	case "^", "xor":
		return 6
	case "|", "bitor":
		return 5
	case "&&", "and":
		return 4
	case "||", "or":
		return 3
	case ",":
		return CommaPrecedence
	}
	return AssignmentPrecedence
}
