package sema

import (
	"fmt"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// macroUses lets types pass through the file's own macros. OpenCL C needs that, since it has no templates.
// Other dialects do without: their host code, where a use may be, is not always parsed.
type macroUses struct {
	// bodies holds the macros that stand for an expression, by their directive's offset.
	bodies map[ast.Pos]ast.Expr
	calls  map[string][]*ast.Call
	// passed holds the results of Arguments, which all definitions of a macro share.
	passed map[macroParameter][]ast.Expr
	// crowded holds the types of the names that have more than a crowd of meanings.
	crowded map[string]Type
	// depth counts the macros entered, and steps those since depth was last 0.
	depth, steps int
}

type macroParameter struct {
	macro string
	index int
}

// Limits of one look through macros, which may be recursive.
const (
	maxMacroDepth = 8
	maxMacroSteps = 256
)

func (in *Info) uses() *macroUses {
	if in.macroUses != nil {
		return in.macroUses
	}
	u := &macroUses{bodies: map[ast.Pos]ast.Expr{}, calls: map[string][]*ast.Call{}, passed: map[macroParameter][]ast.Expr{}, crowded: map[string]Type{}}
	in.macroUses = u
	ast.Walk(in.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Directive:
			if len(n.Body) == 1 {
				if s, ok := n.Body[0].(*ast.ExprStmt); ok && s.X != nil {
					u.bodies[n.Start] = s.X
				}
			}
		case *ast.Call:
			if name := LastName(n.Fun); in.Macros.Lookup(name) != nil {
				u.calls[name] = append(u.calls[name], n)
			}
		}
		return true
	})
	return u
}

// isStandalone reports whether the file is not a header, so that every use of its macros is in view.
func (in *Info) isStandalone() bool { return dialect.OfPath(in.tree.Name) != 0 }

func (u *macroUses) enter(look func()) {
	if u.depth == 0 {
		u.steps = 0
	}
	if u.steps++; u.depth < maxMacroDepth && u.steps < maxMacroSteps {
		u.depth++
		look()
		u.depth--
	}
}

// once remembers a type that is summed up from many meanings, since every use would go through them all.
func (u *macroUses) once(meanings int, key func() string, sum func() Type) Type {
	if meanings <= crowd {
		return sum()
	}
	t, known := u.crowded[key()]
	if !known {
		// Inside a macro the answer depends on how many steps are left.
		if t = sum(); u.depth == 0 {
			u.crowded[key()] = t
		}
	}
	return t
}

// macroBody returns the expression that one of the file's own macros stands for, or nil.
func (in *Info) macroBody(def *macro.Definition) ast.Expr {
	if own := in.Macros[0].All; len(own) == 0 || own[0].File != def.File {
		return nil
	}
	return in.uses().bodies[def.Directive.Start]
}

// Arguments returns what the file passes for a parameter of one of its macros.
func (in *Info) Arguments(parameter *Symbol) []ast.Expr {
	own, u := in.Macros[0].All, in.uses()
	at, found := slices.BinarySearchFunc(own, parameter.Start, func(def *macro.Definition, pos ast.Pos) int { return int(def.NameSpan.End - pos) })
	if !found || parameter.Info != in {
		return nil
	}
	place := macroParameter{own[at].Name, slices.Index(own[at].Params, parameter.Name)}
	args, known := u.passed[place]
	if !known {
		for _, use := range u.calls[place.macro] {
			if place.index < len(use.Args) {
				args = append(args, use.Args[place.index])
			}
		}
		u.passed[place] = slices.Clip(args)
	}
	return u.passed[place]
}

func (in *Info) typeInMacro(arguments map[string]Type, x ast.Expr) (result Type) {
	if x != nil {
		in.uses().enter(func() { result = (&Typer{in: in, home: in, arguments: arguments}).TypeOf(x) })
	}
	return result
}

// passed sums up a type over what is passed for a macro's parameter.
func (t *Typer) passed(parameter *Symbol, role string, typeOf func(ast.Expr) Type) Type {
	if t.in.Dialect != ast.OpenCL {
		return Type{}
	}
	args := t.in.Arguments(parameter)
	return t.in.uses().once(len(args), func() string { return fmt.Sprintf("%s %p", role, args) }, func() Type {
		var types choice
		for _, arg := range args {
			types.add(typeOf(arg), ast.OpenCL)
		}
		types.Varies = types.Varies || types.Known() && !t.in.isStandalone()
		return types.Type
	})
}

func (t *Typer) passedAsType(parameter *Symbol) Type { return t.passed(parameter, "type", t.in.AsType) }

func (t *Typer) typeOfMacroParameter(parameter *Symbol) Type {
	if given, isBound := t.arguments[parameter.Name]; isBound {
		return given
	}
	return t.passed(parameter, "value", func(arg ast.Expr) Type { return t.in.typeInMacro(nil, arg) })
}

func (t *Typer) typeOfMacro(name string) Type {
	in, defs := t.in, t.in.Macros.Lookup(name)
	if in.Dialect != ast.OpenCL {
		return in.constantType(name, 0)
	}
	return in.uses().once(len(defs), func() string { return name }, func() Type {
		var types choice
		for _, def := range defs {
			if body := in.macroBody(def); body != nil && !def.Function {
				types.add(in.typeInMacro(nil, body), ast.OpenCL)
			} else {
				types.add(in.constantType(name, 0), ast.OpenCL)
			}
		}
		return types.Type
	})
}

// typeOfCaptured types a name in a macro's body as the variables of the places where it may be used.
func (t *Typer) typeOfCaptured(name string) Type {
	in := t.in
	if in.Dialect != ast.OpenCL {
		return Type{}
	}
	return in.uses().once(len(in.Locals(name)), func() string { return name }, func() Type {
		var types choice
		for _, local := range in.Locals(name) {
			if local.Kind != MacroParameter {
				types.add(in.SymbolType(local), ast.OpenCL)
			}
		}
		return types.Type
	})
}

func (t *Typer) typeOfMacroCall(call *ast.Call) Type {
	in, name, args := t.in, LastName(call.Fun), t.typesOf(call.Args)
	defs := in.Macros.Lookup(name)
	key := func() string {
		key := name + "("
		for _, arg := range args {
			key += fmt.Sprintln(arg, arg.Varies)
		}
		return key
	}
	return in.uses().once(len(defs), key, func() Type {
		var types choice
		for _, def := range defs {
			if !def.Function && len(def.Body) == 1 {
				other := &ast.Ident{Span: call.Fun.Range(), Name: def.File.Spelling(def.Body[0])}
				types.add(t.typeOfCallee(callSite{name: other, args: args}), ast.OpenCL)
				continue
			}
			arguments := map[string]Type{}
			for i, param := range def.Params[:min(len(def.Params), len(args))] {
				arguments[param] = args[i]
			}
			types.add(in.typeInMacro(arguments, in.macroBody(def)), ast.OpenCL)
		}
		return types.Type
	})
}

// constantType types a macro that stands for arithmetic on numbers and other such macros.
func (in *Info) constantType(name string, depth int) Type {
	const longest, deepest = 16, 3
	defs := in.Macros.Lookup(name)
	if defs == nil || defs[0].Function || len(defs[0].Body) == 0 || len(defs[0].Body) > longest || depth > deepest {
		return Type{}
	}
	result := intKind.typed()
	for _, t := range defs[0].Body {
		switch text := defs[0].File.Spelling(t); t.Kind {
		case token.Number:
			result = common(result, literalType(ast.Number, text, in.Dialect))
		case token.Ident:
			result = common(result, in.constantType(text, depth+1))
		}
	}
	return result
}
