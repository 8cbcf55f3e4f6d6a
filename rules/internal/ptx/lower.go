package ptx

// An Operand is one output or input of an asm statement.
type Operand struct {
	Name       string // the name in brackets, if any
	Constraint string // without quotes: "=r", "+f", "l", "n"
}

// A Piece is either text, or a hole for an operand's expression.
type Piece struct {
	Text    string
	Operand int // an index into the operands, or -1 for Text
}

// Lowered is the C++ that replaces an asm statement.
type Lowered struct {
	Statements [][]Piece // each without its final semicolon
	Scoped     bool      // the statements declare locals, so they need braces
	Headers    []string  // the support headers that they use
	Caveats    []string  // sentences for the user, where the meaning is not wholly kept
}

// Options adjust a translation.
type Options struct {
	// NativeWarp makes a warp as wide as the hardware's, not 32 lanes.
	NativeWarp bool
}

// An UnsupportedError names the first instruction whose meaning cannot be kept.
type UnsupportedError struct {
	Instruction string // with its modifiers, as in "ld.shared.u32"
	Reason      string // a clause that says why, or "" if the instruction is unknown
}

func (e *UnsupportedError) Error() string {
	message := "inline PTX `" + e.Instruction + "` has no HIP equivalent"
	if e.Reason != "" {
		message += ": " + e.Reason
	}
	return message
}

// Lower translates an asm statement. The template is its decoded and
// concatenated string, and the operands are its outputs followed by its inputs.
// Every error is an *UnsupportedError.
func Lower(template string, operands []Operand, opts Options) (Lowered, error) {
	return Lowered{}, &UnsupportedError{Instruction: template}
}
