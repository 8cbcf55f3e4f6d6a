package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

var indexBuiltins = rule{
	Name: "opencl-indices",
	Doc: "Writes threadIdx and its like as OpenCL's functions, and the usual global index as get_global_id. Those give a " +
		"size_t, so they are cast to uint wherever the wider type could change a value.",
	Targets: pass.OpenCL,
	Start: func(p *state) {
		w := &widths{state: p, harmless: map[ast.Expr]bool{}}
		w.uses = p.Tokens.Places(func(word string) bool {
			_, isVariable := dialect.Quantity(word)
			return isVariable || names.HIPMacros[word] != ""
		})
		ast.Walk(p.Tree, w.visit)
	},
}

// coordinateOf reads threadIdx.x, or HIP's hipThreadIdx_x.
func (p *state) coordinateOf(x ast.Expr) (ast.Coordinate, bool) {
	var text string
	switch x := x.(type) {
	case *ast.Paren:
		return p.coordinateOf(x.X)
	case *ast.Ident:
		text = names.HIPMacros[x.Name]
	case *ast.Member:
		if id, ok := x.X.(*ast.Ident); ok && !x.Arrow && p.IsBuiltin(id.Name, id) {
			text = id.Name + "." + sema.LastName(x.Name)
		}
	}
	variable, member, _ := strings.Cut(text, ".")
	quantity, isVariable := dialect.Quantity(variable)
	axis := slices.Index([]string{"x", "y", "z"}, member)
	return ast.Coordinate{Quantity: quantity, Axis: axis}, isVariable && axis >= 0
}

// widths finds the places where a size_t in place of an unsigned changes nothing.
type widths struct {
	*state
	harmless map[ast.Expr]bool
	// uses holds the names that may be those of coordinates.
	uses token.Places
}

func (w *widths) visit(node ast.Node) bool {
	if !w.uses.AnyIn(node.Range()) {
		return false
	}
	switch n := node.(type) {
	case *ast.Declaration:
		for _, d := range n.Declarators {
			if isNarrow(w.Info.Declared(n.Specs, d.Derived)) {
				w.truncated(d.Init)
			}
		}
	case *ast.Index:
		// An index that wrapped would be out of bounds.
		w.truncated(n.Index)
	case *ast.Binary:
		w.inOperation(n)
	}
	x, isExpr := node.(ast.Expr)
	if !isExpr {
		return true
	}
	coordinate, cast := w.asCoordinate(x), "(uint)"
	if coordinate == nil {
		return true
	}
	if w.harmless[x] {
		cast = ""
	}
	if _, isJoined := x.(*ast.Binary); isJoined {
		w.decide(x, "join", preferred)
	}
	for _, t := range w.Tokens.Within(x.Range()) {
		w.Claimed[t.Start] = true
	}
	w.Replace(x, cast, coordinate)
	return false
}

func isNarrow(t sema.Type) bool {
	return t.Promoted().Is("int", "unsigned") && !t.Is("bool") && !t.Varies
}

func (w *widths) inOperation(b *ast.Binary) {
	left, right := w.Info.TypeOf(b.X), w.Info.TypeOf(b.Y)
	switch {
	case slices.Contains([]string{"=", "+=", "-=", "*=", "&=", "|=", "^="}, b.Op) && isNarrow(left):
		w.truncated(b.Y)
	case (b.Op == "+" || b.Op == "+=") && left.IsDerived():
		w.truncated(b.Y)
	case sema.IsComparison(b.Op):
		// A negative int is beyond every index in both widths.
		if isNarrow(right) {
			w.exact(b.X)
		}
		if isNarrow(left) {
			w.exact(b.Y)
		}
	}
}

// truncated marks the coordinates in an expression of which only the low 32 bits matter.
func (w *widths) truncated(x ast.Expr) {
	if x == nil || !w.uses.AnyIn(x.Range()) {
		return
	}
	w.exact(x)
	switch x := x.(type) {
	case *ast.Paren:
		w.truncated(x.X)
	case *ast.Binary:
		if t := w.Info.TypeOf(x); !isNarrow(t) && t.Known() {
			return
		}
		if w.harmless[x] = true; slices.Contains([]string{"+", "-", "*", "&", "|", "^"}, x.Op) && w.Info.TypeOf(x).Known() {
			w.truncated(x.X)
			w.truncated(x.Y)
		}
	}
}

// exact marks an expression whose value is the same in both widths: a coordinate, divided or masked by constants.
func (w *widths) exact(x ast.Expr) {
	switch n := x.(type) {
	case *ast.Paren:
		w.exact(n.X)
	case *ast.Binary:
		_, literal := n.Y.(*ast.Literal)
		if slices.Contains([]string{"/", "%", ">>", "&"}, n.Op) && (literal || w.IsMacro(n.Y)) && isNarrow(w.Info.TypeOf(n.Y)) {
			w.exact(n.X)
		}
	}
	if x != nil && w.asCoordinate(x) != nil {
		w.harmless[x] = true
	}
}

// asCoordinate returns the one coordinate that an expression comes to, or nil.
func (w *widths) asCoordinate(x ast.Expr) *ast.Coordinate {
	switch n := x.(type) {
	case *ast.Ident, *ast.Member:
		if c, ok := w.coordinateOf(n); ok {
			return &c
		}
	case *ast.Binary:
		if axis, ok := w.product(n, ast.GridSize); ok {
			return &ast.Coordinate{Quantity: ast.GlobalSize, Axis: axis}
		}
		for _, terms := range [][2]ast.Expr{{n.X, n.Y}, {n.Y, n.X}} {
			thread, isCoordinate := w.coordinateOf(terms[1])
			if axis, ok := w.product(terms[0], ast.BlockIndex); ok && isCoordinate && n.Op == "+" && thread == (ast.Coordinate{Quantity: ast.ThreadIndex, Axis: axis}) {
				return &ast.Coordinate{Quantity: ast.GlobalIndex, Axis: axis}
			}
		}
	}
	return nil
}

// product recognises the block's size times another quantity along the same axis.
func (w *widths) product(x ast.Expr, other ast.Quantity) (axis int, ok bool) {
	if paren, isParen := x.(*ast.Paren); isParen {
		x = paren.X
	}
	b, isBinary := x.(*ast.Binary)
	if !isBinary || b.Op != "*" {
		return 0, false
	}
	left, isLeft := w.coordinateOf(b.X)
	right, isRight := w.coordinateOf(b.Y)
	if left.Quantity != ast.BlockSize {
		left, right = right, left
	}
	return left.Axis, isLeft && isRight && left.Quantity == ast.BlockSize && right == ast.Coordinate{Quantity: other, Axis: left.Axis}
}
