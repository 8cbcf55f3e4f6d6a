package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// This runs while the host code is in view, since its launches give the templates' instances.
var cxxLongsApart = rule{
	Name: "cxx-longs-apart",
	Doc: "Keeps the choices that rest on long and long long being two types, which they are not in C++ for OpenCL. " +
		"Such an overload gets a name of its own, and such a specialization is dropped if nothing uses it. The rest are errors.",
	Targets: pass.OpenCL,
	Stages:  pass.SeparateLongs,
	When: func(p *state) bool {
		return p.AnyFileMentions("long") || slices.ContainsFunc(p.Tokens.Words, func(word string) bool { return strings.Contains(word, "longlong") })
	},
	Start: func(p *state) {
		calls, uses := map[string][]*ast.Call{}, map[string][]*ast.Instance{}
		var functions, specializations []*longDefinition
		defined := map[ast.Expr]bool{}
		pass.EachNode(p.Pass, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.Template:
				if instance, ok := definedName(withoutTemplate(n)).(*ast.Instance); ok && !defined[instance] {
					defined[instance] = true
					specializations = append(specializations, &longDefinition{node: n, name: sema.LastName(instance), args: typeArguments(p.Info.Typer, instance)})
				}
			case *ast.Function:
				if f := p.Info.FunctionAt(n.Start); f != nil && f.Symbol != nil && !defined[n.Declarator.Name] && p.Info.Runs(f)&ast.OnDevice != 0 {
					functions = append(functions, &longDefinition{node: n, name: f.Symbol.Name, symbol: f.Symbol, args: p.Info.SymbolType(f.Symbol).Args()})
				}
			case *ast.Call:
				if name := sema.LastName(calledName(n)); p.mayRunOnDevice(n) {
					calls[name] = append(calls[name], n)
				}
			case *ast.Instance:
				if name := sema.LastName(n); !defined[n] && p.mayRunOnDevice(n) {
					uses[name] = append(uses[name], n)
				}
			}
		})
		for _, f := range p.withTwins(functions) {
			p.separateOverload(f, calls[f.name])
		}
		p.separateSpecializations(p.withTwins(specializations), uses, calls)
		for _, use := range slices.Concat(uses["is_same"], uses["is_same_v"]) {
			p.checkSameness(use)
		}
	},
}

// A longDefinition is a function or a specialization, with the types of its parameters or arguments.
type longDefinition struct {
	node   ast.Stmt
	name   string
	symbol *sema.Symbol
	args   []sema.Type
	// twins are the definitions that OpenCL cannot tell from it.
	twins []*longDefinition
}

var oneLong = strings.NewReplacer("long long", "long", "longlong", "long", "LLONG_", "LONG_")

// withTwins returns the definitions that have a 64-bit integer among their types, and finds their twins.
func (p *state) withTwins(all []*longDefinition) []*longDefinition {
	all = slices.DeleteFunc(all, func(d *longDefinition) bool {
		return p.isIdle(d.node.Range().Start) || p.isSupport(d.node.Range().Start) || !slices.ContainsFunc(d.args, func(t sema.Type) bool { return strings.Contains(t.String(), "long") })
	})
	alike := map[string][]*longDefinition{}
	for _, d := range all {
		if key := p.signatureOf(withoutTemplate(d.node)); key != "" {
			key = oneLong.Replace(key)
			for _, earlier := range alike[key] {
				if compareLongs(d.args, earlier.args) == onlyInOpenCL {
					d.twins, earlier.twins = append(d.twins, earlier), append(earlier.twins, d)
				}
			}
			alike[key] = append(alike[key], d)
		}
	}
	return all
}

// saysTheSame reports whether two definitions have the same text, once all 64-bit integers are spelled alike.
func (p *state) saysTheSame(a, b *longDefinition) bool {
	text := func(d *longDefinition) string {
		var words []string
		for _, t := range p.Tokens.Within(d.node.Range()) {
			word := p.Text(t)
			if t.Kind == token.Number {
				word = shortLongs.Replace(word)
			} else if named := sema.Builtin(word); t.Kind == token.Ident && named.IsInteger() {
				word = named.Name()
			}
			words = append(words, word)
		}
		return oneLong.Replace(strings.ReplaceAll(strings.Join(words, " "), "long int ", "long "))
	}
	return text(a) == text(b)
}

