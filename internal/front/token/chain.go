package token

import "github.com/kernport/kernport/grammar/ast"

// MaxChain is the longest that a chain such as a + b + c, or of else-ifs, may be.
const MaxChain = 250_000

// At this length the lexer stops, since the tokens alone would take too much memory.
const abandonedChain = 2 * MaxChain

// A chain counts the links that each make a tree one level higher.
type chain struct {
	first  ast.Span
	length int32
}

// A level holds the open chains inside one pair of brackets. Operators are counted by class,
// since in a.x < 1 && a.y < 1 && ... only one class adds to the height.
type level struct {
	expression
	commas, ifs chain
	// followsName is set for the ( of a function or an if, and isBlock for a { that holds statements.
	followsName, isBlock bool
	// statement is the index of the current statement's first token.
	statement int
}

type expression struct{ arithmetic, comparisons, assignments, affixes chain }

// A chainFinder finds long chains from the tokens alone, which spares building their tree.
type chainFinder struct {
	level
	around []level
	// read counts the tokens seen, and closed is the level that ended last.
	read   int
	closed level
}

// scan goes on through the tokens that a file has so far, and sets its LongChain and Abandoned.
func (c *chainFinder) scan(f *File) {
	for ; c.read < len(f.Tokens) && f.Abandoned == (ast.Span{}); c.read++ {
		longer := c.chainOf(f, c.read)
		if longer == nil {
			continue
		}
		if longer.length++; longer.length == 1 {
			longer.first = f.Tokens[c.read].Span
		} else if longer.length > MaxChain && f.LongChain == (ast.Span{}) {
			f.LongChain = longer.first
		} else if longer.length > abandonedChain {
			f.Abandoned = longer.first
		}
	}
}

// chainOf returns the chain that token i is a link of, or nil.
func (c *chainFinder) chainOf(f *File, i int) *chain {
	switch t, previous := f.Tokens[i], f.At(i-1); t.Kind {
	case LParen, LBracket, LBrace:
		c.around = append(c.around, c.level)
		c.level = level{
			followsName: previous.Kind == Ident && f.Words[previous.Word] != "return",
			isBlock:     t.Kind == LBrace && previous.Kind == RParen && c.closed.followsName,
			statement:   i + 1,
		}
		if t.Kind != LBrace && (previous.Kind == RParen || previous.Kind == RBracket) {
			return &c.around[len(c.around)-1].affixes
		}
	case RParen, RBracket, RBrace:
		if last := len(c.around) - 1; last >= 0 {
			c.closed, c.level, c.around = c.level, c.around[last], c.around[:last]
		}
		if t.Kind == RBrace {
			c.expression, c.commas = expression{}, chain{}
		}
	case Semicolon, Hash:
		c.expression, c.commas = expression{}, chain{}
		if t.Kind == Semicolon {
			c.isBlock, c.statement = len(c.around) > 0, i+1
		}
	case Comma:
		// The commas of tables, arguments and declarators make no chain.
		second := f.At(c.statement + 1).Kind
		if c.expression = (expression{}); c.isBlock && second != Ident && second != Star && f.At(c.statement).Kind != Number {
			return &c.commas
		}
	case Sign, Star, Amp, AndAnd, OrOr, ShiftLeft, ShiftRight, Operator:
		c.affixes = chain{}
		return &c.arithmetic
	case Less, Greater, GreaterEqual:
		c.affixes = chain{}
		return &c.comparisons
	case Assign, CompoundAssign, ShiftRightAssign, Question:
		c.affixes = chain{}
		return &c.assignments
	case Colon:
		c.affixes = chain{}
	case Dot, Arrow, Scope, Not, Tilde, Step:
		return &c.affixes
	case Ident:
		switch f.Words[t.Word] {
		case "sizeof":
			return &c.affixes
		case "if":
			if f.Words[previous.Word] != "else" {
				c.ifs = chain{}
			}
			return &c.ifs
		}
	}
	return nil
}
