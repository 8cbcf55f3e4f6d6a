package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var plainC = rule{
	Name: "plain-c",
	Doc: "Writes the light C++ of C-like kernels as C: named and functional casts, auto, aliases, struct names and " +
		"initializers. Templates, classes, references, overloads and lambdas are errors.",
	Targets: openCL,
	Start:   func(p *pass) { p.refuseCXX(func(ast.Node) bool { return true }) },
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Declaration:
			p.nameTags(n)
			for _, d := range n.Declarators {
				p.assignInitializer(n, d)
			}
		case *ast.Using:
			p.writeTypedef(n)
		case *ast.Namespace:
			p.openNamespace(n)
		case *ast.InitList:
			if n.Type != nil {
				p.wrap(n.Type, "(", ")")
			}
			if len(n.Elems) == 0 {
				p.insert(n.End-1, "0")
			}
		case *ast.Conditional:
			if p.Info.TypeOf(n.Cond).Is("float", "double") {
				p.replace(n.Cond, append(p.operand(n.Cond), " != 0")...)
			}
		case *ast.Jump:
			p.returnLiteral(n)
		case *ast.If:
			if n.Constexpr {
				i := p.Tokens.Index(n.Start)
				p.claimed[p.Tokens.At(i+1).Start] = true
				p.remove(between(p.Tokens.At(i).End, p.Tokens.At(i+1).End))
			}
		case *ast.Attribute:
			p.translateAttribute(n)
		case *ast.Function:
			p.nameParameters(n)
		}
	},
	Call: func(p *pass, call *ast.Call) {
		if _, operand, isCast := p.Info.CastType(call); isCast {
			p.claimed[call.Start] = true
			p.replace(call, slices.Concat([]any{"(", call.Fun.(*ast.Instance).Args[0], ")"}, p.castOperand(operand))...)
			if p.hasPostfix(call) {
				p.edits = slices.Insert(p.edits, len(p.edits)-1, p.wrapping(call))
			}
		} else if p.isFunctionalCast(call) {
			p.wrap(call.Fun, "(", ")")
		}
	},
}

// plainlyCXX spares the other steps for code that is C++ whatever they would do.
var plainlyCXX = rule{
	Name: plainC.Name,
	Start: func(p *pass) {
		p.refuseCXX(func(node ast.Node) bool {
			switch node.(type) {
			case *ast.Template, *ast.Record, *ast.Lambda:
				return true
			}
			return false
		})
	},
}

func (p *pass) refuseCXX(counts func(ast.Node) bool) {
	ast.Walk(p.Tree, func(node ast.Node) bool {
		if what, at := p.cxxFeature(node); what != "" && counts(node) && p.open(at.Range().Start) {
			p.fail(report.NoOpenCL, at, "OpenCL C has no %s", what)
		}
		return true
	})
}

func (p *pass) wrapping(n ast.Node) edit.Edit {
	return edit.Edit{Span: n.Range(), Rule: p.rule.Name, Pieces: []edit.Piece{edit.Text("("), edit.Source(n), edit.Text(")")}}
}

func (p *pass) hasPostfix(x ast.Node) bool {
	return slices.Contains([]token.Kind{token.LBracket, token.Dot, token.Arrow}, p.kind(p.Tokens.Index(x.Range().End)))
}

func (p *pass) castOperand(operand ast.Expr) []any {
	if _, tight := operand.(*ast.Unary); tight {
		return []any{operand}
	}
	return p.operand(operand)
}

func (p *pass) isFunctionalCast(call *ast.Call) bool {
	_, isType := call.Fun.(*ast.Type)
	return len(call.Args) == 1 && (isType || isName(call.Fun) && p.namesType(call.Fun) && p.Info.AsType(call.Fun).IsArithmetic())
}

func (p *pass) namesType(name ast.Expr) bool {
	symbols := p.Info.Resolve(name)
	return symbols == nil || symbols[0].IsType()
}

