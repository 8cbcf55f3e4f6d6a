package cudahip

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

var strictCXX = rule{
	Name: "strict-cxx",
	Doc: "Mends what nvcc lets pass and clang rejects: the keyword register, a missing keyword template before a " +
		"dependent name, and a variable that is narrowed in braces.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: []string{"register"}, Forms: pass.BracedLists | pass.MemberTemplates},
	When:    (*state).isGPUSource,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Qualified) {
			if _, isInstance := n.Name.(*ast.Instance); isInstance && !n.Template && n.Scope != nil && p.isCalled(n) && p.isDependent(n.Scope) {
				p.Insert(n.Name.Range().Start, "template ")
			}
		}),
		pass.On(func(p *state, n *ast.Member) {
			if _, isInstance := n.Name.(*ast.Instance); isInstance && !n.Template && p.isCalled(n) && p.hasDependentType(n.X) {
				p.Insert(n.Name.Range().Start, "template ")
			}
		}),
		pass.On(func(p *state, node ast.Node) { p.eachList(node, p.castNarrowed) }),
	},
	Finish: func(p *state) {
		if path.Ext(p.Path) == ".c" {
			return
		}
		p.EachUse("register", func(i int) {
			// With an asm label after the name, it picks a register.
			const longestType = 8
			last := i + 1
			for last < i+longestType && (p.Kind(last+1) == token.Ident || p.Kind(last+1) == token.Star) {
				last++
			}
			picks := strings.Trim(p.Spelling(last), "_") == "asm"
			if p.Kind(i+1) == token.Ident && !p.DefinesAt(i) && p.Spelling(i-1) != "pragma" && !picks {
				p.RemoveSpecifier(p.Tokens.At(i))
			}
		})
	},
}

// isGPUSource reports whether nvcc, and not only a host compiler, is known to read the file.
func (p *state) isGPUSource() bool {
	return p.IsUnit() || strings.EqualFold(path.Ext(p.Path), ".cuh") || p.Mentions("__device__") || p.Mentions("__global__")
}

// isCalled reports whether the name being visited is called, inside a function.
func (p *state) isCalled(name ast.Node) bool {
	f := p.Info.FunctionAt(name.Range().Start)
	return f != nil && (f.Definition == nil || f.Definition.Body.Contains(name.Range().Start)) &&
		p.Inside(func(outer ast.Node) bool {
			call, ok := outer.(*ast.Call)
			return ok && call.Fun.Range().End == name.Range().End
		})
}

// isDependent reports whether some text names a template's parameter.
func (p *state) isDependent(n ast.Node) bool {
	return slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool {
		s := p.Info.Lookup(p.Tokens.Words[t.Word], t.Start)
		return s != nil && s.Local && (s.Kind == sema.TypeParameter || s.Kind == sema.Parameter && p.Info.FunctionAt(s.Start) == nil)
	})
}

func (p *state) hasDependentType(x ast.Expr) bool {
	symbols := p.Info.Resolve(x)
	if symbols == nil || symbols[0].Info != p.Info {
		return false
	}
	name := sema.TypeName(symbols[0].Specs)
	return name != nil && p.isDependent(name)
}

func (p *state) castNarrowed(list initializer) {
	part := p.partsOf(list.of)
	for i, value := range list.values {
		if _, literal := value.(*ast.Literal); literal {
			continue
		}
		to := part(i)
		if list.of.IsArithmetic() {
			to = list.of
		}
		if !isScalar(to) {
			return
		}
		if from := p.Info.TypeOf(value); !to.Varies && !from.Varies && sema.Narrows(from, to) && p.readsVariable(value) {
			name := to.Name()
			if to.Is("unsigned long") && p.Mentions("size_t") {
				name = "size_t"
			}
			p.Cast(value, name)
		}
	}
}

// readsVariable reports whether an expression is surely not a constant.
func (p *state) readsVariable(x ast.Expr) (found bool) {
	ast.Walk(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Unary:
			return n.Op != "sizeof"
		case *ast.Ident:
			s := p.Info.Lookup(n.Name, n.Start)
			found = found || s != nil && (s.Kind == sema.Parameter && p.Info.FunctionAt(s.Start) != nil ||
				s.Kind == sema.Variable && !sema.HasKeyword(s.Specs, "const") && !sema.HasKeyword(s.Specs, "constexpr"))
		}
		return !found
	})
	return found
}
