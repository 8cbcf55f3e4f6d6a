package expanded

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// A Copy is a unit with its macros expanded.
type Copy struct {
	*unit.Unit
	// Brought holds the tokens of the expansions, in order.
	Brought []Token
	// firstIn gives the index in Brought of the first token from each block of the text on.
	firstIn []int32
	origins edit.Map
	// written holds the expressions of the original by their spans.
	written func() *bySpan
}

const blockSize = 8

// A Token is a token of an expansion, with its place in the copy.
type Token struct {
	ast.Span
	macro.Token
	// Outermost is the name of the use that was expanded. The token may be in its arguments.
	Outermost ast.Span
}

// Of expands the macros of a scope, and has parse read the result. It returns nil if the unit uses none of them,
// or with the use at which the expansions grow too large.
func Of(u *unit.Unit, scope macro.Scope, parse func(string) *unit.Unit) (c *Copy, tooLarge ast.Span) {
	const mostTokens = 500_000
	c, growth := &Copy{}, 0
	var edits []edit.Edit
	replace := func(span ast.Span, text string) {
		edits, growth = append(edits, edit.Replace(span, text)), growth+len(text)-int(span.End-span.Start)
	}
	for i := 0; i < len(u.Tokens.Tokens); i++ {
		t := u.Tokens.Tokens[i]
		if t.Kind != token.Ident || scope.Lookup(u.Tokens.Words[t.Word]) == nil {
			continue
		}
		if t.InDirective {
			// With no definition left, a macro that names itself is not taken for one again.
			if d, _ := u.Tokens.DirectiveAt(t.Start); d.Name == "define" && i == d.First+2 {
				replace(d.Span, " ")
			}
			continue
		}
		if scope.At(u.Tokens.Words[t.Word], t.Start) == nil {
			continue
		}
		// Any macro may end in the name of another, which then takes the arguments.
		use := u.Tokens.Tokens[i:macro.UseEnd(u.Tokens, i, &macro.Definition{Function: true})]
		if slices.ContainsFunc(use, func(t token.Token) bool { return t.InDirective }) {
			continue
		}
		tokens, err := scope.Trace(u.Tokens, use)
		if err != nil || len(c.Brought) > mostTokens {
			return nil, t.Span
		}
		text, at := " "+macro.Join(tokens)+" ", 0
		if len(tokens) > cap(c.Brought)-len(c.Brought) {
			// Left to append, a long list would grow by a quarter at a time.
			c.Brought = slices.Grow(c.Brought, len(c.Brought)+len(tokens))
		}
		for _, made := range tokens {
			at += strings.Index(text[at:], made.Text) + len(made.Text)
			end := t.Start + ast.Pos(growth+at)
			c.Brought = append(c.Brought, Token{ast.Span{Start: end - ast.Pos(len(made.Text)), End: end}, made, t.Span})
		}
		replace(ast.Span{Start: t.Start, End: use[len(use)-1].End}, text)
		i += len(use) - 1
	}
	if c.Brought == nil {
		return nil, tooLarge
	}
	text, origins, _ := edit.Apply(u.Tokens.Source, edits, "\n") // they do not overlap
	c.Unit, c.origins = parse(string(text)), origins
	c.firstIn = make([]int32, len(text)/blockSize+1)
	for block, i := 0, 0; block < len(c.firstIn); block++ {
		for i < len(c.Brought) && int(c.Brought[i].Start) < block*blockSize {
			i++
		}
		c.firstIn[block] = int32(i)
	}
	c.written = sync.OnceValue(func() *bySpan { return expressionsOf(u.Tree) })
	return c, tooLarge
}

// bySpan files expressions under the sum of their ends. Unlike a map, that keeps neighbours together in memory.
type bySpan struct {
	all []ast.Expr
	// first gives the number of each bucket's first expression, from 1, and next that of the one after each.
	first, next []int32
}

const sumsInBucket = 8

func expressionsOf(tree *ast.File) *bySpan {
	b := &bySpan{first: make([]int32, len(tree.Source)/sumsInBucket*2+2)}
	ast.Walk(tree, func(node ast.Node) bool {
		if x, ok := node.(ast.Expr); ok {
			b.all = append(b.all, x)
		}
		return true
	})
	b.next = make([]int32, len(b.all))
	for i, x := range slices.Backward(b.all) {
		first := b.bucket(x.Range())
		b.next[i], *first = *first, int32(i+1)
	}
	return b
}

func (b *bySpan) bucket(span ast.Span) *int32 {
	return &b.first[min((int(span.Start)+int(span.End))/sumsInBucket, len(b.first)-1)]
}

func (b *bySpan) appendTo(found []ast.Expr, span ast.Span) []ast.Expr {
	for n := *b.bucket(span); n > 0; n = b.next[n-1] {
		if b.all[n-1].Range() == span {
			found = append(found, b.all[n-1])
		}
	}
	return found
}

// Within returns the tokens that expansions have put in a span of the copy.
func (c *Copy) Within(span ast.Span) []Token { return c.Brought[c.index(span.Start):c.index(span.End)] }

// index returns that of the first token of Brought that starts at or after a place.
func (c *Copy) index(pos ast.Pos) int {
	i := int(c.firstIn[pos/blockSize])
	for i < len(c.Brought) && c.Brought[i].Start < pos {
		i++
	}
	return i
}

// Written returns the expressions of the original that expand to just one of the copy.
// They are several where an argument takes a parameter's place, or a body that of a use.
func (c *Copy) Written(y ast.Expr) (found []ast.Expr) {
	span := y.Range()
	brought := c.Within(span)
	var starts, ends []ast.Pos
	if len(brought) > 0 && brought[0].Start == span.Start {
		starts = brought[0].Trace.Starts
	} else {
		starts = []ast.Pos{c.origins.Source(int(span.Start))}
	}
	if last := len(brought) - 1; last >= 0 && brought[last].End == span.End {
		ends = brought[last].Trace.Ends
	} else {
		ends = []ast.Pos{c.origins.Source(int(span.End-1)) + 1}
	}
	for _, start := range starts {
		for _, end := range ends {
			found = c.written().appendTo(found, ast.Span{Start: start, End: end})
		}
	}
	return found
}

// EachBrought visits the expressions of the copy that have a token of an expansion.
func (c *Copy) EachBrought(visit func(y ast.Expr)) {
	ast.Walk(c.Tree, func(node ast.Node) bool {
		span := node.Range()
		if i := c.index(span.Start); i == len(c.Brought) || c.Brought[i].Start >= span.End {
			return false
		}
		if y, ok := node.(ast.Expr); ok {
			visit(y)
		}
		return true
	})
}
