package lockstep

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// An access is a read or write of memory that threads share.
type access struct {
	// root is the shared variable or pointer parameter that it goes through.
	root                *sema.Symbol
	indices             []index
	isWrite, isVolatile bool
	// leader is the condition, such as threadIdx.x == 0, that picks the one thread that makes it.
	leader string
}

// An index is a sum, with its terms spelled and sorted.
type index struct {
	own, common []string
	offset      int
	// isUnknown is set for a pointer that is handed to code that is not followed.
	isUnknown bool
}

// mostTerms bounds a sum, which doubles with each line of b = a + a, and mostIndices the subscripts of an access.
const mostTerms, mostIndices = 64, 16

func (i index) plus(other index) index {
	return index{sumOf(i.own, other.own), sumOf(i.common, other.common), i.offset + other.offset, i.isUnknown || other.isUnknown}
}

// sumOf joins lists of terms. Too many become one term, which equals only the same sum.
func sumOf(a, b []string) []string {
	terms := slices.Sorted(slices.Values(slices.Concat(a, b)))
	if len(terms) > mostTerms {
		return []string{fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(terms, "+"))))}
	}
	return terms
}

// remembered works out a fact once. Chains and definitions lead to the same expression again and again.
func remembered[Key comparable, Fact any](facts map[Key]Fact, key Key, find func() Fact) Fact {
	fact, known := facts[key]
	if !known {
		fact = find()
		facts[key] = fact
	}
	return fact
}

// shifted adds to the last index, as pointer arithmetic does.
func (a access) shifted(by index) access {
	a.indices = slices.Clone(a.indices)
	if last := len(a.indices) - 1; last >= 0 {
		a.indices[last] = a.indices[last].plus(by)
	}
	return a
}

func (a access) isPerThread() bool {
	return slices.ContainsFunc(a.indices, func(i index) bool { return i.own != nil })
}

func (a access) sameThreadTerms(b access) bool {
	return slices.EqualFunc(a.indices, b.indices, func(i, j index) bool { return slices.Equal(i.own, j.own) && !i.isUnknown && !j.isUnknown })
}

func (a access) samePlace(b access) bool {
	return a.sameThreadTerms(b) && slices.EqualFunc(a.indices, b.indices, func(i, j index) bool { return slices.Equal(i.common, j.common) && i.offset == j.offset })
}

// definition returns the expression that a variable starts as, if it is at most stepped afterwards.
func (s *synchronizer) definition(id *ast.Ident) ast.Expr {
	v := s.private(id)
	if v == nil || v.Kind != sema.Variable || v.Declarator == nil || s.reassigned[v] || id.Start < v.Declarator.End {
		return nil
	}
	return v.Declarator.Init
}

type signedTerm struct {
	x    ast.Expr
	sign int
}

func (s *synchronizer) indexOf(x ast.Expr, sign int) index {
	return remembered(s.indices, signedTerm{x, sign}, func() index { return s.findIndex(x, sign) })
}

func (s *synchronizer) findIndex(x ast.Expr, sign int) index {
	switch n := x.(type) {
	case *ast.Paren:
		return s.indexOf(n.X, sign)
	case *ast.Literal:
		if value, ok := token.Integer(n.Text); ok {
			return index{offset: sign * int(value)}
		}
	case *ast.Binary:
		if second, adds := map[string]int{"+": sign, "-": -sign}[n.Op]; adds {
			return s.indexOf(n.X, sign).plus(s.indexOf(n.Y, second))
		}
	case *ast.Ident:
		if init := s.definition(n); init != nil && s.varies(init) {
			return s.indexOf(init, sign)
		}
	}
	term := []string{s.Tokens.Compact(x.Range())}
	if sign < 0 {
		term[0] = "-" + term[0]
	}
	if s.varies(x) {
		return index{own: term}
	}
	return index{common: term}
}

// pointee returns the place that a pointer, or an array's name, points to.
func (s *synchronizer) pointee(x ast.Expr) (access, bool) {
	a := remembered(s.pointees, x, func() access { return orNone(s.findPointee(x)) })
	return a, a.root != nil
}

func orNone(a access, ok bool) access {
	if !ok {
		return access{}
	}
	return a
}

