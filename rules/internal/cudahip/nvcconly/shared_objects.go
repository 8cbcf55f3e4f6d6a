package nvcconly

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/rules/internal/pass"
)

// SharedObjects keeps clang from wanting to construct what is in shared memory.
var SharedObjects = rule{
	Name: "shared-objects",
	Doc: "Puts a __shared__ object that has a constructor or a destructor in storage that runs neither, as under nvcc. " +
		"Drops the __device__ from a local that is also __shared__.",
	Targets: pass.ToHIP,
	Cues:    alwaysParsed,
	When:    func(p *pass.Pass) bool { return p.AnyFileMentions("__shared__") },
	Nodes: hooks{
		pass.On(func(p *pass.Pass, n *ast.Declaration) {
			if !isStaticShared(p, n.Specs) {
				return
			}
			isLocal := p.Info.FunctionAt(n.Start) != nil || p.InDirective(n.Start)
			isRedundant := func(spec ast.Spec) bool { return isLocal && p.Text(spec) == "__device__" }
			if slices.ContainsFunc(n.Declarators, func(d *ast.Declarator) bool { return isConstructed(p, n, d) }) {
				leaveUnconstructed(p, n, slices.DeleteFunc(slices.Clone(n.Specs), isRedundant), isLocal)
			} else if i := slices.IndexFunc(n.Specs, isRedundant); i >= 0 && !sema.HasKeyword(n.Specs, "static") {
				p.RemoveSpecifier(n.Specs[i])
			}
		}),
	},
	Finish: func(p *pass.Pass) {
		for _, file := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
			for _, s := range file.Members {
				if s.Kind == sema.Variable && p.Mentions(s.Name) && isStaticShared(p, s.Specs) && runsCode(p, p.Info.SymbolType(s), 0) {
					selectValue(p, s)
				}
			}
		}
	},
}

func isStaticShared(p *pass.Pass, specs []ast.Spec) bool {
	return p.Info.Placed(specs) == ast.SpaceShared && !sema.HasKeyword(specs, "extern") && !sema.HasKeyword(specs, "typedef")
}

// selectValue mends the uses of a namespace's variable, to which nvcc allows no reference.
func selectValue(p *pass.Pass, s *sema.Symbol) {
	p.EachUse(s.Name, func(i int) {
		t := p.Tokens.At(i)
		isMeant := p.Info.Lookup(s.Name, t.Start) == s
		if scope := p.Qualifier(i); scope >= 0 {
			isMeant = p.Spelling(scope) == s.Scope.Name
		}
		if isMeant && !p.IsMember(i) && (s.Info != p.Info || t.Start != s.Start) {
			p.Rename(t, s.Name+".value")
		}
	})
}

func isConstructed(p *pass.Pass, n *ast.Declaration, d *ast.Declarator) bool {
	declared := func(t *sema.Typer) sema.Type { return t.Declared(n.Specs, d.Derived) }
	if declared(p.Info.Typer).Base().Kind == sema.Generic && !hasConstructedClass(p) {
		return false // this spares the search for instantiations
	}
	return slices.ContainsFunc(p.Info.EachType(n.Start, declared), func(t sema.Type) bool { return runsCode(p, t, 0) })
}

// hasConstructedClass reports whether the file or an include has a class with a constructor, a destructor or a member's initializer.
func hasConstructedClass(p *pass.Pass) bool {
	return slices.ContainsFunc(initializedLibraryTypes[1:], p.Mentions) || slices.ContainsFunc(append([]*sema.Info{p.Info}, p.Info.Includes...), func(file *sema.Info) bool {
		return slices.ContainsFunc(file.Members, func(s *sema.Symbol) bool {
			return s.IsClassMember() && (s.Kind == sema.Func && (s.Name == s.Scope.Name || isDestructor(s)) || s.Kind == sema.Field && s.Declarator != nil && s.Declarator.Init != nil)
		})
	})
}

// leaveUnconstructed declares storage for each variable, and makes a local's name a reference to that.
func leaveUnconstructed(p *pass.Pass, n *ast.Declaration, specs []ast.Spec, isLocal bool) {
	var storage, typ []any
	isPlain := true
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.SpaceSpec, *ast.ExecutionSpec, *ast.Attribute, *ast.MacroSpec:
			storage = append(storage, spec, " ")
		case *ast.Record:
			typ, isPlain = append(typ, " ", spec), isPlain && s.Body == nil
		default:
			if p.Text(spec) == "static" {
				storage = append(storage, spec, " ")
			} else {
				typ, isPlain = append(typ, " ", spec), isPlain && p.Info.Placed([]ast.Spec{spec}) == ast.SpaceNone
			}
		}
	}
	_, isInClass := p.Parent(1).(*ast.Record)
	_, isTemplate := p.Parent(0).(*ast.Template)
	if !isPlain || typ == nil || isInClass || isTemplate || slices.ContainsFunc(n.Declarators, func(d *ast.Declarator) bool { return sema.LastIdent(d.Name) != d.Name || d.Init != nil }) {
		refuse(p, n, "name the type, and declare the variable in a function or a namespace", "clang rejects a shared variable whose type has a constructor or a destructor")
		return
	}
	var pieces []any
	for i, d := range n.Declarators {
		name, end := sema.LastName(d.Name), d.End
		if len(d.Attrs) > 0 {
			end = p.Tokens.At(p.Tokens.Index(d.Attrs[0].Range().Start) - 1).End
		}
		holder := name + "_storage"
		for p.AnyFileMentions(holder) {
			holder += "_"
		}
		if s := p.Info.Lookup(name, d.Start-1); s != nil && s.Kind == sema.MacroParameter {
			holder = name + "##_storage"
		}
		if i > 0 {
			pieces = append(pieces, ";"+separator(p, n.Start))
		}
		if !isConstructed(p, n, d) {
			pieces = append(pieces, storage, typ[1:], " ", d)
			continue
		}
		pieces = append(pieces, storage, "kernport::uninitialized<", typ[1:], spans.Between(d.Start, d.Name.Range().Start), spans.Between(d.Name.Range().End, end), "> ")
		if !isLocal {
			pieces = append(pieces, name, spans.Between(end, d.End))
			continue
		}
		pieces = append(pieces, holder, spans.Between(end, d.End), ";"+separator(p, n.Start), "auto &"+name+" = "+holder+".value")
		bypassInLambdas(p, d, holder+".value")
	}
	p.Replace(spans.Between(n.Start, n.Declarators[len(n.Declarators)-1].End), pieces...)
	p.Need("uninitialized.h", n)
}

// bypassInLambdas keeps a lambda from capturing a copy through the reference. It needed no capture for the shared variable.
func bypassInLambdas(p *pass.Pass, d *ast.Declarator, object string) {
	name, owner := sema.LastName(d.Name), p.Info.FunctionAt(d.Start)
	means := func(pos ast.Pos) bool {
		s := p.Info.Lookup(name, pos)
		return s != nil && s.Declarator == d
	}
	for i := p.Tokens.Index(d.End); owner != nil && i < p.Tokens.Index(owner.End); i++ {
		switch t := p.Tokens.At(i); {
		case t.Word == 0 || p.Info.FunctionAt(t.Start) == owner:
		case p.Spelling(i) == name:
			if !p.IsMember(i) && p.Qualifier(i) < 0 && means(t.Start) {
				p.Rename(t, object)
			}
		case mentions(p, t.Span, func(word string) bool { return word == name }) && means(t.Start):
			refuse(p, t, "pass it to the macro as an argument", "this macro names the shared object `%s` in a lambda, which may capture a copy of it", name)
		}
	}
}