// cxxFeature names what a node has of C++ that C cannot say, and where.
func (p *pass) cxxFeature(node ast.Node) (what string, at ast.Node) {
	switch n := node.(type) {
	case *ast.Template:
		return "templates", between(n.Start, n.Start+ast.Pos(len("template")))
	case *ast.Instance:
		if name := sema.LastName(n); !strings.HasSuffix(name, "_cast") && !strings.HasPrefix(name, "atomic") {
			return "templates", n
		}
	case *ast.Lambda:
		return "lambdas", n
	case *ast.New:
		return "`new`", n
	case *ast.Try:
		return "exceptions", n
	case *ast.RangeFor:
		return "range-based `for`", n
	case *ast.Launch:
		return "launches from device code", n
	case *ast.Asm:
		return "inline assembly", n
	case *ast.Pointer:
		if n.Op != "*" || n.Class != nil {
			return "references", n
		}
	case *ast.Declarator:
		if n.Signature() == nil && slices.ContainsFunc(n.Derived, isSignature) {
			return "pointers to functions", n
		}
	case *ast.Param:
		if n.Declarator.Init != nil {
			return "default arguments or declarations in conditions", n
		}
	case *ast.Enum:
		if n.Keyword != "" || n.Base != nil && !p.Info.AsType(n.Base).Is("int", "unsigned") {
			return "scoped enumerations or enumerations of a chosen size", n
		}
	case *ast.Record:
		return p.classFeature(n)
	case *ast.Qualified:
		if _, isMath := p.libraryName(n); !isMath && !p.claimed[n.Start] && dialect.Scope(sema.Path(n)) == ast.ScopeNone && !strings.HasPrefix(sema.Path(n), "cuda::") {
			return "namespaces or class members", n
		}
	case *ast.Function:
		if strings.HasPrefix(sema.LastName(n.Declarator.Name), "operator") {
			return "operator functions", n.Declarator.Name
		} else if p.isOverloaded(n) {
			return "overloaded functions", n.Declarator.Name
		}
	}
	return "", nil
}

// libraryName reads std::sqrt, ::sqrt and std::size_t as their plain names.
func (p *pass) libraryName(q *ast.Qualified) (string, bool) {
	name := sema.LastName(q.Name)
	_, isMath := dialect.MathFunction(name)
	_, plain := q.Name.(*ast.Ident)
	known := isMath || slices.Contains(integerFunctions, name) || fixedWidth[name] != "" || name == "size_t"
	return name, plain && (q.Scope == nil || sema.Path(q.Scope) == "std" && known)
}

func (p *pass) classFeature(r *ast.Record) (string, ast.Node) {
	if r.Body == nil {
		return "", nil
	}
	if r.Keyword == "class" || r.Bases != nil {
		return "classes", between(r.Start, r.Body.Start)
	}
	for _, member := range r.Body.List {
		switch m := member.(type) {
		case *ast.Function, *ast.Label, *ast.Using:
			return "classes", m
		case *ast.Declaration:
			if sema.HasKeyword(m.Specs, "static") || slices.ContainsFunc(m.Declarators, func(d *ast.Declarator) bool { return d.Init != nil || d.Signature() != nil }) {
				return "classes", m
			}
			if slices.ContainsFunc(m.Declarators, func(d *ast.Declarator) bool { return d.Width != nil }) {
				return "bit fields", m
			}
		}
	}
	return "", nil
}

// isOverloaded reports whether an earlier device function has this one's name, under the same conditions.
func (p *pass) isOverloaded(f *ast.Function) bool {
	return slices.ContainsFunc(p.Info.Named(sema.LastName(f.Declarator.Name)), func(s *sema.Symbol) bool {
		_, defined := s.Node.(*ast.Function)
		return defined && s.Start < f.Start && !p.frozen.has(s.Start) && p.branchAround(s.Start) == p.branchAround(f.Start)
	})
}

