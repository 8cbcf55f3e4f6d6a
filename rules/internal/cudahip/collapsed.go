package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

// collapse is what the rules know of CUDA names that share a HIP name.
type collapse struct {
	// apart holds the HIP types whose driver and runtime forms the code tells apart.
	apart []string
	// overloaded holds the functions and templates that do so.
	overloaded []string
	// spare gives a status the value that stands for it, where a switch tells it from another.
	spare map[string]string
	// driverOnly is set if the file's every status comes from the driver.
	driverOnly bool
	// settled holds driver calls whose status needs no conversion.
	settled map[*ast.Call]bool
}

var collapsedTypes = rule{
	Name: "collapsed-types",
	Doc: "Keeps overloads and specializations on a driver type and a runtime type apart, where HIP has one type for " +
		"both: the driver's becomes kernport::Driver<T>.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Toolkit: true},
	When:    func(p *state) bool { return p.AnyFile(namesDriverType) },
	Start: func(p *state) {
		if slices.ContainsFunc(p.Files(), testsStatusType) {
			p.apart = append(p.apart, "hipError_t")
		}
		for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
			for _, s := range info.Members {
				if row, ok := p.driverTypeIn(s); ok && p.hasRuntimeTwin(s, row.HIP) {
					p.apart, p.overloaded = append(p.apart, row.HIP), append(p.overloaded, s.Name)
				}
			}
		}
	},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if p.apart == nil {
				return
			}
			name, id := p.Callee(call)
			if row, ok := driverRow(name); ok && row.Kind == names.Function && slices.Contains(p.apart, "hipError_t") && p.IsBuiltin(name, id) {
				p.Wrap(call, "kernport::driver(", ")")
				p.Need("driver.h", call)
			}
			if slices.Contains(p.overloaded, sema.LastName(call.Fun)) {
				for _, arg := range call.Args {
					if row, ok := driverRow(sema.LastName(arg)); ok && row.Kind == names.Constant {
						p.asDriver(arg.Range(), row)
					}
				}
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool {
			row, ok := driverRow(text)
			return ok && (slices.Contains(p.apart, row.HIP) || isStatus(row) && slices.Contains(p.apart, "hipError_t"))
		}, func(i int) {
			// A label or a comparison needs only the value.
			row, _ := driverRow(p.Spelling(i))
			if p.isToolkitName(i) && (row.Kind == names.Type || p.Spelling(i-1) != "case" && p.Kind(i-1) != token.Operator) {
				p.asDriver(p.Tokens.At(i).Span, row)
			}
		})
	},
}

func driverRow(name string) (names.Name, bool) {
	if !strings.HasPrefix(name, "cu") && !strings.HasPrefix(name, "CU") {
		return names.Name{}, false
	}
	row, ok := names.FromCUDA(name)
	return row, ok && row.Library == "driver" && row.HIP != ""
}

var namesDriverType = token.HasWord(func(name string) bool {
	row, ok := driverRow(name)
	return ok && row.Kind == names.Type
})

var typeTests = strings.Fields("is_same is_same_v same_as typeid")

// testsStatusType looks for the likes of is_same<T, CUresult>.
func testsStatusType(file *token.File) bool {
	const reach = 10
	status := file.Find("CUresult")
	if status == 0 {
		return false
	}
	for i, t := range file.Tokens {
		if t.Word == status && slices.ContainsFunc(file.Tokens[max(i-reach, 0):i], func(t token.Token) bool {
			return slices.Contains(typeTests, file.Words[t.Word])
		}) {
			return true
		}
	}
	return false
}

func isStatus(row names.Name) bool {
	return row.Kind == names.Constant && (row.HIP == "hipSuccess" || strings.HasPrefix(row.HIP, "hipError"))
}

func (p *state) asDriver(at ast.Span, row names.Name) {
	if row.Kind == names.Type {
		p.Rename(at, "kernport::Driver<"+row.HIP+">")
	} else {
		p.Rename(at, "kernport::driver("+row.HIP+")")
	}
	p.Need("driver.h", at)
}

// distinguishing returns the names of the types that set a declaration apart from others of its name.
func (p *state) distinguishing(s *sema.Symbol) (types []string) {
	var declared ast.Expr
	if record, ok := s.Node.(*ast.Record); ok {
		declared = record.Name
	} else if s.Kind == sema.Func {
		declared = s.Declarator.Name
		for _, param := range s.Declarator.Signature().Params {
			types = append(types, p.Info.DeclaredBeside(s, param.Specs, nil).Base().Name())
		}
	}
	if instance, ok := declared.(*ast.Instance); ok {
		for _, arg := range instance.Args {
			specs := []ast.Spec{&ast.TypeName{Name: arg}}
			if t, isType := arg.(*ast.Type); isType {
				specs = t.Specs
			}
			types = append(types, p.Info.DeclaredBeside(s, specs, nil).Base().Name())
		}
	}
	return types
}

func (p *state) driverTypeIn(s *sema.Symbol) (names.Name, bool) {
	for _, name := range p.distinguishing(s) {
		if row, ok := driverRow(name); ok {
			return row, true
		}
	}
	return names.Name{}, false
}

func (p *state) hasRuntimeTwin(s *sema.Symbol, hip string) bool {
	var others []*sema.Symbol
	for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
		others = slices.Concat(others, info.Named(s.Name))
	}
	return slices.ContainsFunc(others, func(other *sema.Symbol) bool {
		return other != s && other.Scope.Same(s.Scope) && slices.ContainsFunc(p.distinguishing(other), func(name string) bool {
			row, ok := names.FromCUDA(name)
			return ok && row.HIP == hip && row.Library != "driver"
		})
	})
}
