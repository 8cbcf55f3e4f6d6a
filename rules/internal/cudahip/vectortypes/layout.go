package vectortypes

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

const lowered = "kernport::aligned16"

var wideVectors = strings.Fields("double4 long4 ulong4 longlong4 ulonglong4")

// Layout keeps the alignment of the vectors of 32 bytes.
var Layout = pass.Rule[*pass.Pass]{
	Name: "vector-layout",
	Doc: "Keeps the layout of structs that hold double4 and its like, and the addresses that may be cast to them. " +
		"They align to 16 bytes in CUDA and to 32 in HIP.",
	Targets: pass.BothWays,
	When: func(p *pass.Pass) bool {
		return slices.ContainsFunc(wideVectors, p.AnyFileMentions) || p.Mentions("aligned16")
	},
	Nodes: []pass.Hook[*pass.Pass]{
		pass.On(alignMembers),
		pass.On(func(p *pass.Pass, n *ast.Cast) { alignCast(p, n, n.Type) }),
		pass.On(func(p *pass.Pass, call *ast.Call) {
			if _, _, isCast := p.Info.CastType(call); isCast {
				if to, ok := call.Fun.(*ast.Instance).Args[0].(*ast.Type); ok {
					alignCast(p, call, to)
				}
			}
		}),
		pass.On(func(p *pass.Pass, n *ast.Qualified) {
			if instance, ok := n.Name.(*ast.Instance); ok && p.To == ast.CUDA && sema.Path(n) == lowered && len(instance.Args) == 1 {
				p.Claimed[n.Start] = true
				p.Replace(n, instance.Args[0])
			}
		}),
	},
}

func alignMembers(p *pass.Pass, record *ast.Record) {
	if record.Body == nil {
		return
	}
	for _, member := range record.Body.List {
		d, ok := member.(*ast.Declaration)
		if !ok || sema.HasKeyword(d.Specs, "static") || sema.HasKeyword(d.Specs, "typedef") {
			continue
		}
		// An earlier translation has given these CUDA's alignment.
		if name := sema.Path(sema.TypeName(d.Specs)); name == lowered || strings.HasSuffix(name, "4_16a") {
			continue
		}
		types := p.Info.EachType(d.Start, func(t *sema.Typer) sema.Type { return t.Declared(d.Specs, nil) })
		values := 0
		for _, declarator := range d.Declarators {
			if t := p.Info.Declared(d.Specs, declarator.Derived); t.Pointers(false) == 0 && !t.HasFunction() && !t.Reference {
				values++
			}
		}
		if values == 0 || !slices.ContainsFunc(types, func(t sema.Type) bool { return mayBeWide(p, t.Base()) }) || hasHIPsAlignment(p, d) {
			continue
		}
		switch name := sema.TypeName(d.Specs); {
		case p.To == ast.HIP:
			lower(p, d, d.Specs, types)
		case values == len(d.Declarators) && !slices.ContainsFunc(types, func(t sema.Type) bool { return t.Varies || !mayBeWide(p, t.Base()) }):
			p.Insert(d.Start, "alignas(32) ")
		case values == len(d.Declarators) && name != nil && !slices.ContainsFunc(types, func(t sema.Type) bool { return !alignsToItsSize(p, t) }):
			p.Insert(d.Start, "alignas(sizeof(", withTypename(p, name), ")) ")
		default:
			p.Fail(report.VectorLayout, d, "this member's vector aligns to 32 bytes in HIP and 16 in CUDA, and its declaration also serves other types")
		}
	}
}

// mayBeWide is also true of a type that is some vector in one #if branch.
func mayBeWide(p *pass.Pass, t sema.Type) bool {
	return meaning.AlignsTo32(p, t) || t.Varies && t.MayBeVector()
}

func alignsToItsSize(p *pass.Pass, t sema.Type) bool {
	v, isVector := p.Info.Vector(t)
	return t.IsArithmetic() || isVector && v.Lanes != 3
}

// hasHIPsAlignment looks for what the user, or a translation to CUDA, wrote to align a member.
func hasHIPsAlignment(p *pass.Pass, d *ast.Declaration) bool {
	return slices.ContainsFunc(p.Tokens.Within(d.Span), func(t token.Token) bool {
		word, argument := p.Text(t), p.Text(p.Tokens.At(p.Tokens.Index(t.Start)+2))
		return (word == "alignas" || word == "__align__" || word == "aligned") && (argument == "32" || argument == "sizeof")
	})
}

