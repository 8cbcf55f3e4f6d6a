package templates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
)

// A hostReader follows host code to the instances of kernels that it names, through its own templates.
type hostReader struct {
	*program
	// leading holds the names of the kernel templates, and of the templates that name one of those in turn.
	leading map[string]bool
	seen    map[string]bool
	pending []sema.Specialization
	typer   *sema.Typer
	// launched holds the names of the kernel templates that have an instance.
	launched map[string]bool
}

func (p *program) findKernels() {
	var kernels []*sema.Symbol
	var names []string
	for _, s := range p.Info.Members {
		if s.Template && p.InUnit(s.Start) && p.isKernel(s) {
			kernels, names = append(kernels, s), append(names, s.Name)
		}
	}
	if kernels == nil {
		return
	}
	users := map[string][]string{}
	for _, s := range p.Info.Members {
		if !s.Template || !p.InUnit(s.Start) || p.isKernel(s) {
			continue
		}
		user := s.Name
		if !s.IsTemplate() {
			user = s.Scope.Name
		}
		for _, t := range p.Tokens.Within(s.Node.Range()) {
			if word := p.Tokens.Words[t.Word]; word != "" {
				users[word] = append(users[word], user)
			}
		}
	}
	h := &hostReader{program: p, leading: reachable(names, users), seen: map[string]bool{}, launched: map[string]bool{}}
	h.read()
	for _, s := range kernels {
		// The host compiles the stub of an explicit specialization even if nothing launches it.
		if s.IsSpecialization() && s.IsDefinition() {
			f := s.Node.(*ast.Function)
			h.typer = p.Info.Typer
			h.choose(&ast.Declaration{Span: s.Span, Specs: f.Specs, Declarators: []*ast.Declarator{f.Declarator}}, s.Name)
		}
	}
	// The stubs need a file of kernels, so one must be left.
	hasKernel := slices.ContainsFunc(p.items, func(it *item) bool { return isFunction(it.node) && p.execution(it.node)&ast.Kernel != 0 })
	for _, s := range kernels {
		if !h.launched[s.Name] && (!p.HasHost || !hasKernel) {
			p.fail(s.Span, "no instance of `%s` is in view", s.Name)
		}
	}
}

func (p *program) isKernel(s *sema.Symbol) bool {
	return s.Kind == sema.Func && p.Info.Execution(s.Specs)&ast.Kernel != 0
}

func (h *hostReader) read() {
	for name := range h.leading {
		for _, s := range h.Info.Named(name) {
			if s.Kind == sema.Func && s.IsTemplate() && isCalledUnnamed(s.Node.(ast.Stmt), s.Scope.Name) && h.namesLeading(s.Node, name) {
				h.fail(s.Span, "an operator or a constructor that is a template launches a kernel template")
			}
		}
	}
	h.typer = h.Info.Typer
	for _, d := range h.declarations {
		if h.InUnit(d.Range().Start) {
			ast.Walk(d.Stmt, h.visit)
		}
	}
	for i := 0; i < len(h.pending) && h.obstacle == nil; i++ {
		if i > maxItems {
			h.fail(h.pending[i].Symbol.Span, "there are too many instances to follow")
		}
		h.typer = h.pending[i].Typer
		ast.Walk(h.pending[i].Symbol.Node, h.visit)
	}
}

func (h *hostReader) namesLeading(n ast.Node, except string) bool {
	for _, t := range h.Tokens.Within(n.Range()) {
		if word := h.Tokens.Words[t.Word]; h.leading[word] && word != except {
			return true
		}
	}
	return false
}

func (h *hostReader) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Template:
		if d, ok := n.Decl.(*ast.Declaration); ok && n.Instantiation && isFunction(d) {
			if name := partsOf(d.Declarators[0].Name); h.leading[name.text()] && !n.Extern {
				h.choose(d, name.text())
			} else {
				ast.Walk(name.qualifier, h.visit)
			}
			return false
		}
		return len(n.Params) == 0 && !n.Extern
	case *ast.If:
		if condition, ok := n.Cond.(ast.Expr); ok && n.Constexpr {
			if value, isKnown := h.typer.IntegerValue(condition); isKnown && value != 0 {
				ast.Walk(n.Then, h.visit)
				return false
			} else if isKnown {
				ast.Walk(n.Else, h.visit)
				return false
			}
		}
	case *ast.Declarator:
		children(n, func(child ast.Node) bool { return child != n.Name && h.visit(child) })
		return false
	case *ast.Record:
		if n.Body != nil {
			children(n, func(child ast.Node) bool { return child != n.Name && h.visit(child) })
			return false
		}
	case *ast.Using:
		return n.Type != nil && h.visitOnly(n.Type)
	case *ast.Call:
		if name := partsOf(sema.Called(n)); h.leading[name.text()] {
			h.visitCall(n, name)
			return false
		}
	case *ast.Ident, *ast.Qualified, *ast.Instance, *ast.Member:
		name := partsOf(n.(ast.Expr))
		if h.leading[name.text()] && name.object == nil {
			h.visitName(n.(ast.Expr), h.typer.Resolve(n.(ast.Expr)))
		}
		h.visitParts(name)
		return false
	case *ast.Opaque, *ast.Tokens:
		if h.namesLeading(n, "") {
			h.fail(h.Tokens.At(h.Tokens.Index(n.Range().Start)), "this code names a kernel template, and could not be parsed")
		}
	}
	return true
}

func (h *hostReader) visitOnly(n ast.Node) bool {
	ast.Walk(n, h.visit)
	return false
}

