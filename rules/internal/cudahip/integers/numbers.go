package integers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Enumerators keeps the source's numbers in every integer, and converts where one meets an enumerator.
var Enumerators = pass.Rule[*pass.Pass]{
	Name: "enumerator-numbers",
	Doc: "Keeps the meaning of casts, tests for truth, arithmetic, indexing and zero-initialization for enumerators that " +
		"have other numbers in the target, such as CUBLAS_OP_N.",
	Targets: pass.BothWays,
	Cues: allCodeIf(func(name string, to ast.Dialect) bool {
		e := enumerationNamed(name, to)
		if e == nil {
			_, e = enumeratorNamed(name, to)
		}
		return e != nil && !e.isStatus
	}),
	Nodes: hooks{pass.On(keepNumbers), pass.On(keepZeros), pass.On(refuseZeroing)},
}

// Statuses deals with the error codes that a program reads by number.
var Statuses = pass.Rule[*pass.Pass]{
	Name:    "status-numbers",
	Doc:     "Names an error code that is compared with a number, if the target numbers it otherwise. One that is only printed or passed on has the target's number.",
	Targets: pass.BothWays,
	Cues: &pass.Cues{Match: func(p *pass.Pass) func(string) bool {
		return func(name string) bool { return mayBeToolkits(name) && names.IsRenumbered(name, p.To) }
	}},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, b *ast.Binary) {
			if b.Op == "==" || b.Op == "!=" {
				nameStatus(p, b.Y, b.X)
				nameStatus(p, b.X, b.Y)
			}
		}),
		pass.On(func(p *pass.Pass, label *ast.Case) { nameStatus(p, label.Value, switchedOn(p)) }),
		pass.On(func(p *pass.Pass, index *ast.Index) {
			if id, ok := index.Index.(*ast.Ident); ok && p.Info.ExecutionAt(id.Start)&ast.OnDevice == 0 {
				if e := enumerationType(p, p.Info.TypeOf(id)); e != nil && e.isStatus && p.Info.TypeOf(index.X).IsDerived() {
					e.toNumber(p, id)
				}
			}
		}),
	},
}

func nameStatus(p *pass.Pass, number, status ast.Expr) {
	if literal, ok := number.(*ast.Literal); ok && literal.Text != "0" {
		if e := enumerationType(p, p.Info.TypeOf(status)); e != nil && e.isStatus {
			e.nameConstant(p, number)
		}
	}
}

// nameConstant puts its enumerator in place of a number, and reports whether the expression needs nothing more.
func (e *enumeration) nameConstant(p *pass.Pass, x ast.Expr) bool {
	value, isConstant := p.Info.IntegerValue(x)
	n, isNamed := e.numbered(value)
	if isConstant && isNamed && isRenumbered(n) {
		replaceWhole(p, x, n.Counterpart)
	}
	return isConstant && isNamed
}

func keepNumbers(p *pass.Pass, x ast.Expr) {
	switch x.(type) {
	case *ast.Paren, *ast.Literal:
		return
	}
	if isPartOfName(p) {
		return
	}
	e := enumerationOf(p, x)
	if e == nil || e == fromLibrary {
		return
	}
	_, operand, isCast := castOf(p, x)
	if isCast && !e.isStatus && enumerationOf(p, operand) == nil && isUsedAsNumber(p, x, e) {
		// The two conversions cancel out.
		p.Replace(x, "(int)", p.Operand(operand))
		return
	}
	// Of two edits of one expression, the first goes around the second.
	if !e.isStatus {
		e.keepUse(p, x)
	}
	if isCast {
		e.fromNumber(p, x, operand)
	}
}

func (e *enumeration) keepUse(p *pass.Pass, x ast.Expr) {
	switch other, op := comparedWith(p, x); {
	case isTested(p, x):
		e.keepTruth(p, x)
	case other != nil:
		e.keepComparison(p, x, other, op)
	case isUsedAsNumber(p, x, e):
		e.toNumber(p, x)
	}
	if s, ok := p.User().(*ast.Switch); ok && is(s.Cond, x) {
		ast.Walk(s.Body, func(n ast.Node) bool {
			if label, ok := n.(*ast.Case); ok && label.Value != nil {
				e.nameConstant(p, label.Value)
			}
			_, isInner := n.(*ast.Switch)
			return !isInner
		})
	}
}

