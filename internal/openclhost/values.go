package openclhost

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

func (r *reader) isString(t macro.Token) bool {
	return t.Kind == token.String || t.Kind == token.Ident && r.variables[t.Text] != nil
}

var (
	// wrappers give their argument as a string, and accessors their object.
	wrappers  = []string{"std::string", "string", "std::to_string", "to_string", "strdup", "std::string_view"}
	accessors = []string{".c_str()", ".str()", ".data()"}
)

func spelled(tokens []macro.Token) string {
	var all strings.Builder
	for _, t := range tokens {
		all.WriteString(t.Text)
	}
	return all.String()
}

// bare drops the parentheses, casts and calls around an operand that do not change its text.
func bare(tokens []macro.Token) []macro.Token {
	for {
		open := slices.IndexFunc(tokens, func(t macro.Token) bool { return t.Kind == token.LParen })
		if open < 0 {
			return tokens
		}
		items, length := group(tokens[open:])
		switch last := len(tokens); {
		case last > 4 && slices.Contains(accessors, spelled(tokens[last-4:])):
			tokens = tokens[:last-4]
		case len(items) != 1:
			return tokens
		case open+length == last && (open == 0 || slices.Contains(wrappers, spelled(tokens[:open]))):
			tokens = items[0]
		case open == 0 && slices.Contains([]string{"char*", "constchar*", "int", "unsigned", "size_t"}, spelled(items[0])):
			tokens = tokens[length:]
		default:
			return tokens
		}
	}
}

// operands returns what an expression joins: with + or <<, or as the lines of a source in braces.
func (r *reader) operands(tokens []macro.Token) [][]macro.Token {
	if items, length := group(tokens); length == len(tokens) && length > 0 && tokens[0].Kind == token.LBrace {
		return slices.DeleteFunc(items, func(item []macro.Token) bool {
			return slices.Contains([]string{"", "0", "NULL", "nullptr"}, spelled(item))
		})
	}
	return split(tokens, token.Sign, token.ShiftLeft)
}

func (r *reader) isOneString(tokens []macro.Token) bool {
	if tokens = bare(tokens); len(tokens) == 0 || len(split(tokens, token.Comma, token.Question)) > 1 {
		return false
	}
	operands := r.operands(tokens)
	switch {
	case tokens[0].Kind == token.LBrace:
		// Braces with more after them are their own only operand.
		return len(operands) > 0 && len(operands[0]) < len(tokens) && !slices.ContainsFunc(operands, func(item []macro.Token) bool { return !r.isOneString(item) }) && r.areLines(operands)
	case len(operands) > 1:
		return slices.ContainsFunc(operands, r.isOneString)
	}
	return !slices.ContainsFunc(tokens, func(t macro.Token) bool { return !r.isString(t) })
}

// areLines tells the pieces of one source from a table of names, options or whole programs.
func (r *reader) areLines(items [][]macro.Token) bool {
	return len(items) == 1 || slices.ContainsFunc(items, func(item []macro.Token) bool {
		value := r.evaluate(item, func(*text) {}).value
		return isCode(value) && (!holdsKernel(value) || !isBalanced(value))
	})
}

// value returns the string that an expression makes, with holes for what it cannot know.
func (r *reader) value(tokens []macro.Token) text {
	return r.evaluate(tokens, func(used *text) { used.isPart = true })
}

func (r *reader) evaluate(tokens []macro.Token, use func(*text)) text {
	if tokens = bare(tokens); len(tokens) == 0 {
		return text{}
	}
	if constant, known := r.constant(tokens); known {
		return textAt(constant, r.placeOf(tokens[0]))
	}
	var parts []text
	if operands := r.operands(tokens); len(operands) > 1 || len(operands) == 1 && len(operands[0]) < len(tokens) {
		for _, operand := range operands {
			parts = append(parts, r.evaluate(operand, use))
		}
		return joined(parts...)
	}
	for _, t := range tokens {
		switch variable := r.variables[t.Text]; {
		case t.Kind == token.String && isQuotedCall(t):
		case t.Kind == token.String:
			parts = append(parts, r.stringOf(t))
		case t.Kind == token.Char && len(tokens) == 1 && len(t.Text) > 2:
			parts = append(parts, literal(`"`+t.Text[1:len(t.Text)-1]+`"`, r.placeOf(t)))
		case variable != nil && len(tokens) == 1:
			use(variable)
			parts = append(parts, *variable)
		case tokens[len(tokens)-1].Text == "endl":
			return textAt("\n", r.placeOf(t))
		default:
			return textAt(hole, r.placeOf(tokens[0]))
		}
	}
	return joined(parts...)
}

// isQuotedCall tells the string that a macro makes of a call that it checks, for a message.
func isQuotedCall(t macro.Token) bool {
	return t.Origins == nil && strings.Contains(t.Text, `\"`) && !strings.Contains(t.Text, "kernel ") && !strings.HasSuffix(t.Text, `}"`)
}

