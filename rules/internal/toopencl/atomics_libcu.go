package toopencl

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
)

func (l *atomicLowering) mayUseLibcu() bool { return l.AnyFileMentions("cuda") }

// visitLibcu turns a cuda::atomic into its plain value, and a cuda::atomic_ref into a
// pointer. Every use of either is then an atomic function, an implied load too.
func (l *atomicLowering) visitLibcu(node ast.Node, u meaning.Usage) bool {
	switch n := node.(type) {
	case *ast.Declaration:
		return l.declaration(n)
	case *ast.Using:
		if l.isLibcuUsing(n) {
			l.drop(n)
			return false
		}
	case *ast.Declarator:
		l.keepObject(n.Name)
		if len(n.Derived) > 0 {
			l.keepObject(n.Init)
		}
	case *ast.TypeName:
		l.typeName(n)
		return false
	case ast.Expr:
		l.expression(n, u)
	}
	return true
}

func (l *atomicLowering) keepObject(x ast.Expr) {
	if x != nil {
		l.objects[x] = true
	}
	if paren, ok := x.(*ast.Paren); ok {
		l.keepObject(paren.X)
	}
}

func (l *atomicLowering) drop(n ast.Node) {
	for _, t := range l.Tokens.Within(n.Range()) {
		l.Claimed[t.Start] = true
	}
	l.RemoveLine(n.Range())
}

func (l *atomicLowering) isLibcuUsing(n *ast.Using) bool {
	if n.Type != nil {
		class, ok := l.Info.AtomicClass(l.Info.AsType(n.Type))
		return ok && class.Ref
	}
	i := l.Tokens.Index(n.Names[0].Range().Start)
	return len(n.Names) == 1 && l.Spelling(i) == "cuda" && meaning.NamesLibcuAtomic(l.Pass, i)
}

func (l *atomicLowering) expression(x ast.Expr, u meaning.Usage) {
	if a, ok := l.Info.AtomicOperator(x); ok {
		l.lower(x, a, u)
		return
	}
	switch x := x.(type) {
	case *ast.Unary:
		if x.Op == "&" || x.Op == "sizeof" {
			l.keepObject(x.X)
		}
	case *ast.Member:
		l.keepObject(x.Name)
		_, _, direct := l.Info.AtomicObject(x.X)
		if _, pointed := l.Info.AtomicClass(l.Info.TypeOf(x.X).Elem()); (direct || pointed) && !l.objects[x.X] {
			l.Fail(report.UnsupportedAtomic, x.Name, "this use of `%s` has no OpenCL equivalent", sema.LastName(x.Name))
			l.keepObject(x.X)
		}
	case *ast.Call:
		l.keepReferenceArguments(x)
		return
	case *ast.Ident, *ast.Index:
	default:
		return
	}
	if a, ok := l.Info.ImpliedLoad(x); ok && !l.objects[x] {
		l.lower(x, a, u)
	}
}

// keepReferenceArguments notes the atomics that a function of the user's takes as they are.
func (l *atomicLowering) keepReferenceArguments(call *ast.Call) {
	for _, s := range l.Info.Resolve(call.Fun) {
		if s.Kind != sema.Func || s.Declarator.Signature() == nil {
			continue
		}
		for i, param := range s.Declarator.Signature().Params {
			if i < len(call.Args) && !s.Info.Declared(param.Specs, param.Declarator.Derived).IsArithmetic() {
				l.keepObject(call.Args[i])
			}
		}
	}
}

func (l *atomicLowering) typeName(n *ast.TypeName) {
	class, ok := l.Info.AtomicClass(l.Info.AsType(n.Name))
	_, direct := l.Info.LibcuName(sema.Path(n.Name))
	switch {
	case !ok || l.Claimed[n.Start]:
	case class.Ref:
		l.Fail(report.UnsupportedAtomic, n, "an `atomic_ref` is translated only as a local variable, or where it is made")
		l.Advise(n, "pass a pointer, and make the atomic_ref where it is used")
		meaning.RewriteAtomic(l.Pass, n, l.Text(n))
	case direct:
		meaning.RewriteAtomic(l.Pass, n, l.valueType(class, n.Name))
	}
}

