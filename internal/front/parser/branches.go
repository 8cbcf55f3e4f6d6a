package parser

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// branches decides which #if branches a reading of the file has in it.
//
// Branches that hold whole statements are all read at once. Where they are
// alternatives inside one construct, each reading takes one of them.
type branches struct {
	file         *token.File
	conditionals []*token.Conditional
	// runs holds the ranges of tokens that are directives with no code between.
	runs      []tokenRange
	exclusive map[*token.Conditional]bool
	// unread holds the branches with code that no reading has had yet.
	unread map[*token.Branch]bool
	// lopsided is set if some branch has brackets that it does not pair.
	lopsided bool
	readings int
}

func newBranches(file *token.File) *branches {
	b := &branches{file: file, conditionals: file.Conditionals()}
	if len(b.conditionals) == 0 {
		return b
	}
	b.exclusive, b.unread = map[*token.Conditional]bool{}, map[*token.Branch]bool{}
	b.runs = directiveRuns(file)
	depths := bracketDepths(file)
	for _, c := range b.conditionals {
		filled, whole, disabled := 0, true, false
		for _, branch := range c.Branches {
			first, last, ok := b.codeIn(branch)
			if !ok {
				continue
			}
			filled++
			b.unread[branch] = true
			balanced := depths[branch.Body.Start] == depths[branch.Body.End]
			b.lopsided = b.lopsided || !balanced
			whole = whole && balanced && b.holdsStatements(first, last)
			disabled = disabled || file.Disabled(branch)
		}
		b.exclusive[c] = !whole && (filled > 1 || disabled)
	}
	return b
}

// bracketDepths gives the nesting at both ends of each #if and its like, and at the end of the file, all branches counted.
func bracketDepths(file *token.File) map[ast.Pos]int32 {
	depths := map[ast.Pos]int32{}
	var depth int32
	position := 0
	advance := func(limit int) {
		for _, t := range file.Tokens[position:limit] {
			depth += nesting[t.Kind]
		}
	}
	for _, d := range file.Directives {
		advance(d.First)
		if position = d.Limit; strings.HasPrefix(d.Name, "if") || strings.HasPrefix(d.Name, "e") {
			depths[d.Start], depths[d.End] = depth, depth
		}
	}
	advance(len(file.Tokens))
	depths[ast.Pos(len(file.Source))] = depth
	return depths
}

var nesting = [256]int32{
	token.LParen: 1, token.LBracket: 1, token.LBrace: 1, token.RParen: -1, token.RBracket: -1, token.RBrace: -1,
}

type tokenRange struct{ first, limit int }

func directiveRuns(file *token.File) (runs []tokenRange) {
	for _, d := range file.Directives {
		if last := len(runs) - 1; last >= 0 && runs[last].limit == d.First {
			runs[last].limit = d.Limit
		} else {
			runs = append(runs, tokenRange{d.First, d.Limit})
		}
	}
	return runs
}

// nearestCode returns i for a token of code. For one in a directive it returns the code on both sides.
func (b *branches) nearestCode(i int) (before, after int) {
	if !b.file.At(i).InDirective {
		return i, i
	}
	run := b.runs[sort.Search(len(b.runs), func(n int) bool { return b.runs[n].limit > i })]
	return run.first - 1, run.limit
}

func (b *branches) codeIn(branch *token.Branch) (first, last int, ok bool) {
	_, first = b.nearestCode(branch.First)
	last, _ = b.nearestCode(branch.Limit - 1)
	return first, last, first <= last
}

func (b *branches) holdsStatements(first, last int) bool {
	before, _ := b.nearestCode(first - 1)
	ends := func(k token.Kind) bool { return k == token.Semicolon || k == token.RBrace }
	opener, previous := b.file.Tokens[first], b.file.At(before).Kind
	starts := ends(previous) || previous == token.LBrace || previous == token.Colon || previous == token.None
	return starts && ends(b.file.Tokens[last].Kind) && nesting[opener.Kind] >= 0 && b.file.Spelling(opener) != "else"
}

// next chooses a reading. It returns the branches left out, in order, and the
// text that no earlier reading had.
func (b *branches) next() (hidden []*token.Branch, fresh []ast.Span) {
	wanted := map[*token.Branch]bool{}
	for branch := range b.unread {
		for ; branch != nil && !wanted[branch]; branch = branch.Of.Parent {
			wanted[branch] = true
		}
	}
	left := map[*token.Branch]bool{}
	for _, c := range b.conditionals {
		chosen := b.choose(c, wanted)
		for _, branch := range c.Branches {
			switch {
			case left[c.Parent]:
				left[branch] = true
			case b.exclusive[c] && branch != chosen:
				left[branch] = true
				hidden = append(hidden, branch)
			case b.unread[branch]:
				delete(b.unread, branch)
				fresh = append(fresh, branch.Body)
			}
		}
	}
	slices.SortFunc(hidden, func(x, y *token.Branch) int { return x.First - y.First })
	return hidden, outermost(fresh)
}

// outermost sorts spans that nest, and drops the inner ones.
func outermost(spans []ast.Span) []ast.Span {
	slices.SortFunc(spans, func(x, y ast.Span) int { return int(x.Start - y.Start) })
	kept := spans[:0]
	for _, s := range spans {
		if len(kept) == 0 || s.Start >= kept[len(kept)-1].End {
			kept = append(kept, s)
		}
	}
	return kept
}

// forget spares further readings the branches inside bodies that are not wanted.
func (b *branches) forget(bodies []ast.Span) {
	for branch := range b.unread {
		i := sort.Search(len(bodies), func(i int) bool { return bodies[i].End > branch.Body.Start })
		if i < len(bodies) && bodies[i].Start < branch.Body.Start && branch.Body.End < bodies[i].End {
			delete(b.unread, branch)
		}
	}
}

// choose prefers a branch with unread code. One under #if 0 comes last, and by itself never first.
func (b *branches) choose(c *token.Conditional, wanted map[*token.Branch]bool) *token.Branch {
	var fallback, disabled *token.Branch
	for _, branch := range c.Branches {
		switch {
		case b.file.Disabled(branch):
			disabled = branch
		case wanted[branch]:
			return branch
		case fallback == nil:
			fallback = branch
		}
	}
	if wanted[disabled] && b.readings > 0 {
		return disabled
	}
	return fallback
}

// read adds a reading's tokens to a view.
func (b *branches) read(v *viewer, hidden []*token.Branch) {
	b.readings++
	position := 0
	for _, d := range b.file.Directives {
		if d.First < position {
			continue
		}
		v.add(b.file.Tokens[position:d.First])
		position = d.Limit
		if len(hidden) > 0 && hidden[0].First == position {
			position, hidden = hidden[0].Limit, hidden[1:]
		}
	}
	v.add(b.file.Tokens[position:])
}