func isPartOfName(p *pass.Pass) bool {
	switch p.Parent(0).(type) {
	case *ast.Qualified, *ast.Member, *ast.TypeName:
		return true
	}
	return false
}

func isUsedAsNumber(p *pass.Pass, x ast.Expr, e *enumeration) bool {
	switch user := p.User().(type) {
	case *ast.Binary:
		if user.Op == "=" && enumerationOf(p, user.X) == fromLibrary || user.Op == "<<" && !p.Info.TypeOf(user.X).IsInteger() ||
			(user.Op == "|" || user.Op == "&") && joinedFlags(p, user) != nil {
			return false
		}
	case *ast.Declarator:
		if enumerationOf(p, user.Name) == fromLibrary {
			return false
		}
	}
	if to, operand, isCast := castOf(p, p.User()); isCast && is(operand, x) {
		other := enumerationType(p, to)
		return to.IsArithmetic() || to.IsEnum() || other != nil && other != e
	}
	return isComputedWith(p, x) || destination(p, x).IsArithmetic()
}

func (e *enumeration) keepTruth(p *pass.Pass, x ast.Expr) {
	if zero := e.movedZero(); zero != "" {
		p.Replace(x, "(", p.Operand(x), " != "+zero+")")
	} else if slices.ContainsFunc(e.members, func(n names.Numbered) bool { return n.ItsNumber == 0 && n.Number != 0 }) {
		e.toNumber(p, x)
	}
}

func (e *enumeration) keepComparison(p *pass.Pass, x, other ast.Expr, op string) {
	isEquality := op == "==" || op == "!="
	switch its := enumerationOf(p, other); {
	case its == fromLibrary, its == e && (isEquality || e.keepsOrder()):
	case its != nil:
		e.toNumber(p, x)
	case isEquality && isOperator(p) && e.nameConstant(p, other):
	case typeOf(p, other).IsArithmetic() || typeOf(p, other).IsEnum():
		e.toNumber(p, x)
	}
}

func isOperator(p *pass.Pass) bool {
	_, ok := p.User().(*ast.Binary)
	return ok
}

// toNumber makes an enumerator the integer that it is in the source.
func (e *enumeration) toNumber(p *pass.Pass, x ast.Expr) {
	if n, its := enumeratorOf(p, x); its == nil {
		e.convert(p, "number", x, x)
	} else if isRenumbered(n) {
		replaceWhole(p, x, fmt.Sprintf("(%d /* %s */)", n.Number, n.Name))
	}
}

// fromNumber mends a cast to the enumeration.
func (e *enumeration) fromNumber(p *pass.Pass, cast, operand ast.Expr) {
	value, isConstant := p.Info.IntegerValue(operand)
	n, isNamed := e.numbered(value)
	no, hasZero := e.numbered(0)
	yes, hasOne := e.numbered(1)
	switch its := enumerationOf(p, operand); {
	case its == e || its == fromLibrary:
	case isConstant && isNamed:
		if isRenumbered(n) {
			replaceWhole(p, cast, n.Counterpart)
		}
	case e.isStatus:
	case p.Info.TypeOf(operand).Is("bool") && hasZero && hasOne:
		p.Replace(cast, "(", p.Operand(operand), " ? "+yes.Counterpart+" : "+no.Counterpart+")")
	case !slices.ContainsFunc(e.members, func(n names.Numbered) bool { return n.Counterpart != e.members[0].Counterpart }):
		p.Replace(cast, "((void)", p.Operand(operand), ", "+e.members[0].Counterpart+")")
	default:
		e.convert(p, "enumerator", cast, operand)
	}
}

