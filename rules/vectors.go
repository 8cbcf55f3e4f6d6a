package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
)

const preferred = "KERNPORT_PREFERRED"

var complexTypes = strings.Fields("cuComplex cuFloatComplex cuDoubleComplex cufftComplex cufftDoubleComplex")

// hipOverloads lists functions that HIP defines for types that CUDA does not, so that CUDA programs define them.
var hipOverloads = map[string][]string{
	"atomicMin": {"float", "double", "unsigned long"}, "atomicMax": {"float", "double", "unsigned long"},
	"atomicSub": {"float", "double", "unsigned long", "unsigned long long"}, "atomicExch": {"double", "unsigned long"},
	"atomicCAS": {"float", "double", "unsigned long"}, "atomicAdd": {"unsigned long"},
	"atomicAnd": {"unsigned long"}, "atomicOr": {"unsigned long"}, "atomicXor": {"unsigned long"},
}

var ownOverloads = rule{
	Name: "own-overloads",
	Doc: "Marks your operators on vector types, and your atomics on types that HIP has its own for, as preferred. " +
		"They neither clash with HIP's nor lose to them.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Function:
			p.preferOwn(n, n.Specs, n.Declarator, n.Body)
		case *ast.Declaration:
			if len(n.Declarators) == 1 {
				p.preferOwn(n, n.Specs, n.Declarators[0], nil)
			}
		}
	},
	Finish: func(p *pass) {
		p.eachUse(preferred, func(i int) {
			if p.To == ast.CUDA {
				p.remove(between(p.Tokens.At(i).Start, p.Tokens.At(i+1).Start))
			}
		})
	},
}

func (p *pass) preferOwn(declaration ast.Node, specs []ast.Spec, d *ast.Declarator, body *ast.Block) {
	signature := d.Signature()
	id, plain := d.Name.(*ast.Ident)
	if p.To != ast.HIP || signature == nil || !plain || len(signature.Params) == 0 || len(specs) == 0 || p.text(specs[0]) == preferred {
		return
	}
	op, isOperator := strings.CutPrefix(id.Name, "operator")
	if !isOperator && hipOverloads[id.Name] == nil {
		return
	}
	if s := p.Info.Lookup(id.Name, id.Start); s != nil && p.isMethod(s, specs) {
		return
	}
	vectors, scalars := 0, 0
	for _, param := range signature.Params {
		t := p.Info.Declared(param.Specs, param.Declarator.Derived)
		if _, isVector := p.Info.Vector(t); isVector || t.Is(complexTypes...) || !t.Known() && p.inDirective(id.Start) {
			vectors++
		} else if t.IsArithmetic() {
			scalars++
		}
	}
	first := p.Info.Declared(signature.Params[0].Specs, signature.Params[0].Declarator.Derived)
	if isOperator && (vectors == 0 || vectors+scalars < len(signature.Params)) || !isOperator && !first.Elem().Is(hipOverloads[id.Name]...) {
		return
	}
	p.insert(declaration.Range().Start, preferred+" ")
	p.need("preferred.h", declaration)
	if isOperator && scalars > 0 && body != nil && !usesOnly(body, op) {
		p.warn(report.OwnOperator, id, "HIP's lane-by-lane operator is called in place of this one when a scalar needs converting")
	}
}

func (p *pass) isMethod(s *sema.Symbol, specs []ast.Spec) bool {
	owner := strings.TrimSuffix(s.Owner, "::")
	class := p.Info.Lookup(owner[strings.LastIndexByte(owner, ':')+1:], s.Start)
	return class != nil && class.Kind == sema.Tag && !sema.HasKeyword(specs, "friend")
}

// usesOnly reports whether a body computes with nothing but one operator, as a lane-by-lane one would.
func usesOnly(body *ast.Block, op string) bool {
	op, plain := strings.TrimSuffix(op, "="), true
	ast.Walk(body, func(node ast.Node) bool {
		if b, ok := node.(*ast.Binary); ok {
			used := strings.TrimSuffix(b.Op, "=")
			plain = plain && (used == op || used == "" || op == "/" && used == "*")
		}
		return plain
	})
	return plain
}

func isAssignment(op string) bool {
	return dialect.Precedence(op) == dialect.AssignmentPrecedence && strings.HasSuffix(op, "=")
}

func (p *pass) isVector(x ast.Expr) bool {
	t := p.Info.TypeOf(x)
	_, isVector := p.Info.Vector(t)
	return isVector || t.Is("hipComplex", "hipFloatComplex", "hipDoubleComplex")
}

func (p *pass) mentionsVectors() bool {
	if p.vectors == nil {
		found := slices.ContainsFunc(p.files(), func(file *token.File) bool {
			return slices.ContainsFunc(file.Words, func(word string) bool {
				_, isVector := dialect.VectorType(word, ast.CUDA)
				return isVector || strings.HasPrefix(word, "hip") && strings.HasSuffix(word, "Complex")
			})
		})
		p.vectors = &found
	}
	return *p.vectors
}