func (r *reader) stringOf(t macro.Token) text {
	if len(t.Origins) == 1 && t.Origins[0].File == r.file {
		return literal(t.Text, r.placeOf(t))
	}
	// What # made a string of is written after some parenthesis.
	made := textAt(literal(t.Text, 0).value, r.placeOf(t))
	if t.Origins == nil && strings.Contains(made.value, `\`) {
		made = textAt(withEscapesRead(made.value), r.placeOf(t))
	}
	for i, before := range r.statement {
		if before.Kind == token.LParen && t.Origins == nil && r.locate(made, r.statement[i+1:]) {
			return made
		}
	}
	return textAt(made.value, r.placeOf(t))
}

// withEscapesRead reads each backslash outside a literal as an escape, since # does not double those.
func withEscapesRead(spelling string) string {
	var value strings.Builder
	for rest := spelling; rest != ""; {
		length := 1
		if rest[0] == '"' || rest[0] == '\'' {
			length = quotedLength(rest)
		} else if rest[0] == '\\' && len(rest) > 1 {
			sequence, meant := token.Escape(rest)
			value.WriteString(meant)
			rest = rest[len(sequence):]
			continue
		}
		value.WriteString(rest[:length])
		rest = rest[length:]
	}
	return value.String()
}

// locate gives a text the places of the tokens that spell it, and reports whether they do.
func (r *reader) locate(t text, tokens []token.Token) bool {
	taken := ast.Pos(0)
	for at := 0; at < len(t.value); {
		if len(tokens) == 0 {
			return false
		}
		start := tokens[0].Start + taken
		length, spelling := 1, r.file.Source[start:tokens[0].End]
		switch {
		case t.value[at] == ' ':
			start--
		case spelling == `\` && t.value[at] < ' ' && len(tokens) > 1:
			// An escape, such as \n, takes the first letter of the next token.
			if tokens, taken = tokens[1:], 1; tokens[0].End == tokens[0].Start+1 {
				tokens, taken = tokens[1:], 0
			}
		case strings.HasPrefix(t.value[at:], spelling):
			length, tokens, taken = len(spelling), tokens[1:], 0
		default:
			return false
		}
		for i := range length {
			t.places[at+i] = start + ast.Pos(i)
		}
		at += length
	}
	return len(tokens) > 0 && tokens[0].Kind == token.RParen
}

var arithmetic = strings.Fields("+ - * / % << >> & | ^ ( )")

// constant evaluates an integer expression.
func (r *reader) constant(tokens []macro.Token) (string, bool) {
	var words []string
	for _, t := range tokens {
		word := t.Text
		if value, known := r.constants[word]; known {
			word = "(" + value + ")"
		} else if _, isInteger := token.Unsigned(word); !isInteger && !slices.Contains(arithmetic, word) {
			return "", false
		}
		words = append(words, word)
	}
	if words == nil {
		return "", false
	}
	file := token.Lex(strings.Join(words, " "))
	return strconv.FormatInt(macro.NewState().Values(file, file.Tokens)[0], 10), true
}

var conversion = lazy.Regexp(`%([-+ #0]*\d*(?:\.\d+)?)[hlzjtL]*([a-zA-Z%])`)

var signedVerbs = strings.NewReplacer("i", "d", "u", "d")

// formatted returns what sprintf would write.
func (r *reader) formatted(formatTokens []macro.Token, args [][]macro.Token) text {
	format, done := r.value(formatTokens), 0
	var parts []text
	for _, m := range conversion().FindAllStringSubmatchIndex(format.value, -1) {
		flags, verb, place := format.value[m[2]:m[3]], format.value[m[4]:m[5]], format.places[m[0]]
		filled := textAt("%", place)
		if verb != "%" {
			if filled = textAt(hole, place); len(args) > 0 && verb == "s" {
				filled = r.value(args[0])
			} else if len(args) > 0 {
				filled = textAt(r.number(flags, verb, bare(args[0])), place)
			}
			args = args[min(1, len(args)):]
		}
		parts, done = append(parts, format.slice(done, m[0]), filled), m[1]
	}
	return joined(append(parts, format.slice(done, len(format.value)))...)
}

func (r *reader) number(flags, verb string, tokens []macro.Token) string {
	if value, known := r.constant(tokens); known && strings.ContainsAny(verb, "diuxX") {
		whole, _ := strconv.ParseInt(value, 10, 64) // constant wrote it
		return fmt.Sprintf("%"+flags+signedVerbs.Replace(verb), whole)
	}
	if fraction, err := strconv.ParseFloat(strings.TrimRight(spelled(tokens), "fF"), 64); err == nil && strings.ContainsAny(verb, "feE") {
		return fmt.Sprintf("%"+flags+verb, fraction)
	}
	return hole
}