// A likeness says where two lists of types are the same.
type likeness int

const (
	nowhere likeness = iota
	onlyInOpenCL
	everywhere
)

// compareLongs takes a type that is not known, or depends on a template's parameter, for the same as any.
func compareLongs(a, b []sema.Type) likeness {
	result := everywhere
	for i := range min(len(a), len(b)) {
		x, y := strings.ReplaceAll(a[i].Copied().String(), "const ", ""), strings.ReplaceAll(b[i].Copied().String(), "const ", "")
		switch {
		case x == y || !a[i].IsConcrete() || !b[i].IsConcrete():
		case oneLong.Replace(x) == oneLong.Replace(y):
			result = onlyInOpenCL
		default:
			return nowhere
		}
	}
	return result
}

func definedName(d ast.Stmt) ast.Expr {
	switch n := d.(type) {
	case *ast.Function:
		return n.Declarator.Name
	case *ast.Declaration:
		for _, spec := range n.Specs {
			if r, ok := spec.(*ast.Record); ok && r.Body != nil {
				return r.Name
			}
		}
		if len(n.Declarators) == 1 && n.Declarators[0].Init != nil {
			return n.Declarators[0].Name
		}
	}
	return nil
}

func calledName(call *ast.Call) ast.Expr {
	if method, ok := call.Fun.(*ast.Member); ok {
		return method.Name
	}
	return call.Fun
}

func typeArguments(t *sema.Typer, use *ast.Instance) (types []sema.Type) {
	for _, arg := range use.Args {
		types = append(types, t.AsType(arg))
	}
	return types
}

func (p *state) mayRunOnDevice(n ast.Node) bool {
	return p.Info.ExecutionAt(n.Range().Start) != ast.OnHost && !p.isIdle(n.Range().Start)
}

func (p *state) refuseLongs(at ast.Node, name string) {
	p.Fail(report.NoOpenCL, at, "`%s` tells long from long long here, and C++ for OpenCL has one type for both", name)
	p.Advise(at, "use only one of the two types in device code, or give their definitions different names")
}

// separateOverload renames a function if it differs from an earlier twin, or would take a call that means another function.
func (p *state) separateOverload(f *longDefinition, calls []*ast.Call) {
	hasOtherTwin := slices.ContainsFunc(f.twins, func(twin *longDefinition) bool {
		return twin.node.Range().Start < f.node.Range().Start && !p.saysTheSame(f, twin)
	})
	if strings.HasPrefix(f.name, "operator") || p.Info.NamesType(f.name) {
		// These have no name to change, and calls that do not show.
		if hasOtherTwin {
			p.refuseLongs(f.symbol.Span, f.name)
		}
		return
	}
	var own, open []*ast.Call
	takesOthers := false
	for _, call := range calls {
		isOwn, isOthers, isUnsure := false, false, false
		for _, t := range p.Info.Instances(call.Start) {
			var args []sema.Type
			for _, arg := range call.Args {
				args = append(args, t.TypeOf(arg))
			}
			switch chosen, ok := t.Chosen(call); {
			case !ok:
				isUnsure = isUnsure || len(args) <= len(f.args)
			case chosen.Symbol == f.symbol:
				isOwn = true
			case chosen.Symbol == nil:
			case slices.ContainsFunc(f.twins, func(twin *longDefinition) bool { return twin.symbol == chosen.Symbol }):
				isOthers = true
			case len(args) == len(f.args) && compareLongs(args, f.args) == onlyInOpenCL:
				candidates, _ := t.Candidates(call)
				isCandidate := slices.ContainsFunc(candidates, func(s *sema.Symbol) bool { return p.isDeclarationOf(s, f.symbol) })
				isOthers, takesOthers = true, takesOthers || isCandidate
			default:
				isOthers = true
			}
		}
		if isOwn && isOthers || isUnsure {
			open = append(open, call)
		} else if isOwn {
			own = append(own, call)
		}
	}
	if !hasOtherTwin && !takesOthers {
		return
	}
	for _, call := range open {
		p.refuseLongs(calledName(call), f.name)
	}
	suffix := "_long"
	if slices.ContainsFunc(f.args, func(t sema.Type) bool { return oneLong.Replace(t.String()) != t.String() }) {
		suffix = "_long_long"
	}
	name := p.unusedName(f.name + suffix)
	for p.cl.givenNames[name] {
		name = p.unusedName(name + "_")
	}
	if p.cl.givenNames == nil {
		p.cl.givenNames = map[string]bool{}
	}
	p.cl.givenNames[name] = true
	for _, s := range p.Info.Named(f.name) {
		if p.isDeclarationOf(s, f.symbol) {
			p.Rename(sema.LastIdent(s.Declarator.Name), name)
		}
	}
	for _, call := range own {
		p.Rename(sema.LastIdent(calledName(call)), name)
	}
}