var vectorOperators = rule{
	Name:    "vector-operators",
	Doc:     "Includes the operators on vector types that HIP has and CUDA lacks, where the code uses them.",
	Targets: toCUDA,
	Node: func(p *pass, node ast.Node) {
		if !p.mentionsVectors() {
			return
		}
		uses := false
		switch n := node.(type) {
		case *ast.Binary:
			uses = n.Op != "=" && n.Op != "," && (p.isVector(n.X) || p.isVector(n.Y)) && !p.hasOwnOperator(n.Op, n.X, n.Y)
		case *ast.Unary:
			uses = slices.Contains([]string{"-", "+", "~", "++", "--"}, n.Op) && p.isVector(n.X) && !p.hasOwnOperator(n.Op, n.X)
		case *ast.Instance:
			// A template may apply operators to whatever it is given.
			uses = p.Info.Resolve(n) != nil && slices.ContainsFunc(n.Args, func(arg ast.Expr) bool {
				_, isVector := p.Info.Vector(p.Info.AsType(arg))
				return isVector
			})
		}
		if uses {
			p.need("vector_operators.h", node)
		}
	},
	Call: func(p *pass, call *ast.Call) {
		fun := call.Fun
		if launch, ok := fun.(*ast.Launch); ok {
			fun = launch.Kernel
		}
		if !p.mentionsVectors() {
			return
		}
		symbols := p.Info.Resolve(fun)
		generic := symbols != nil && symbols[0].Template || p.Macros.Lookup(sema.LastName(fun)) != nil && sema.LastName(fun) != ""
		if generic && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			t := p.Info.TypeOf(arg)
			_, isVector := p.Info.Vector(sema.Type{Base: t.Base})
			return isVector
		}) {
			p.need("vector_operators.h", call)
		}
	},
}

// hasOwnOperator reports whether the user declares an operator for exactly these operands, under no condition.
func (p *pass) hasOwnOperator(op string, operands ...ast.Expr) bool {
	return slices.ContainsFunc(p.Info.Qualified("", "operator"+op), func(s *sema.Symbol) bool {
		signature := s.Declarator.Signature()
		return signature != nil && s.Info == p.Info && !isConditional(p.Tokens, s.Start) &&
			slices.EqualFunc(signature.Params, operands, func(param *ast.Param, x ast.Expr) bool {
				return p.Info.Declared(param.Specs, param.Declarator.Derived).Is(p.Info.TypeOf(x).Base)
			})
	})
}

var vectorValues = rule{
	Name: "vector-values",
	Doc: "Keeps the value of a vector that is built from parts. CUDA's vectors are plain structs, where missing lanes " +
		"are zero; HIP's have constructors, where one value fills every lane.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		if !p.mentionsVectors() {
			return
		}
		switch n := node.(type) {
		case *ast.InitList:
			if n.Type != nil {
				p.fillLanes(p.Info.AsType(n.Type), n)
			}
		case *ast.Declaration:
			for _, d := range n.Declarators {
				p.initializeVector(p.Info.Declared(n.Specs, d.Derived), d.Init)
			}
		case *ast.Binary:
			if list, ok := n.Y.(*ast.InitList); ok && n.Op == "=" && list.Type == nil {
				p.fillLanes(p.Info.TypeOf(n.X), list)
			}
		case *ast.Cast:
			if list, ok := n.X.(*ast.InitList); ok {
				p.fillLanes(p.Info.AsType(n.Type), list)
			} else if t := p.Info.AsType(n.Type); p.needsSplat(t, n.X) {
				p.replace(n, p.splat(t, n), n.X, ")")
			}
		}
	},
	Call: func(p *pass, call *ast.Call) {
		if p.To != ast.CUDA || !p.mentionsVectors() && !p.usesHalves() || !isName(call.Fun) || len(call.Args) == 0 {
			return
		}
		t := p.Info.AsType(call.Fun)
		if t.Is(halfPairs...) && len(call.Args) == 1 && p.Info.TypeOf(call.Args[0]).IsArithmetic() {
			p.rename(call.Fun, "__float2half2_rn")
		}
		if v, isVector := p.Info.Vector(t); isVector && len(call.Args) == v.Lanes && v.Lanes > 1 {
			p.rename(call.Fun, "make_"+t.Base)
		} else if len(call.Args) == 1 && p.needsSplat(t, call.Args[0]) {
			p.replace(call, p.splat(t, call), call.Args[0], ")")
		}
	},
}

func (p *pass) needsSplat(t sema.Type, value ast.Expr) bool {
	_, isVector := p.Info.Vector(t)
	return p.To == ast.CUDA && isVector && p.Info.TypeOf(value).IsArithmetic()
}