// lower gives CUDA's alignment to the type that some specifiers name.
func lower(p *pass.Pass, at ast.Node, specs []ast.Spec, types []sema.Type) {
	name := sema.TypeName(specs)
	if name == nil || path.Ext(p.Path) == ".c" || slices.ContainsFunc(types, sema.Type.IsDerived) {
		p.Fail(report.VectorLayout, at, "this vector aligns to 16 bytes in CUDA and 32 in HIP, and that can be kept only where C++ names the vector's own type")
		return
	}
	p.Wrap(withTypename(p, name), lowered+"<", ">")
	p.Need("aligned16.h", at)
}

func withTypename(p *pass.Pass, name ast.Expr) ast.Span {
	span := name.Range()
	if before := p.Tokens.Index(span.Start) - 1; p.Spelling(before) == "typename" || p.Spelling(before) == "struct" {
		span.Start = p.Tokens.At(before).Start
	}
	return span
}

// alignCast lets a cast to a wide vector's pointer or reference take any address that CUDA allows.
func alignCast(p *pass.Pass, cast ast.Expr, written *ast.Type) {
	if p.To != ast.HIP || len(written.Derived) != 1 {
		return
	}
	to, operand, _ := p.Info.CastType(cast)
	types := p.Info.EachType(cast.Range().Start, func(t *sema.Typer) sema.Type { return t.Declared(written.Specs, nil) })
	from := p.Info.TypeOf(operand).Base()
	if !slices.ContainsFunc(types, func(t sema.Type) bool { return mayBeWide(p, t) }) || from.Name() != "" && from.Name() == to.Base().Name() {
		return
	}
	isUsedInPlace := to.Reference
	switch user := p.User().(type) {
	case *ast.Index, *ast.Member:
		isUsedInPlace = true
	case *ast.Unary:
		isUsedInPlace = isUsedInPlace || user.Op == "*"
	case *ast.Binary:
		isUsedInPlace = isUsedInPlace || user.Op == "+" || user.Op == "-"
	case *ast.Call:
		// A copy of bytes asks for no alignment.
		if name, _ := p.Callee(user); strings.Contains(name, "emcpy") || strings.Contains(name, "emset") {
			return
		}
	case *ast.Declarator:
		d, ok := p.Parent(1).(*ast.Declaration)
		isUsedInPlace = ok && lowerVariable(p, d, from, operand) || isUsedInPlace
	}
	if isUsedInPlace {
		lower(p, cast, written.Specs, types)
	} else if isOffset(operand) {
		p.Fail(report.VectorLayout, cast, "this address is passed on as a vector's, which HIP aligns to 32 bytes where CUDA asks for 16")
	}
}

// lowerVariable reports whether the pointer that a cast initializes has CUDA's alignment, which it gives to one that needs it.
func lowerVariable(p *pass.Pass, d *ast.Declaration, from sema.Type, operand ast.Expr) bool {
	// Allocators return addresses that are aligned for anything.
	if _, isCall := sema.Bare(operand).(*ast.Call); isCall && (!from.Known() || from.Is("void")) {
		return false
	}
	name := sema.TypeName(d.Specs)
	if name == nil {
		return sema.HasKeyword(d.Specs, "auto")
	}
	types := p.Info.EachType(d.Start, func(t *sema.Typer) sema.Type { return t.Declared(d.Specs, nil) })
	if slices.ContainsFunc(types, sema.Type.IsDerived) {
		return false
	}
	// One name serves all the declarators.
	if !slices.ContainsFunc(p.Needs, func(n pass.Need) bool { return n.Span == d.Span }) {
		lower(p, d, d.Specs, types)
	}
	return true
}

// isOffset recognises an address that need not be the start of an allocation.
func isOffset(x ast.Expr) bool {
	switch x := sema.Bare(x).(type) {
	case *ast.Binary:
		return x.Op == "+" || x.Op == "-"
	case *ast.Unary:
		element, isElement := sema.Bare(x.X).(*ast.Index)
		if isElement {
			index, isLiteral := element.Index.(*ast.Literal)
			isElement = !isLiteral || index.Text != "0"
		}
		_, isMember := sema.Bare(x.X).(*ast.Member)
		return x.Op == "&" && (isElement || isMember)
	}
	return false
}
