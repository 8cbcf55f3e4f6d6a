package integers

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Handles converts where a handle meets the sort of value that it is in the source.
var Handles = pass.Rule[*pass.Pass]{
	Name: "handles",
	Doc: "Adds the casts that a handle needs where it is used as an integer in CUDA or as a pointer in HIP: " +
		"CUdeviceptr, cufftHandle, and texture and surface objects.",
	Targets: pass.BothWays,
	Cues: allCodeIf(func(name string, to ast.Dialect) bool {
		_, ok := handleNamed(name, to)
		return ok
	}),
	Nodes: hooks{pass.On(func(p *pass.Pass, x ast.Expr) {
		switch x.(type) {
		case *ast.Paren, *ast.InitList, *ast.Arguments, *ast.Type, *ast.Designated:
			return
		}
		if isPartOfName(p) {
			return
		}
		// Of two edits of one expression, the first goes around the second.
		if p.To == ast.HIP {
			keepInteger(p, x)
		} else {
			keepPointer(p, x)
		}
		mendCast(p, x)
	})},
}

func handleNamed(name string, to ast.Dialect) (names.Handle, bool) {
	h, ok := names.HandleOf(name, to)
	return h, ok && (h.Is == "pointer" || h.ItIs == "pointer")
}

func handleType(p *pass.Pass, t sema.Type) (names.Handle, bool) {
	if t.Kind != sema.Opaque {
		return names.Handle{}, false
	}
	return handleNamed(t.Name(), p.To)
}

// handleOf recognises an expression that has a handle's type in the output.
func handleOf(p *pass.Pass, x ast.Expr) (names.Handle, bool) {
	x = sema.Bare(x)
	if to, _, isCast := castOf(p, x); isCast {
		return handleType(p, to)
	}
	if target := sema.StoredTo(x); target != nil {
		return handleOf(p, target)
	}
	switch x := x.(type) {
	case *ast.Conditional:
		if h, ok := handleOf(p, x.Then); ok {
			return h, true
		}
		return handleOf(p, x.Else)
	case *ast.Binary:
		return names.Handle{}, false
	case *ast.Unary:
		if x.Op != "*" {
			return names.Handle{}, false
		}
	case *ast.Ident:
		if own := p.Info.Resolve(x); own != nil && own[0].Kind == sema.Variable && sema.HasKeyword(own[0].Specs, "auto") && own[0].Info == p.Info {
			if d := own[0].Declarator; d != nil && d.Derived == nil && d.Init != nil && d.End <= x.Start {
				return addressOf(p, d.Init)
			}
		}
	}
	return handleType(p, typeOf(p, x))
}

// addressOf is also true of arithmetic that leads from a handle to another, such as base + offset.
func addressOf(p *pass.Pass, x ast.Expr) (names.Handle, bool) {
	b, isBinary := sema.Bare(x).(*ast.Binary)
	if !isBinary || !slices.Contains([]string{"+", "-", "&", "|"}, b.Op) {
		return handleOf(p, x)
	}
	right, isRight := addressOf(p, b.Y)
	if b.Op == "-" && isRight {
		return right, false
	} else if isRight {
		return right, true
	}
	return addressOf(p, b.X)
}

// integerOf names a type that is as wide as a pointer, with the sign that the handle has in CUDA.
func integerOf(h names.Handle) string {
	if h.Name == "cufftHandle" {
		return "long long"
	}
	return "unsigned long long"
}

func isNull(p *pass.Pass, x ast.Expr) bool {
	text := p.Text(sema.Bare(x))
	return text == "NULL" || text == "nullptr" || strings.TrimRight(text, "ulUL") == "0"
}

