package nvcconly

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

func isDestructor(s *sema.Symbol) bool { return strings.HasPrefix(s.Name, "~") }

func isCopyOrMove(s *sema.Symbol) bool {
	params := s.Declarator.Signature().Params
	return s.Name == s.Scope.Name && len(params) == 1 && pass.Reference(params[0].Declarator.Derived) != "" &&
		sema.LastName(sema.TypeName(params[0].Specs)) == s.Name
}

// isSpecialMember is true of the members that a launch calls for an argument.
func isSpecialMember(s *sema.Symbol) bool {
	return s.IsClassMember() && (isDestructor(s) || isCopyOrMove(s))
}

func isDefaulted(s *sema.Symbol) bool { return sema.LastName(s.Declarator.Init) == "default" }

// impliedSides returns where nvcc lets a member run, whatever it is marked with.
func impliedSides(p *pass.Pass, s *sema.Symbol) ast.Execution {
	switch {
	case !s.IsClassMember() || s.IsOutOfLine() || written(p, s) == 0 || written(p, s) == bothSides || sema.HasKeyword(s.Specs, "virtual"):
	case isDefaulted(s), written(p, s) == ast.OnDevice && s.Declarator.Init == nil && isSpecialMember(s) && isMadeOnHost(p, s), isDeviceConstructorOnHost(p, s):
		return bothSides
	}
	return 0
}

// isDeviceConstructorOnHost is true of the only constructor of a class that is for the device, if a host function makes an
// object of it. nvcc lets that pass in a template.
func isDeviceConstructorOnHost(p *pass.Pass, s *sema.Symbol) (found bool) {
	if _, isDefinition := s.Node.(*ast.Function); !isDefinition || s.Name != s.Scope.Name || isCopyOrMove(s) || written(p, s) != ast.OnDevice || isMadeOnHost(p, s) {
		return false
	}
	for _, name := range namesOfClass(p, s.Name) {
		p.EachUse(name, func(i int) {
			f, before := p.Info.FunctionAt(p.Tokens.At(i).Start), p.Kind(i-1)
			if f == nil || f.Definition == nil || p.Info.Runs(f) != ast.OnHost || !f.Definition.Body.Contains(p.Tokens.At(i).Start) {
				return
			}
			for depth := 0; p.Kind(i+1) == token.Less || depth > 0 && p.Kind(i+1) != token.Semicolon && p.Kind(i+1) != token.None; i++ {
				depth += map[token.Kind]int{token.Less: 1, token.Greater: -1, token.ShiftRight: -2}[p.Kind(i+1)]
			}
			if p.Kind(i+1) == token.Ident && before != token.Less && before != token.Comma {
				i++
			}
			found = found || p.Kind(i+1) == token.LParen || p.Kind(i+1) == token.LBrace
		})
	}
	return found
}

// namesOfClass returns a class's name, and the file's aliases of it.
func namesOfClass(p *pass.Pass, class string) []string {
	names := []string{class}
	for _, s := range p.Info.Members {
		specs := s.Specs
		if using, ok := s.Node.(*ast.Using); ok && using.Type != nil {
			specs = using.Type.Specs
		}
		if s.IsType() && slices.Contains(names, sema.LastName(sema.TypeName(specs))) && !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

// isMadeOnHost reports whether the host can construct the class of a member.
func isMadeOnHost(p *pass.Pass, member *sema.Symbol) bool {
	constructors := slices.DeleteFunc(slices.Clone(member.Info.Named(member.Scope.Name)), func(s *sema.Symbol) bool {
		return s.Kind != sema.Func || !s.Scope.Same(member.Scope) || s.IsOutOfLine()
	})
	return len(constructors) == 0 || slices.ContainsFunc(constructors, func(s *sema.Symbol) bool {
		return !isCopyOrMove(s) && (isDefaulted(s) || s.Declarator.Init == nil && effective(p, s)&ast.OnHost != 0)
	})
}

// keepOffHost leaves a body to the device. On the host, nvcc runs only such a constructor's initializers, and nothing of a destructor.
// A constructor's body that calls nothing can only copy, and stays.
func keepOffHost(p *pass.Pass, s *sema.Symbol, body *ast.Block) {
	inside := p.Tokens.Within(spans.Between(body.Start+1, body.End-1))
	if len(inside) == 0 || !isDestructor(s) && !pass.Holds(body, func(*ast.Call) bool { return true }) && !pass.Holds(body, func(*ast.New) bool { return true }) {
		return
	}
	if p.InDirective(body.Start) {
		refuse(p, s.Span, "mark it for the host too, and guard its body", "a launch calls this member on the host, where clang would also run its body")
		return
	}
	insertDirective(p, inside[0].Start, "#ifdef __HIP_DEVICE_COMPILE__")
	insertDirective(p, body.End-1, "#endif")
}

// isEmpty reports whether a constructor or destructor is defined in view, and does nothing.
func isEmpty(p *pass.Pass, declarations []*sema.Symbol) bool {
	return slices.ContainsFunc(declarations, func(s *sema.Symbol) bool {
		f, ok := s.Node.(*ast.Function)
		return isDefaulted(s) || ok && arity(s) == 0 && len(f.Inits) == 0 && len(p.TokensOf(s).Within(f.Body.Span)) == len("{}") &&
			(written(p, s)&ast.OnDevice != 0 || s.IsOutOfLine() || sema.HasKeyword(s.Specs, "constexpr"))
	})
}

// takesNoArguments is true of a function whose parameters, if any, have defaults.
func takesNoArguments(s *sema.Symbol) bool {
	return arity(s) == 0 || s.Declarator.Signature().Params[0].Declarator.Init != nil
}

// initializedLibraryTypes are the classes of the toolkit and of std whose default constructors set their members.
var initializedLibraryTypes = strings.Fields("dim3 complex pair tuple optional bitset")

// runsCode reports whether making or destroying an object of a type does anything.
func runsCode(p *pass.Pass, t sema.Type, depth int) bool {
	const deepest = 8
	switch {
	case depth > deepest:
		return false
	case t.IsArray():
		return runsCode(p, t.Elem(), depth)
	case t.Kind == sema.Opaque:
		return slices.Contains(initializedLibraryTypes, t.Name()[strings.LastIndexByte(t.Name(), ':')+1:])
	case t.Kind != sema.Named || t.IsEnum():
		return false
	}
	constructors := slices.DeleteFunc(p.Info.Methods(t, t.Symbol.Name), func(s *sema.Symbol) bool { return !takesNoArguments(s) })
	for _, declarations := range [][]*sema.Symbol{constructors, p.Info.Methods(t, "~"+t.Symbol.Name)} {
		if len(declarations) > 0 && !isEmpty(p, declarations) {
			return true
		}
	}
	record, ok := t.Symbol.Node.(*ast.Record)
	if !ok || record.Body == nil {
		return false
	}
	return pass.Holds(record.Body, func(k *ast.Keyword) bool { return k.Text == "virtual" }) ||
		slices.ContainsFunc(p.Info.Fields(t), func(field *sema.Symbol) bool { return field.Declarator != nil && field.Declarator.Init != nil }) ||
		record.Keyword != "union" && slices.ContainsFunc(p.Info.Subobjects(t), func(part sema.Type) bool { return runsCode(p, part, depth+1) })
}