// nameTags makes a struct's or enum's name a type name, as it is in C++.
func (p *pass) nameTags(d *ast.Declaration) {
	for _, spec := range d.Specs {
		var keyword string
		var name ast.Expr
		switch s := spec.(type) {
		case *ast.Record:
			if keyword = s.Keyword; s.Body != nil || len(d.Declarators) == 0 {
				name = s.Name
			}
		case *ast.Enum:
			if s.Base != nil {
				p.remove(between(p.Tokens.At(p.Tokens.Index(s.Base.Start)-2).End, s.Base.End))
			}
			if keyword = "enum"; s.Defined {
				name = s.Name
			}
		}
		id, named := name.(*ast.Ident)
		if !named || !p.isUsedBare(id) {
			continue
		}
		spelled := p.openCLSpelling(id.Name)
		if typedef := "typedef " + keyword + " " + spelled + " " + spelled + ";"; keyword == "enum" {
			whole := p.outsideRecords(d)
			p.insert(whole.End, "\n"+p.indentAt(whole.Start)+typedef)
		} else if first := p.Tokens.Index(d.Start); p.isFirstDeclaration(id, first) {
			start := p.outsideRecords(d).Start
			p.insert(start, typedef+"\n"+p.indentAt(start))
		}
	}
}

// outsideRecords returns a declaration, or the whole struct that it is a member of.
func (p *pass) outsideRecords(d *ast.Declaration) ast.Span {
	for _, top := range p.Tree.Decls {
		if outer, ok := top.(*ast.Declaration); ok && outer.Contains(d.Start) {
			return outer.Span
		}
	}
	return d.Span
}

// isFirstDeclaration reports whether no forward declaration of a tag comes before token first.
func (p *pass) isFirstDeclaration(tag *ast.Ident, first int) bool {
	earlier := false
	p.eachUse(tag.Name, func(i int) {
		earlier = earlier || i < first && p.kind(i+1) == token.Semicolon && p.spelling(i-1) == "struct" && p.open(p.Tokens.At(i).Start)
	})
	return !earlier
}

func (p *pass) isUsedBare(tag *ast.Ident) (bare bool) {
	if slices.ContainsFunc(p.Info.Named(tag.Name), func(s *sema.Symbol) bool { return s.Kind == sema.Alias }) {
		return false
	}
	p.eachUse(tag.Name, func(i int) {
		bare = bare || !slices.Contains([]string{"struct", "union", "enum"}, p.spelling(i-1)) && p.Tokens.At(i).Span != tag.Span
	})
	return bare || isHeader(p.Path)
}

// openNamespace leaves a namespace's members at the top. A name that needs its qualifier is refused elsewhere.
func (p *pass) openNamespace(n *ast.Namespace) {
	if n.Decls == nil {
		p.removeLine(n.Span)
		return
	}
	brace := slices.IndexFunc(p.Tokens.Within(n.Span), func(t token.Token) bool { return t.Kind == token.LBrace })
	p.removeLine(between(n.Start, p.Tokens.Within(n.Span)[brace].End))
	p.removeLine(between(n.End-1, n.End))
}

func (p *pass) writeTypedef(u *ast.Using) {
	switch {
	case u.Type == nil:
		p.removeLine(u.Span)
	case len(u.Type.Derived) > 0 && sema.Depth(u.Type.Derived, false) != len(u.Type.Derived):
		p.fail(report.NoOpenCL, u, "OpenCL C has no `using`; write this alias as a typedef")
	default:
		p.replace(u, "typedef ", u.Type, " ", u.Names[0], ";")
	}
}

