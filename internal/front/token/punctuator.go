package token

// alone holds the punctuators that start no longer one.
var alone = [256]Kind{'(': LParen, ')': RParen, '[': LBracket, ']': RBracket, '{': LBrace, '}': RBrace, ';': Semicolon, ',': Comma}

var singles = [256]Kind{
	':': Colon, '?': Question, '.': Dot, '=': Assign,
	'<': Less, '>': Greater, '*': Star, '&': Amp, '+': Sign, '-': Sign, '!': Not, '~': Tilde,
	'/': Operator, '%': Operator, '^': Operator, '|': Operator, '#': Hash,
}

var doubles = [256]Kind{
	':': Scope, '=': Operator, '<': ShiftLeft, '>': ShiftRight,
	'&': AndAnd, '|': OrOr, '+': Step, '-': Step, '#': Paste,
}

var beforeEquals = [256]Kind{
	'<': Operator, '!': Operator, '>': GreaterEqual,
	'+': CompoundAssign, '-': CompoundAssign, '*': CompoundAssign, '/': CompoundAssign,
	'%': CompoundAssign, '^': CompoundAssign, '&': CompoundAssign, '|': CompoundAssign,
}

// punctuator returns the longest punctuator that starts with the bytes a, b, c, if a does not stand alone.
func punctuator(a, b, c byte) (kind Kind, length int) {
	switch {
	case a == b && doubles[a] != None:
		if c == '=' && a == '<' {
			return CompoundAssign, 3
		}
		if c == '=' && a == '>' {
			return ShiftRightAssign, 3
		}
		return doubles[a], 2
	case b == '=' && beforeEquals[a] != None:
		if a == '<' && c == '>' {
			return Operator, 3
		}
		return beforeEquals[a], 2
	case a == '-' && b == '>':
		if c == '*' {
			return Operator, 3
		}
		return Arrow, 2
	case a == '.' && b == '.' && c == '.':
		return Ellipsis, 3
	case a == '.' && b == '*':
		return Operator, 2
	case singles[a] != None:
		return singles[a], 1
	}
	return Stray, 1
}