func (s *synchronizer) findPointee(x ast.Expr) (access, bool) {
	if to, operand, isCast := s.Info.CastType(x); isCast && to.IsDerived() {
		a, ok := s.pointee(operand)
		a.isVolatile = a.isVolatile || pass.Holds(x, func(word *ast.Keyword) bool {
			return word.Text == "volatile" && word.Start < operand.Range().Start
		})
		return a, ok
	}
	switch n := x.(type) {
	case *ast.Paren:
		return s.pointee(n.X)
	case *ast.Unary:
		if n.Op == "&" {
			return s.place(n.X)
		}
	case *ast.Binary:
		if sign, adds := map[string]int{"+": 1, "-": -1}[n.Op]; adds {
			a, ok := s.pointee(n.X)
			return a.shifted(s.indexOf(n.Y, sign)), ok
		}
	case *ast.Index, *ast.Member:
		a, ok := s.place(n)
		if len(a.indices) < mostIndices {
			a.indices = append(slices.Clip(a.indices), index{})
		}
		return a, ok && !isPointer(s.Info.TypeOf(n))
	case *ast.Ident:
		return s.namedPointee(n)
	}
	return access{}, false
}

func isPointer(t sema.Type) bool { return t.IsDerived() && !t.IsArray() }

func (s *synchronizer) namedPointee(id *ast.Ident) (access, bool) {
	v := s.Info.Lookup(id.Name, id.Start)
	if v == nil || v.Declarator == nil || v.Kind == sema.Func || !s.Info.SymbolType(v).IsDerived() && !sema.HasKeyword(v.Specs, "auto") {
		return access{}, false
	}
	own := access{root: v, indices: []index{{}}, isVolatile: sema.HasKeyword(v.Specs, "volatile")}
	if init := s.definition(id); init != nil {
		if a, ok := s.pointee(init); ok {
			a.isVolatile = a.isVolatile || own.isVolatile
			return a, true
		}
	}
	return own, s.private(id) == nil || v.Kind == sema.Parameter || isPointer(s.Info.SymbolType(v))
}

// place returns the shared memory that an lvalue names.
func (s *synchronizer) place(x ast.Expr) (access, bool) {
	switch n := x.(type) {
	case *ast.Paren:
		return s.place(n.X)
	case *ast.Index:
		a, ok := s.pointee(n.X)
		return a.shifted(s.indexOf(n.Index, 1)), ok
	case *ast.Unary:
		if n.Op == "*" {
			return s.pointee(n.X)
		}
	case *ast.Member:
		if n.Arrow {
			return s.pointee(n.X)
		}
		a := remembered(s.records, n.X, func() access { return orNone(s.place(n.X)) })
		return a, a.root != nil
	case *ast.Ident:
		if v := s.Info.Lookup(n.Name, n.Start); v != nil && v.Span != n.Span && s.Info.Placed(v.Specs) == ast.SpaceShared && !s.Info.SymbolType(v).IsArray() {
			return access{root: v, indices: []index{{}}, isVolatile: sema.HasKeyword(v.Specs, "volatile")}, true
		}
	}
	return access{}, false
}

// leaderOf returns a condition's text if it picks one thread, or one of each warp.
func (s *synchronizer) leaderOf(cond ast.Node) string {
	switch n := cond.(type) {
	case *ast.Paren:
		return s.leaderOf(n.X)
	case *ast.Unary:
		if n.Op == "!" && s.Info.TypeOf(n.X).IsInteger() && !s.Info.TypeOf(n.X).Is("bool") && s.isRank(n.X) {
			return strings.Join(s.indexOf(n.X, 1).own, "+") + "==0"
		}
	case *ast.Binary:
		if n.Op == "&&" {
			return s.leaderOf(n.X) + s.leaderOf(n.Y)
		}
		for _, sides := range [][2]ast.Expr{{n.X, n.Y}, {n.Y, n.X}} {
			if n.Op == "==" && s.isRank(sides[0]) && !s.varies(sides[1]) {
				return strings.Join(s.indexOf(sides[0], 1).own, "+") + "==" + s.Tokens.Compact(sides[1].Range())
			}
		}
	}
	return ""
}

// isRank reports whether a value is worked out from a thread's index alone.
func (s *synchronizer) isRank(x ast.Expr) bool { return s.originsOf(x) == fromIndex }

// origins says what a value is worked out from.
type origins uint8

const (
	fromIndex origins = 1 << iota
	fromData
)

func (s *synchronizer) originsOf(x ast.Expr) (all origins) {
	walkEvaluated(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Index:
			all |= fromData
		case *ast.Ident:
			if init := s.definition(n); init != nil {
				all |= remembered(s.origins, init, func() origins { return s.originsOf(init) })
			} else if s.nameVaries(n.Name, n.Start) || s.sources[n.Name] {
				// What a parameter holds shows only in its name.
				if s.private(n) == nil || slices.ContainsFunc(rankWords, func(word string) bool { return strings.Contains(strings.ToLower(n.Name), word) }) {
					all |= fromIndex
				} else {
					all |= fromData
				}
			}
		}
		return true
	})
	return all
}

var rankWords = []string{"tid", "thread", "lane", "rank", "tx"}