func (h *hostReader) visitParts(n name) {
	ast.Walk(n.object, h.visit)
	ast.Walk(n.qualifier, h.visit)
	for i := 0; n.instance != nil && i < len(n.instance.Args); i++ {
		ast.Walk(n.instance.Args[i], h.visit)
	}
}

func (h *hostReader) visitCall(call *ast.Call, name name) {
	symbols, _ := h.typer.Candidates(call)
	isMemberTemplate := func(s *sema.Symbol) bool { return s.IsTemplate() && s.IsClassMember() }
	switch {
	case symbols == nil && name.object != nil:
		if !h.typer.Owner(sema.Called(call).(*ast.Member)).Known() && slices.ContainsFunc(h.Info.Named(name.text()), isMemberTemplate) {
			h.failToTell(name.id, name.text())
		}
	case slices.ContainsFunc(symbols, func(s *sema.Symbol) bool { return s.Kind == sema.Func && s.IsTemplate() && s.Name != s.Scope.Name }):
		h.choose(call, name.text())
	case name.object == nil:
		h.visitName(sema.Called(call), symbols)
	}
	h.visitParts(name)
	if launch, ok := call.Fun.(*ast.Launch); ok {
		for _, x := range launch.Config {
			ast.Walk(x, h.visit)
		}
	}
	for _, x := range call.Args {
		ast.Walk(x, h.visit)
	}
}

func (h *hostReader) visitName(name ast.Expr, symbols []*sema.Symbol) {
	i := slices.IndexFunc(symbols, (*sema.Symbol).IsTemplate)
	switch {
	case i < 0:
	case symbols[i].Kind == sema.Func && symbols[i].Name != symbols[i].Scope.Name:
		h.choose(name, symbols[i].Name)
	case symbols[i].Kind == sema.Alias || symbols[i].Kind == sema.Variable:
		if s, ok := h.typer.VariableOf(name); ok && partsOf(name).instance != nil {
			h.follow(s)
		} else {
			h.failToTell(name, symbols[i].Name)
		}
	default:
		// C++ instantiates only the members that are used. Taking them all adds kernels at worst.
		if class, ok := h.typer.ClassOf(h.typer.AsType(name)); !ok {
			h.failToTell(name, symbols[i].Name)
		} else if h.follow(class) {
			h.pending = append(h.pending, h.outOfLineMembers(class, func(d ast.Stmt) bool { return h.namesLeading(d, class.Symbol.Name) })...)
		}
	}
}

func (h *hostReader) choose(use ast.Node, name string) {
	at := use
	if call, ok := use.(*ast.Call); ok {
		at = sema.Called(call)
	}
	switch s, ok := h.typer.Chosen(use); {
	case !ok || s.Symbol == nil:
		h.failToTell(at, name)
	case !s.Symbol.Template:
	case !h.isKernel(s.Symbol):
		h.follow(s)
	case s.Symbol.IsDefinition():
		h.addKernel(s, at)
	}
}

// follow reports whether an instance of a template of the host's is new. Its arguments need be known only if they reach a kernel.
func (h *hostReader) follow(s sema.Specialization) bool {
	key := s.Key()
	if key == "" {
		key = fmt.Sprintf("%p", s.Symbol)
		for _, param := range s.Parameters() {
			key += " " + s.Argument(param).String()
		}
	}
	if h.seen[key] {
		return false
	}
	h.seen[key], h.pending = true, append(h.pending, s)
	if !s.Symbol.IsDefinition() && s.Symbol.Kind == sema.Func && slices.ContainsFunc(h.Info.Named(s.Symbol.Name), func(other *sema.Symbol) bool {
		return other.IsDefinition() && !other.IsSpecialization() && other.IsOutOfLine()
	}) {
		h.failToTell(s.Symbol.Span, s.Symbol.Name)
	}
	return true
}

// isOverloaded reports whether several function templates have a name.
func (p *program) isOverloaded(name string) bool {
	all := slices.DeleteFunc(slices.Clone(p.Info.Named(name)), func(s *sema.Symbol) bool { return s.Kind != sema.Func || !s.IsTemplate() || s.IsSpecialization() })
	return slices.ContainsFunc(all, func(s *sema.Symbol) bool { return !p.Info.Redeclares(s, all[0]) })
}

func (h *hostReader) addKernel(s sema.Specialization, use ast.Node) {
	known := len(h.instances)
	it := h.instance(s, use)
	if it == nil || len(h.instances) == known {
		return
	}
	h.launched[s.Symbol.Name] = true
	// As in the kernel's stub, the list ends before the parameters that only steer overloading.
	args, params := s.Args, s.Parameters()
	for len(params) > 0 && params[len(params)-1].Name == "" && params[len(params)-1].Declarator.Init != nil {
		args, params = args[:len(params)-1], params[:len(params)-1]
	}
	spelling := speller{program: h.program, use: use}
	function := s.Symbol.QualifiedName() + spelling.arguments(args)
	if h.isOverloaded(s.Symbol.Name) {
		var types []string
		for _, t := range s.SymbolType(s.Symbol).Args() {
			types = append(types, spelling.parameter(t))
		}
		function = "static_cast<void (*)(" + strings.Join(types, ", ") + ")>(" + function + ")"
	}
	if !slices.ContainsFunc(h.result.Kernels, func(k Kernel) bool { return k.Function == function }) {
		h.result.Kernels = append(h.result.Kernels, Kernel{it.name, function})
	}
}
