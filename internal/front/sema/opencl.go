package sema

import "github.com/kernport/kernport/grammar/ast"

// OpenCL adds the facts that only OpenCL C needs: the shapes, ranges and address spaces of expressions.
type OpenCL struct {
	*Info
	*macroUses
	// writes counts the places that may change a variable, and loops gives the for that declares one.
	writes map[*Symbol]int
	loops  map[ast.Node]*ast.For
	// writtenInMacro holds the names that a macro changes without declaring them.
	writtenInMacro map[string]bool

	ranges      map[ast.Expr]knownRange
	unaryLevels map[ast.Expr]Levels
}

// ReadOpenCL adds OpenCL's view to the facts about a tree.
func ReadOpenCL(in *Info, tree *ast.File) *OpenCL {
	o := &OpenCL{Info: in, macroUses: in.uses(), writes: map[*Symbol]int{}, loops: map[ast.Node]*ast.For{}, writtenInMacro: map[string]bool{},
		ranges: map[ast.Expr]knownRange{}, unaryLevels: map[ast.Expr]Levels{}}
	ast.Walk(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.For:
			o.loops[n.Init] = n
		case *ast.Call:
			if in.Macros.Lookup(LastName(n.Fun)) != nil {
				for _, arg := range n.Args {
					o.noteWrite(arg)
				}
			}
		case *ast.Unary:
			if n.Op == "&" {
				o.noteWrite(n.X)
			}
		}
		o.noteWrite(StoredTo(node))
		return true
	})
	return o
}

func (o *OpenCL) noteWrite(x ast.Expr) {
	if id, ok := Bare(x).(*ast.Ident); ok {
		if s := o.Lookup(id.Name, id.Start); s != nil {
			o.writes[s]++
		} else {
			o.writtenInMacro[id.Name] = true
		}
	}
}

// Shape returns the shape of an expression's type.
func (o *OpenCL) Shape(x ast.Expr) Shape { return ShapeOf(o.TypeOf(x)) }