// mendCast makes a C-style cast of a named one that takes only integers or only pointers.
func mendCast(p *pass.Pass, x ast.Expr) {
	call, isCall := x.(*ast.Call)
	to, operand, isCast := p.Info.CastType(x)
	if !isCall || !isCast {
		return
	}
	_, toHandle := handleType(p, to)
	_, fromHandle := handleOf(p, operand)
	if toHandle || fromHandle && (p.To == ast.CUDA || sema.LastName(call.Fun) == "reinterpret_cast") {
		p.Replace(call.Fun, "(", call.Fun.(*ast.Instance).Args[0], ")")
		switch p.Parent(0).(type) {
		case *ast.Index, *ast.Member:
			p.Wrap(call, "(", ")")
		}
	}
}

// wantedHandle returns the handle that the expression being visited must be converted to, if any.
func wantedHandle(p *pass.Pass, x ast.Expr) (names.Handle, bool) {
	if choice, ok := p.User().(*ast.Conditional); ok && !is(choice.Cond, x) {
		return handleOf(p, choice)
	} else if b, ok := p.User().(*ast.Binary); ok && b.Op == "=" && is(b.Y, x) {
		return handleOf(p, b.X)
	}
	return handleType(p, destination(p, x))
}

// keepInteger mends one use, towards HIP.
func keepInteger(p *pass.Pass, x ast.Expr) {
	own, isHandle := handleOf(p, x)
	wanted, isWanted := wantedHandle(p, x)
	switch {
	case mendImageObject(p, x):
	case isWanted:
		if own.Counterpart != wanted.Counterpart && !isNull(p, x) && (isHandle || typeOf(p, x).IsArithmetic() || isArithmetic(x)) {
			makeHandle(p, x, wanted)
		}
	case isHandle && isUsedAsInteger(p, x, own):
		p.Cast(x, integerOf(own))
	case !isHandle:
		// The toolkit's parameters are not in view, and auto takes what it is given.
		_, isArgument := toolkitFunction(p, p.User())
		_, isInitial := p.User().(*ast.Declarator)
		if h, isAddress := addressOf(p, x); isAddress && (isArgument || isInitial && !destination(p, x).Known()) {
			makeHandle(p, x, h)
		}
	}
	if target := sema.StoredTo(x); target != nil && isHandle {
		spellOutStore(p, x, target, own)
	}
}

// imageFunctions gives the toolkit's functions that take each kind of object. CUDA has one type for both kinds.
var imageFunctions = map[string]lazy.Pattern{
	"hipTextureObject_t": lazy.Regexp(`^(cuda\w+TextureObject\w*|cuTexObject\w+|tex([123]D|Cubemap)\w*)$`),
	"hipSurfaceObject_t": lazy.Regexp(`^(cuda\w+SurfaceObject\w*|cuSurfObject\w+|surf([123]D|Cubemap)\w*)$`),
}

// mendImageObject casts an argument that is a surface object, or its address, where the toolkit takes a texture object, and the reverse.
func mendImageObject(p *pass.Pass, x ast.Expr) bool {
	call, isArgument := p.User().(*ast.Call)
	if !isArgument {
		return false
	}
	object, pointer := x, ""
	if address, ok := x.(*ast.Unary); ok && address.Op == "&" {
		object, pointer = address.X, " *"
	}
	own, _ := handleOf(p, object)
	if imageFunctions[own.Counterpart] == nil {
		return false
	}
	name, id := p.Callee(call)
	for wanted, functions := range imageFunctions {
		if wanted != own.Counterpart && id != nil && functions().MatchString(name) && p.Info.Resolve(id) == nil {
			p.Cast(x, wanted+pointer)
			return true
		}
	}
	return false
}

func isArithmetic(x ast.Expr) bool {
	b, ok := x.(*ast.Binary)
	return ok && slices.Contains(arithmetic, b.Op)
}

func makeHandle(p *pass.Pass, x ast.Expr, h names.Handle) {
	if d, ok := around(p)[1].(*ast.Declaration); ok && sema.HasKeyword(d.Specs, "constexpr") {
		p.Fail(report.NoEquivalent, x, "`%s` is a pointer in HIP, which no constant expression can make from a number", h.Counterpart)
		p.Advise(x, "declare it const")
		return
	}
	p.Cast(x, h.Counterpart)
}

