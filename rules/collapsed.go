package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/rules/internal/names"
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
	Targets: toHIP,
	Start: func(p *pass) {
		for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
			for _, s := range info.Members {
				if row, ok := p.driverTypeIn(s); ok && p.hasRuntimeTwin(s, row.HIP) {
					p.apart, p.overloaded = append(p.apart, row.HIP), append(p.overloaded, s.Name)
				}
			}
		}
	},
	Call: func(p *pass, call *ast.Call) {
		if p.apart == nil {
			return
		}
		name, id := p.callee(call)
		if row, ok := driverRow(name); ok && row.Kind == names.Function && slices.Contains(p.apart, "hipError_t") && p.isBuiltin(name, id) {
			p.wrap(call, "kernport::driver(", ")")
			p.need("driver.h", call)
		}
		if slices.Contains(p.overloaded, sema.LastName(call.Fun)) {
			for _, arg := range call.Args {
				if row, ok := driverRow(sema.LastName(arg)); ok && row.Kind == names.Constant {
					p.asDriver(arg.Range(), row)
				}
			}
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool {
			row, ok := driverRow(text)
			return ok && (slices.Contains(p.apart, row.HIP) || isStatus(row) && slices.Contains(p.apart, "hipError_t"))
		}, func(i int) {
			// A label or a comparison needs only the value.
			row, _ := driverRow(p.spelling(i))
			if p.isToolkitName(i) && (row.Kind == names.Type || p.spelling(i-1) != "case" && p.kind(i-1) != token.Operator) {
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

func isStatus(row names.Name) bool {
	return row.Kind == names.Constant && (row.HIP == "hipSuccess" || strings.HasPrefix(row.HIP, "hipError"))
}

func (p *pass) asDriver(at ast.Span, row names.Name) {
	if row.Kind == names.Type {
		p.rename(at, "kernport::Driver<"+row.HIP+">")
	} else {
		p.rename(at, "kernport::driver("+row.HIP+")")
	}
	p.need("driver.h", at)
}

// distinguishing returns the names of the types that set a declaration apart from others of its name.
func (p *pass) distinguishing(s *sema.Symbol) (types []string) {
	var declared ast.Expr
	if record, ok := s.Node.(*ast.Record); ok {
		declared = record.Name
	} else if s.Kind == sema.Func {
		declared = s.Declarator.Name
		for _, param := range s.Declarator.Signature().Params {
			types = append(types, sema.LastName(sema.TypeName(param.Specs)))
		}
	}
	if instance, ok := declared.(*ast.Instance); ok {
		for _, arg := range instance.Args {
			if t, isType := arg.(*ast.Type); isType {
				arg = sema.TypeName(t.Specs)
			}
			types = append(types, sema.LastName(arg))
		}
	}
	return types
}

func (p *pass) driverTypeIn(s *sema.Symbol) (names.Name, bool) {
	for _, name := range p.distinguishing(s) {
		if row, ok := driverRow(name); ok {
			return row, true
		}
	}
	return names.Name{}, false
}

func (p *pass) hasRuntimeTwin(s *sema.Symbol, hip string) bool {
	others := s.Info.Named(s.Name)
	for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
		others = slices.Concat(others, info.Named(s.Name))
	}
	return slices.ContainsFunc(others, func(other *sema.Symbol) bool {
		return other != s && other.Owner == s.Owner && slices.ContainsFunc(p.distinguishing(other), func(name string) bool {
			row, ok := names.FromCUDA(name)
			return ok && row.HIP == hip && row.Library != "driver"
		})
	})
}

var collapsedLabels = rule{
	Name:    "collapsed-labels",
	Doc:     "Keeps a switch valid when two of its labels have one HIP name: it merges those that share a branch, and gives another a value of its own.",
	Targets: toHIP,
	Node: func(p *pass, node ast.Node) {
		if s, ok := node.(*ast.Switch); ok {
			if body, ok := s.Body.(*ast.Block); ok {
				p.separateLabels(body.List)
			}
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool { return p.spare[text] != "" }, func(i int) {
			// A comparison is about what HIP returns. Anything else may reach the switch.
			if p.isToolkitName(i) && p.kind(i-1) != token.Operator && p.kind(i+1) != token.Operator {
				p.rename(p.Tokens.At(i), p.spare[p.spelling(i)])
			}
		})
	},
}

// HIP's statuses end near 1,100, and its enumeration holds values up to 2,047.
const (
	firstSpareStatus = 1800
	firstSpareLabel  = 1 << 30
)

func (p *pass) separateLabels(list []ast.Stmt) {
	type label struct {
		name   string
		branch int
	}
	seen, branch := map[string]label{}, 0
	for _, statement := range list {
		c, isLabel := statement.(*ast.Case)
		if !isLabel {
			branch++
			continue
		}
		name := sema.LastName(c.Value)
		row, known := names.FromCUDA(name)
		if !known || row.HIP == "" || !p.isBuiltin(name, c) {
			continue
		}
		first, clashes := seen[row.HIP]
		switch {
		case !clashes:
			seen[row.HIP] = label{name, branch}
		case first.name == name:
		case first.branch == branch:
			p.removeLine(c.Span)
		default:
			p.giveSpareValue(c, row)
			p.warn(report.CollapsedName, c.Value, "`%s` and `%s` are both `%s`, so a value from HIP always takes the first one's branch", first.name, name, row.HIP)
		}
	}
}

func (p *pass) giveSpareValue(c *ast.Case, row names.Name) {
	if p.spare == nil {
		p.spare = map[string]string{}
	}
	if !isStatus(row) {
		p.rename(c.Value, fmt.Sprintf("%#x /* %s */", firstSpareLabel+p.Log.Line(c.Start)*100+int(c.Start)%100, row.CUDA))
		return
	}
	if p.spare[row.CUDA] == "" {
		p.spare[row.CUDA] = fmt.Sprintf("static_cast<hipError_t>(%d /* %s */)", firstSpareStatus+len(p.spare), row.CUDA)
	}
}
