package inspect

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/printer"
)

// A Report is what `kernport inspect --json` writes. Fields may be added, and none may change.
type Report struct {
	File      string     `json:"file"`
	Dialect   string     `json:"dialect"`
	Kernels   []Kernel   `json:"kernels"`
	Variables []Variable `json:"variables"`
	Atomics   []Atomic   `json:"atomics"`
}

// A Kernel is a kernel's definition.
type Kernel struct {
	Name       string      `json:"name"`
	Line       int         `json:"line"`
	Template   bool        `json:"template"`
	Parameters []Parameter `json:"parameters"`
}

// A Parameter is one of a kernel's.
type Parameter struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// A Variable is one that lives in a device's address space, or has a shadow there.
type Variable struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Type string `json:"type"`
	// Space is "host" for a device shadow's variable.
	Space    string  `json:"space"`
	Function string  `json:"function,omitempty"`
	Size     int64   `json:"size,omitempty"`
	Shadow   *Shadow `json:"shadow,omitempty"`
}

// A Shadow is a variable's stand-in on the other side.
type Shadow struct {
	On       string `json:"on"`
	Name     string `json:"name"`
	Size     int64  `json:"size,omitempty"`
	Linkage  string `json:"linkage"`
	External bool   `json:"external"`
	Constant bool   `json:"constant"`
}

// An Atomic is a fence or an atomic operation. Order and Scope are "unknown" if only the compiler can tell.
type Atomic struct {
	Name      string `json:"name"`
	Line      int    `json:"line"`
	Function  string `json:"function,omitempty"`
	Operation string `json:"operation"`
	Order     string `json:"order"`
	Scope     string `json:"scope"`
}

type inspector struct {
	*unit.Unit
	*Report
	relocatable bool
	seen        map[ast.Span]bool
}

// Of reports on a parsed unit. Relocatable device code changes the linkage of host shadows.
func Of(u *unit.Unit, relocatable bool) *Report {
	r := &Report{u.Path, strings.ToLower(u.Tree.Dialect.String()), []Kernel{}, []Variable{}, []Atomic{}}
	in := inspector{u, r, relocatable, map[ast.Span]bool{}}
	ast.Walk(u.Tree, in.visit)
	slices.SortStableFunc(r.Kernels, func(a, b Kernel) int { return a.Line - b.Line })
	slices.SortStableFunc(r.Variables, func(a, b Variable) int { return a.Line - b.Line })
	slices.SortStableFunc(r.Atomics, func(a, b Atomic) int { return a.Line - b.Line })
	return r
}

func (in inspector) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Function:
		if f := in.Info.FunctionAt(n.Start); in.Info.Runs(f)&ast.Kernel != 0 && n.Declarator.Signature() != nil && in.first(n.Declarator) {
			in.kernel(n, f)
		}
	case *ast.Declaration:
		for _, d := range n.Declarators {
			if d.Name != nil && d.Signature() == nil && !sema.HasKeyword(n.Specs, "typedef") && in.first(d) {
				in.variable(n, d)
			}
		}
	case *ast.Call:
		if a, ok := in.Info.Atomic(n); ok && in.first(n) {
			in.Atomics = append(in.Atomics, Atomic{
				Name: a.Name, Line: in.Log.Line(n.Start), Function: in.functionAt(n.Start), Operation: a.Operation.String(),
				Order: ifKnown(a.Order.String(), a.OrderKnown), Scope: ifKnown(a.Scope.String(), a.ScopeKnown),
			})
		}
	}
	return true
}

// first is false for the further readings of a declaration that an #if cuts.
func (in inspector) first(n ast.Node) bool {
	defer func() { in.seen[n.Range()] = true }()
	return !in.seen[n.Range()]
}

func ifKnown(text string, known bool) string {
	if known {
		return text
	}
	return "unknown"
}

func (in inspector) functionAt(pos ast.Pos) string {
	for f := in.Info.FunctionAt(pos); f != nil; f = f.Outer {
		if f.Symbol != nil {
			return f.Symbol.QualifiedName()
		}
	}
	return ""
}

func (in inspector) kernel(n *ast.Function, f *sema.Function) {
	k := Kernel{Name: in.functionAt(n.Start), Line: in.Log.Line(n.Declarator.Start), Template: f.Template, Parameters: []Parameter{}}
	if k.Name == "" {
		k.Name = in.Tokens.Text(n.Declarator.Name.Range())
	}
	for _, param := range n.Declarator.Signature().Params {
		if t := in.typeText(param.Specs, param.Declarator.Derived, false); t != "void" {
			k.Parameters = append(k.Parameters, Parameter{sema.LastName(param.Declarator.Name), t})
		}
	}
	in.Kernels = append(in.Kernels, k)
}

func (in inspector) variable(n *ast.Declaration, d *ast.Declarator) {
	symbols := in.Info.Resolve(d.Name)
	i := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Declarator == d })
	if i < 0 || symbols[i].Kind != sema.Variable {
		return
	}
	s, space := symbols[i], in.home(n.Specs, d)
	v := Variable{
		Name: s.QualifiedName(), Line: in.Log.Line(s.Start), Space: space.String(), Function: in.functionAt(s.Start), Size: in.Info.SizeOf(s),
		Type: in.typeText(n.Specs, d.Derived, in.Tree.Dialect != ast.OpenCL || sema.Depth(d.Derived, false) == 0),
	}
	if shadow, ok := in.Info.ShadowOf(s); ok {
		v.Shadow = &Shadow{"host", v.Name, shadow.Size, shadow.Linkage(in.relocatable), shadow.External, shadow.Constant}
		if shadow.On == ast.OnDevice {
			v.Space, v.Shadow.On = "host", "device"
		}
	}
	if v.Shadow != nil || space != ast.SpaceNone && space != ast.SpacePrivate {
		in.Variables = append(in.Variables, v)
	}
}

// home returns the space that a variable itself is in. In OpenCL, a pointer's is written after its star.
func (in inspector) home(specs []ast.Spec, d *ast.Declarator) ast.Space {
	for _, step := range d.Derived {
		if pointer, ok := step.(*ast.Pointer); ok && in.Tree.Dialect == ast.OpenCL {
			return in.Info.Placed(pointer.Specs)
		}
	}
	return in.Info.Placed(specs)
}

var storageWords = []string{"static", "extern", "inline", sema.ShadowMarker}

// typeText prints a type without what belongs to the variable alone.
func (in inspector) typeText(specs []ast.Spec, derived []ast.Derivation, dropSpaces bool) string {
	var own []ast.Spec
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.Attribute, *ast.MacroSpec:
		case *ast.Record:
			own = append(own, &ast.Record{Keyword: s.Keyword, Name: s.Name})
		case *ast.SpaceSpec:
			if !dropSpaces {
				own = append(own, s)
			}
		default:
			if !slices.Contains(storageWords, in.Tokens.Text(spec.Range())) {
				own = append(own, spec)
			}
		}
	}
	text, err := printer.Config{Dialect: in.Tree.Dialect}.TypeString(&ast.Type{Specs: own, Derived: derived})
	if err != nil && len(specs) > 0 {
		return in.Tokens.Text(ast.Span{Start: specs[0].Range().Start, End: specs[len(specs)-1].Range().End})
	}
	return text
}