func (p *state) isDeclarationOf(s, function *sema.Symbol) bool {
	return s.Kind == sema.Func && s.Home().Same(function.Home()) && p.Info.Redeclares(s, function)
}

// separateSpecializations drops those that no use means and some would get. If one is both meant and in the way, that is an error.
func (p *state) separateSpecializations(all []*longDefinition, uses map[string][]*ast.Instance, calls map[string][]*ast.Call) {
	for _, s := range all {
		hasOtherTwin := slices.ContainsFunc(s.twins, func(twin *longDefinition) bool { return !p.saysTheSame(s, twin) })
		if s.twins != nil && !hasOtherTwin {
			continue
		}
		var isMeant bool
		var taken, unsure []ast.Node
		note := func(at ast.Node, args []sema.Type) {
			switch likeness := compareLongs(args, s.args); {
			case s.node.Range().Contains(at.Range().Start) && likeness == everywhere, likeness == nowhere:
			case likeness == onlyInOpenCL:
				taken = append(taken, at)
			case args == nil || slices.ContainsFunc(args, func(t sema.Type) bool { return t.IsDependent() }):
				isMeant, unsure = true, append(unsure, at)
			default:
				isMeant = true
			}
		}
		if _, isFunction := withoutTemplate(s.node).(*ast.Function); isFunction {
			for _, call := range calls[s.name] {
				for _, t := range p.Info.Instances(call.Start) {
					if chosen, ok := t.Chosen(call); !ok || chosen.Symbol != nil && chosen.Symbol.Template {
						note(call, chosen.Args)
					}
				}
			}
		} else {
			for _, use := range uses[s.name] {
				for _, t := range p.Info.Instances(use.Start) {
					note(use, typeArguments(t, use))
				}
			}
		}
		switch {
		case !isMeant && (taken != nil || hasOtherTwin):
			p.RemoveLine(s.node.Range())
		case taken != nil:
			p.refuseLongs(taken[0], s.name)
		case hasOtherTwin && unsure != nil:
			p.refuseLongs(unsure[0], s.name)
		}
	}
}

// checkSameness refuses a comparison of the two types, unless it stands beside one that is true anyway.
func (p *state) checkSameness(use *ast.Instance) {
	compare := func(t *sema.Typer, use *ast.Instance) likeness {
		if args := typeArguments(t, use); len(args) == 2 && strings.HasPrefix(sema.LastName(use), "is_same") {
			return compareLongs(args[:1], args[1:])
		}
		return nowhere
	}
	for _, t := range p.Info.Instances(use.Start) {
		if compare(t, use) != onlyInOpenCL {
			continue
		}
		isTrueAnyway := pass.Holds(p.Tree, func(either *ast.Binary) bool {
			return either.Op == "||" && either.Contains(use.Start) && pass.Holds(either, func(other *ast.Instance) bool { return compare(t, other) == everywhere })
		})
		if !isTrueAnyway {
			p.refuseLongs(use, sema.LastName(use))
			return
		}
	}
}