func isUsedAsInteger(p *pass.Pass, x ast.Expr, own names.Handle) bool {
	if other, _ := comparedWith(p, x); other != nil {
		its, _ := handleOf(p, other)
		b, _ := p.User().(*ast.Binary)
		isEquality := b != nil && (b.Op == "==" || b.Op == "!=")
		return its.Counterpart != own.Counterpart && (!isEquality || !isNull(p, other))
	} else if s, ok := p.User().(*ast.Switch); ok {
		return is(s.Cond, x)
	}
	to, operand, isCast := castOf(p, p.User())
	if isCast && is(operand, x) {
		_, isCStyle := p.User().(*ast.Cast)
		isWide := strings.Contains(to.Name(), "long")
		takesPointer := isWide && (isCStyle || p.Compact(p.User())[0] == 'r')
		return to.IsArithmetic() && !to.Is("bool") && !takesPointer
	}
	to = destination(p, x)
	return isComputedWith(p, x) || to.IsArithmetic() && !to.Is("bool")
}

// spellOutStore turns h += n and h++ into assignments.
func spellOutStore(p *pass.Pass, store, target ast.Expr, h names.Handle) {
	var op string
	var operand any = "1"
	isOldValueUsed := false
	switch store := store.(type) {
	case *ast.Binary:
		op, operand = strings.TrimSuffix(store.Op, "="), p.Operand(store.Y)
	case *ast.Unary:
		op = store.Op[:1]
		isOldValueUsed = store.Postfix && !isStatementLevel(p)
	}
	switch {
	case op == "":
	case isOldValueUsed || meaning.HasEffects(target) || pass.Holds(target, func(*ast.Call) bool { return true }):
		p.Fail(report.NoEquivalent, store, "`%s` is a pointer in HIP, and this arithmetic on it cannot be written as one assignment", h.Counterpart)
		p.Advise(store, "give it a statement of its own, on a plain variable")
	default:
		if !isStatementLevel(p) {
			p.Wrap(store, "(", ")")
		}
		p.Replace(store, target, " = ("+h.Counterpart+")(("+integerOf(h)+")", p.Operand(target), " "+op+" ", operand, ")")
	}
}

func isStatementLevel(p *pass.Pass) bool {
	switch p.Parent(0).(type) {
	case *ast.ExprStmt, *ast.For:
		return true
	}
	return false
}

// keepPointer mends one use, towards CUDA.
func keepPointer(p *pass.Pass, x ast.Expr) {
	_, isHandle := handleOf(p, x)
	wanted, isWanted := wantedHandle(p, x)
	other, _ := comparedWith(p, x)
	if other != nil {
		wanted, isWanted = handleOf(p, other)
	}
	function, isArgument := toolkitFunction(p, p.User())
	takesPointers := isArgument && function.Library != "driver" && !is(p.User().(*ast.Call).Fun, x)
	switch address, isAddress := x.(*ast.Unary); {
	case isWanted && isNull(p, x):
		p.Rename(x, "0")
	case isWanted && !isHandle && (p.Info.TypeOf(x).IsDerived() || other == nil && !p.Info.TypeOf(x).Known() && !isArithmetic(x)):
		p.Cast(x, wanted.Counterpart)
	case isHandle && (destination(p, x).Kind == sema.Pointer || takesPointers && isDevicePointer(p, x)):
		p.Cast(x, "void *")
	case isAddress && address.Op == "&" && isDevicePointer(p, address.X) && (takesPointers || destination(p, x).Elem().Kind == sema.Pointer):
		p.Cast(x, "void **")
	}
}

// isDevicePointer is true of the handle that is plain void * in HIP.
func isDevicePointer(p *pass.Pass, x ast.Expr) bool {
	h, _ := handleOf(p, x)
	return h.Name == "hipDeviceptr_t"
}
