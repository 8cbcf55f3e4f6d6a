package integers

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/rules/internal/pass"
)

// An enumeration is one of the toolkit's whose numbers differ in the target.
type enumeration struct {
	name string
	// members has one for each of the source's numbers, in their order.
	members []names.Numbered
	// isStatus is set for error codes, which programs pass around and print as integers without reading them.
	isStatus bool
}

// fromLibrary stands for an integer that a call of the toolkit reads or writes, and that so holds the target's numbers.
var fromLibrary = &enumeration{}

// enumerations remembers the result by each of the enumeration's names.
var enumerations sync.Map

// Conversions name only the enumerators that this ROCm has.
const oldestROCm release.Version = 604

func enumerationNamed(name string, to ast.Dialect) *enumeration {
	if !names.IsRenumbered(name, to) {
		return nil
	}
	if known, ok := enumerations.Load(name); ok {
		return known.(*enumeration)
	}
	rows := names.Renumbered(name, to)
	if first := rows[0].Enumeration[0]; first != name {
		known, _ := enumerations.LoadOrStore(strings.Clone(name), enumerationNamed(first, to))
		return known.(*enumeration)
	}
	name = rows[0].Enumeration[0] // the table's text, and not a file's
	e := &enumeration{name: name, isStatus: strings.Contains(name, "Status") || strings.Contains(name, "Error") || strings.Contains(name, "Result")}
	for _, row := range rows {
		// A name that only one side has may borrow the counterpart of another.
		borrows := slices.ContainsFunc(rows, func(other names.Numbered) bool {
			return other.Counterpart == row.Counterpart && other.Number == other.ItsNumber && other.Number != row.Number
		})
		pair, _ := names.FromCUDA(row.Name)
		if _, isTaken := e.numbered(row.Number); !borrows && !isTaken && pair.SinceHIP <= oldestROCm {
			e.members = append(e.members, row)
		}
	}
	slices.SortFunc(e.members, func(a, b names.Numbered) int { return cmp.Compare(a.Number, b.Number) })
	if !slices.ContainsFunc(e.members, isRenumbered) {
		e = nil
	}
	known, _ := enumerations.LoadOrStore(name, e)
	return known.(*enumeration)
}

func isRenumbered(n names.Numbered) bool { return n.Number != n.ItsNumber || n.Varies }

func (e *enumeration) numbered(number int64) (names.Numbered, bool) {
	if i := slices.IndexFunc(e.members, func(n names.Numbered) bool { return n.Number == number }); i >= 0 {
		return e.members[i], true
	}
	return names.Numbered{}, false
}

// movedZero returns the counterpart of the enumerator that is 0, unless that is 0 too.
func (e *enumeration) movedZero() string {
	if zero, ok := e.numbered(0); ok && zero.ItsNumber != 0 {
		return zero.Counterpart
	}
	return ""
}

func (e *enumeration) keepsOrder() bool {
	return slices.IsSortedFunc(e.members, func(a, b names.Numbered) int { return cmp.Compare(a.ItsNumber, b.ItsNumber) })
}

func enumerationType(p *pass.Pass, t sema.Type) *enumeration {
	if t.Kind != sema.Opaque {
		return nil
	}
	return enumerationNamed(t.Name(), p.To)
}

func enumeratorNamed(name string, to ast.Dialect) (names.Numbered, *enumeration) {
	if !mayBeToolkits(name) {
		return names.Numbered{}, nil
	}
	n, ok := names.NumberOf(name, to)
	if !ok || len(n.Enumeration) == 0 {
		return n, nil
	}
	return n, enumerationNamed(n.Enumeration[0], to)
}

func enumeratorOf(p *pass.Pass, x ast.Expr) (names.Numbered, *enumeration) {
	if !pass.IsName(x) || p.Info.Resolve(x) != nil {
		return names.Numbered{}, nil
	}
	return enumeratorNamed(p.FollowAliases(sema.LastName(x)), p.To)
}

// enumerationOf returns the enumeration whose target's numbers an expression has in the output, or nil.
func enumerationOf(p *pass.Pass, x ast.Expr) *enumeration {
	x = sema.Bare(x)
	if to, _, isCast := castOf(p, x); isCast {
		return enumerationType(p, to)
	}
	switch x := x.(type) {
	case *ast.Conditional:
		return cmp.Or(enumerationOf(p, x.Then), enumerationOf(p, x.Else))
	case *ast.Binary:
		// Flags are joined by their names.
		if x.Op == "|" || x.Op == "&" {
			return joinedFlags(p, x)
		} else if x.Op != "=" {
			return nil
		}
	case *ast.Ident, *ast.Qualified:
		if _, e := enumeratorOf(p, x); e != nil {
			return e
		} else if own := p.Info.Resolve(x); own != nil && isGivenToLibrary(p, own[0]) {
			return fromLibrary
		}
	case *ast.Type, nil:
		return nil
	}
	return enumerationType(p, typeOf(p, x))
}

func joinedFlags(p *pass.Pass, b *ast.Binary) *enumeration {
	if e := enumerationOf(p, b.Y); e != nil && e == enumerationOf(p, b.X) {
		return e
	}
	return nil
}

// isGivenToLibrary reports whether a call of the toolkit takes the address of an integer variable.
func isGivenToLibrary(p *pass.Pass, s *sema.Symbol) (found bool) {
	if s.Info != p.Info || !s.Local {
		return false
	}
	function := p.Info.FunctionAt(s.Start)
	if function == nil || function.Definition == nil || !p.Info.SymbolType(s).IsInteger() {
		return false
	}
	p.EachUse(s.Name, func(i int) {
		t := p.Tokens.At(i)
		if found || p.Kind(i-1) != token.Amp || p.Kind(i-2) == token.Ident || !function.Contains(t.Start) {
			return
		}
		ast.Walk(function.Definition, func(node ast.Node) bool {
			if found || !node.Range().Contains(t.Start) {
				return false
			}
			if call, ok := node.(*ast.Call); ok {
				_, found = toolkitFunction(p, call)
			}
			return true
		})
	})
	return found
}