func (p *pass) assignInitializer(n *ast.Declaration, d *ast.Declarator) {
	if d.Init != nil && p.claimed[d.Init.Range().Start] {
		return
	}
	switch init := d.Init.(type) {
	case *ast.InitList:
		if !d.Assign {
			p.insert(init.Start, " = ")
		}
	case *ast.Arguments:
		if t := p.Info.Declared(n.Specs, d.Derived); len(init.Args) == 1 && (t.IsArithmetic() || len(t.Derived) > 0) {
			p.replace(init, " = ", init.Args[0])
		} else {
			p.fail(report.NoOpenCL, init, "OpenCL C has no constructors")
		}
	}
}

func (p *pass) returnLiteral(jump *ast.Jump) {
	list, isList := jump.X.(*ast.InitList)
	f := p.Info.FunctionAt(jump.Start)
	if isList && list.Type == nil && f != nil && f.Definition != nil {
		p.wrap(list, "("+p.openCLType(p.Info.Declared(f.Definition.Specs, nil))+")", "")
	}
}

// nameParameters names the parameters that a definition leaves unnamed, which C does not allow.
func (p *pass) nameParameters(f *ast.Function) {
	if f.Declarator.Signature() == nil {
		return
	}
	for i, param := range f.Declarator.Signature().Params {
		if d := param.Declarator; d.Name == nil && !p.Info.Declared(param.Specs, d.Derived).Is("void") && sema.Depth(d.Derived, false) == len(d.Derived) {
			p.insert(param.End, " unused"+strconv.Itoa(i))
		}
	}
}

func (p *pass) translateAttribute(a *ast.Attribute) {
	switch a.Name {
	case "__align__", "alignas", "__builtin_align__":
		p.claimed[a.Start] = true
		if len(a.Args) == 1 {
			p.replace(a, "__attribute__((aligned(", a.Args[0], ")))")
		}
	case "__launch_bounds__", "__maxnreg__":
		p.removeWord(a.Span)
		p.warn(report.LaunchBounds, a, "`%s` is dropped: OpenCL has no attribute for an upper limit", a.Name)
	case "", "noexcept":
		p.removeWord(a.Span)
	}
}

// removeWord removes specifiers with the blanks after them, and with the line break if the line has nothing else.
func (p *pass) removeWord(span ast.Span) {
	for _, t := range p.Tokens.Within(span) {
		p.claimed[t.Start] = true
	}
	blanks := " \t"
	// A directive must still begin its line when another rule writes where the word was.
	beforeDirective := p.Tokens.At(p.Tokens.Index(span.End)).InDirective
	if !p.inDirective(span.Start) && !beforeDirective && !slices.ContainsFunc(p.Tokens.Within(between(p.lineStart(span.Start), span.Start)), func(t token.Token) bool {
		return p.text(t) != "__host__" && p.text(t) != "__device__"
	}) {
		blanks += "\r\n"
	}
	end := ast.Pos(len(p.Tokens.Source) - len(strings.TrimLeft(p.Tokens.Source[span.End:], blanks)))
	p.remove(between(span.Start, end))
}

// spellAuto writes the type that auto deduces.
func (p *pass) spellAuto(n *ast.Declaration, d *ast.Declarator) {
	if _, referent, _ := p.Info.AtomicObject(d.Name); referent != nil {
		return
	}
	t := p.Info.TypeOf(d.Init)
	written := sema.Depth(d.Derived, false)
	depth := sema.Depth(t.Derived, true)
	if t.Base == "" || t.Varies || depth > 1 || len(t.Derived) > depth || d != n.Declarators[0] && depth > 0 {
		p.fail(report.NoOpenCL, d, "OpenCL C has no `auto`, and this variable's type could not be worked out")
		return
	}
	text := p.openCLType(sema.Type{Base: t.Base})
	if depth == 1 {
		if text = p.spaceWord(p.levels(d, 1)[0], d) + text; written == 0 {
			text += "*"
		}
	}
	for _, spec := range n.Specs {
		if p.text(spec) == "auto" && d == n.Declarators[0] {
			p.replace(spec, text)
		}
	}
}