// valueType keeps the value's type as it is written, if it is.
func (l *atomicLowering) valueType(class sema.AtomicClass, name ast.Expr) any {
	if q, ok := name.(*ast.Qualified); ok {
		name = q.Name
	}
	if instance, ok := name.(*ast.Instance); ok && len(instance.Args) > 0 {
		return instance.Args[0]
	}
	return l.openCLType(class.Value)
}

func (l *atomicLowering) declaration(d *ast.Declaration) bool {
	declared, isAtomic := l.Info.AtomicClass(l.Info.Declared(d.Specs, nil))
	if isAtomic && declared.Ref && sema.HasKeyword(d.Specs, "typedef") {
		l.drop(d)
		return false
	}
	if len(d.Declarators) > 0 && l.lowerRefs(d) {
		return true
	}
	for _, declarator := range d.Declarators {
		if isAtomic && !declared.Ref && len(declarator.Derived) == 0 && declarator.Init != nil && !declarator.Assign {
			var value any = "0"
			if args := initializerArguments(declarator.Init); len(args) > 0 {
				value = args[0]
			}
			meaning.RewriteAtomic(l.Pass, spans.Between(declarator.Name.Range().End, declarator.Init.Range().End), " = ", value)
		}
	}
	return true
}

func initializerArguments(init ast.Expr) []ast.Expr {
	switch init := init.(type) {
	case *ast.Arguments:
		return init.Args
	case *ast.InitList:
		return init.Elems
	}
	return nil
}

// lowerRefs declares a pointer for each atomic_ref, and reports whether the declaration is of those.
func (l *atomicLowering) lowerRefs(d *ast.Declaration) bool {
	for _, declarator := range d.Declarators {
		if _, referent, _ := l.Info.AtomicObject(declarator.Name); referent == nil {
			return false
		}
	}
	l.eachVersion(d, func() {
		var pieces []any
		for i, declarator := range d.Declarators {
			class, referent, _ := l.Info.AtomicObject(declarator.Name)
			value := l.valueType(class, sema.TypeName(d.Specs))
			if class.Value.Known() {
				value = l.openCLType(class.Value)
			}
			if i > 0 {
				pieces = append(pieces, "; ")
			}
			pieces = append(pieces, atomicQualifier(l.spaceOf(declarator.Name)), value, " *", declarator.Name, " = ", meaning.AddressOf(l.Pass, referent))
		}
		meaning.RewriteAtomic(l.Pass, spans.Between(d.Start, d.Declarators[len(d.Declarators)-1].End), pieces)
	})
	return true
}

func (l *atomicLowering) objectTarget(object ast.Expr) atomicTarget {
	if paren, ok := object.(*ast.Paren); ok {
		return l.objectTarget(paren.X)
	}
	class, referent, _ := l.Info.AtomicObject(object)
	pointer := meaning.AddressOf(l.Pass, object)
	if _, isVariable := object.(*ast.Ident); class.Ref && (isVariable || referent == nil) {
		pointer = []any{object}
	} else if class.Ref {
		pointer = meaning.AddressOf(l.Pass, referent)
	}
	return atomicTarget{pointer: pointer, bare: pointer, space: l.spaceOf(object)}
}

// newValue makes an operator give the value after the operation, where the function gives the one before.
func (l *atomicLowering) newValue(n ast.Node, a sema.Atomic, u meaning.Usage, old []any) []any {
	if u != meaning.ValueUsed || a.Operation == sema.OpLoad {
		return old
	}
	switch n := n.(type) {
	case *ast.Unary:
		if !n.Postfix {
			return meaning.Enclosed(u, old, " "+n.Op[:1]+" 1")
		}
	case *ast.Binary:
		if meaning.MayHaveEffects(l.Pass, n.Y) {
			l.Fail(report.UnsupportedAtomic, n, "the result of `%s` on an atomic needs its right side twice, and that has effects", n.Op)
			l.Advise(n, "put the right side in a variable first")
		}
		step := meaning.Prefixed(l.Pass, "("+l.openCLType(a.Type)+")", n.Y)
		if !a.Type.Known() || sema.Identical(l.Info.TypeOf(n.Y), a.Type) {
			step = l.Operand(n.Y)
		}
		if n.Op == "=" {
			return meaning.Enclosed(u, old, ", ", step)
		}
		return meaning.Enclosed(u, old, " "+strings.TrimSuffix(n.Op, "=")+" ", step)
	}
	return old
}
