package lockstep

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

// dependencies leads from each variable to the expressions that read it. So an expression is walked
// once, and a variable that turns out to vary costs only as much as it changes.
type dependencies struct {
	values  map[ast.Node]*value
	readers map[*sema.Symbol][]*value
	// stale holds the users of the values that have come to vary since they were used.
	stale []user
	// guarded holds the branches and loops that have been walked as ones that only some threads enter.
	guarded map[ast.Node]bool
}

// A value is what is known of an expression.
type value struct {
	varies bool
	// whole is the expression that it is an operand of, and user what acts on it.
	whole *value
	user  user
}

// A user is an assignment, declarator or call, or else a branch or loop that tests the value.
type user struct {
	node ast.Node
	control
	isBranch bool
}

// varies reports whether an expression may have different values in the threads of a block.
func (v *variance) varies(x ast.Node) bool { return v.valueOf(x).varies }

func (v *variance) valueOf(node ast.Node) *value {
	if known := v.values[node]; known != nil {
		return known
	}
	own := &value{}
	if v.values[node] = own; node == nil || isUnevaluated(node) {
		return own
	}
	read := func(name string) {
		if own.varies = own.varies || v.nameVaries(name, node.Range().Start); !own.varies {
			if s := v.Info.Lookup(name, node.Range().Start); s != nil && s.Local {
				v.readers[s] = append(v.readers[s], own)
			}
		}
	}
	operand := func(x ast.Node) {
		if !own.varies {
			part := v.valueOf(x)
			own.varies, part.whole = part.varies, own
		}
	}
	tokens, _ := v.expansion(node)
	for _, t := range tokens {
		if t.Kind == token.Ident {
			read(t.Text)
		}
	}
	switch n := node.(type) {
	case *ast.Member:
		name := sema.LastName(n.Name)
		own.varies = v.isPerThread(name) || v.sources[name]
		operand(n.X)
	case *ast.Ident:
		read(n.Name)
	default:
		children(node, operand)
	}
	return own
}

func (v *variance) markVarying(s *sema.Symbol) {
	mark(v, v.varying, s)
	for _, reader := range v.readers[s] {
		for ; reader != nil && !reader.varies; reader = reader.whole {
			if reader.varies = true; reader.user.node != nil {
				v.stale = append(v.stale, reader.user)
			}
		}
	}
	delete(v.readers, s)
}