// splat returns the opening of a call that puts one value in every lane.
func (p *pass) splat(t sema.Type, at ast.Node) string {
	p.need("splat.h", at)
	return "kernport::splat<" + t.Base + ">("
}

func (p *pass) initializeVector(t sema.Type, init ast.Expr) {
	switch init := init.(type) {
	case *ast.InitList:
		if init.Type != nil {
			return
		}
		if len(t.Derived) == 0 {
			p.fillLanes(t, init)
			return
		}
		for _, element := range init.Elems {
			p.initializeVector(t.Elem(), element)
		}
		p.braceLanes(t.Elem(), init)
	case *ast.Arguments:
		v, isVector := p.Info.Vector(t)
		if isVector && p.To == ast.CUDA && len(init.Args) == v.Lanes && v.Lanes > 1 {
			p.wrap(init, " = make_"+t.Base, "")
		} else if len(init.Args) == 1 && p.needsSplat(t, init.Args[0]) {
			p.replace(init, " = "+p.splat(t, init), init.Args[0], ")")
		}
	}
}

// braceLanes groups a flat list for an array of vectors, since HIP's take no elided braces.
func (p *pass) braceLanes(element sema.Type, list *ast.InitList) {
	v, isVector := p.Info.Vector(element)
	if !isVector || p.To != ast.HIP || len(list.Elems) == 0 || slices.ContainsFunc(list.Elems, func(x ast.Expr) bool {
		return !p.Info.TypeOf(x).IsArithmetic()
	}) {
		return
	}
	for lanes := range slices.Chunk(list.Elems, v.Lanes) {
		p.wrap(between(lanes[0].Range().Start, lanes[len(lanes)-1].Range().End), "{", strings.Repeat(", 0", v.Lanes-len(lanes))+"}")
	}
}

func (p *pass) fillLanes(t sema.Type, list *ast.InitList) {
	v, isVector := p.Info.Vector(t)
	if !isVector || len(list.Elems) == 0 || len(list.Elems) >= v.Lanes || t.Varies {
		return
	}
	last := list.Elems[len(list.Elems)-1]
	switch {
	case !p.Info.TypeOf(last).IsArithmetic():
	case p.To == ast.HIP:
		p.wrap(last, "", strings.Repeat(", 0", v.Lanes-len(list.Elems)))
	case len(list.Elems) == 1 && strings.Trim(p.text(last), "0.fFuU") != "":
		p.wrap(last, p.splat(t, list), ")")
	}
}

var vectorLayout = rule{
	Name:    "vector-layout",
	Doc:     "Points out structs and casts whose layout depends on the alignment of double4 and its like.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		if !p.mentionsVectors() {
			return
		}
		switch n := node.(type) {
		case *ast.Record:
			p.checkMembers(n)
		case *ast.Cast:
			p.checkPointerCast(n)
		}
	},
	Call: func(p *pass, call *ast.Call) {
		if _, isInstance := call.Fun.(*ast.Instance); isInstance && p.mentionsVectors() {
			p.checkPointerCast(call)
		}
	},
}

func (p *pass) alignsTo32(base string) bool {
	v, isVector := p.Info.Vector(sema.Type{Base: base})
	return isVector && v.Lanes == 4 && (v.Element == "double" || strings.Contains(v.Element, "long"))
}

func (p *pass) checkMembers(record *ast.Record) {
	if record.Body == nil || record.Keyword == "union" {
		return
	}
	var wide ast.Node
	var base string
	mixed := false
	for _, member := range record.Body.List {
		d, ok := member.(*ast.Declaration)
		if !ok || sema.HasKeyword(d.Specs, "static") || sema.HasKeyword(d.Specs, "typedef") {
			continue
		}
		for _, declarator := range d.Declarators {
			t := p.Info.Declared(d.Specs, declarator.Derived)
			isValue := !slices.ContainsFunc(t.Derived, func(step ast.Derivation) bool { _, array := step.(*ast.Array); return !array })
			if isValue && p.alignsTo32(t.Base) {
				wide, base = declarator, t.Base
			} else {
				mixed = mixed || declarator.Signature() == nil
			}
		}
	}
	if wide != nil && mixed {
		p.warn(report.VectorLayout, wide, "`%s` aligns to 16 bytes in CUDA and 32 in HIP, so this struct's layout may change", base)
	}
}

func (p *pass) checkPointerCast(cast ast.Expr) {
	to, operand, ok := p.Info.CastType(cast)
	if !ok || p.To != ast.HIP || len(to.Derived) != 1 || !p.alignsTo32(to.Base) {
		return
	}
	if from := p.Info.TypeOf(operand); from.Base != "void" && from.Base != to.Base {
		p.warn(report.VectorLayout, cast, "HIP takes a pointer to `%s` to be aligned to 32 bytes, where CUDA asks for 16", to.Base)
	}
}