// convert calls a function of enumerators.h, which takes the enumerators in the order of the source's numbers.
func (e *enumeration) convert(p *pass.Pass, function string, whole, operand ast.Expr) {
	const longestList = 16
	first, last := e.members[0].Number, e.members[len(e.members)-1].Number
	if len(e.members) > longestList || last-first >= int64(len(e.members)) || filepath.Ext(p.Path) == ".c" {
		e.refuse(p, whole, "this uses them as numbers")
		return
	}
	var list []string
	for _, n := range e.members {
		list = append(list, n.Counterpart)
	}
	if first != 0 {
		function += fmt.Sprintf("<%d>", first)
	}
	p.Replace(whole, "kernport::"+function+"(", operand, ", "+strings.Join(list, ", ")+")")
	p.Need("enumerators.h", whole)
}

func (e *enumeration) refuse(p *pass.Pass, at ast.Node, why string) {
	p.Fail(report.NoEquivalent, at, "the values of `%s` have other numbers in %s, and %s", e.name, p.To, why)
	p.Advise(at, "go by the enumerators' names")
}

// keepZeros names the enumerator that a variable gets from being zero-initialized.
func keepZeros(p *pass.Pass, declaration *ast.Declaration) {
	if sema.HasKeyword(declaration.Specs, "typedef") || sema.HasKeyword(declaration.Specs, "extern") {
		return
	}
	for _, d := range declaration.Declarators {
		list, isList := d.Init.(*ast.InitList)
		_, isMember := p.Parent(1).(*ast.Record)
		isStatic := !isMember && !p.InDirective(d.Start) && (p.Info.FunctionAt(d.Start) == nil || sema.HasKeyword(declaration.Specs, "static"))
		startsAsZero := isList && list.Type == nil && len(list.Elems) == 0 || d.Init == nil && isStatic
		if d.Name == nil || !startsAsZero {
			continue
		}
		t := p.Info.Declared(declaration.Specs, d.Derived)
		switch e := enumerationType(p, t); {
		case e == nil:
			refuseUnset(p, d.Name, t, sema.LastName(d.Name), 0)
		case e.movedZero() == "":
		case isList:
			p.Replace(spans.Between(list.End-1, list.End), e.movedZero()+"}")
		default:
			p.Wrap(d, "", " = "+e.movedZero())
		}
	}
}

// refuseZeroing looks at T(), T{} and memset(&x, 0, n).
func refuseZeroing(p *pass.Pass, x ast.Expr) {
	var made sema.Type
	switch x := x.(type) {
	case *ast.InitList:
		if x.Type != nil && len(x.Elems) == 0 {
			made = p.Info.AsType(x.Type)
		}
	case *ast.Call:
		if name := sema.LastName(x.Fun); name == "memset" && len(x.Args) == 3 && p.Text(x.Args[1]) == "0" {
			refuseUnset(p, x, p.Info.TypeOf(x.Args[0]).Elem(), "", 0)
		} else if len(x.Args) == 0 && mayBeToolkits(name) {
			made = p.Info.AsType(x.Fun)
		}
	}
	if e := enumerationType(p, made); e == nil {
		refuseUnset(p, x, made, "", 0)
	} else if e.movedZero() != "" {
		replaceWhole(p, x, e.movedZero())
	}
}

// refuseUnset refuses the zeroing of an object with such an enumerator in it, under a name that nothing in the file assigns to.
func refuseUnset(p *pass.Pass, at ast.Node, t sema.Type, name string, depth int) {
	const deepest = 4
	for t.IsArray() {
		t = t.Elem()
	}
	if e := enumerationType(p, t); e != nil && e.movedZero() != "" && !isAssigned(p, name) {
		e.refuse(p, at, "zero is not `"+e.movedZero()+"`")
	} else if t.Kind == sema.Named && depth < deepest {
		for _, field := range p.Info.Fields(t) {
			if field.Declarator != nil && field.Declarator.Init == nil {
				refuseUnset(p, at, p.Info.SymbolType(field), field.Name, depth+1)
			}
		}
	}
}

func isAssigned(p *pass.Pass, name string) (found bool) {
	p.EachUse(name, func(i int) {
		isDeclared := p.Kind(i-1) == token.Ident
		found = found || !isDeclared && slices.Contains([]token.Kind{token.Assign, token.LBracket, token.LParen, token.LBrace}, p.Kind(i+1))
	})
	return found
}
