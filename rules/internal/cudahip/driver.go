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

var driverStatus = rule{
	Name: "driver-or-runtime",
	Doc: "Picks CUDA's driver name or its runtime name by use, where HIP has one for both. A driver call's status is " +
		"converted where the runtime's is expected: the two number their errors alike.",
	Targets: pass.ToCUDA,
	Always:  true,
	Cues:    &pass.Cues{Toolkit: true},
	Start: func(p *state) {
		var driver, runtime bool
		for i, w := range p.Words {
			if w != nil && w.Vendor == ast.HIP && len(w.Rows) > 0 && w.Rows[0].Kind == names.Function {
				driver = driver || w.Rows[0].Library == "driver"
				runtime = runtime || w.Rows[0].Library == "runtime" && !slices.Contains(statusReaders, p.Tokens.Words[i])
			}
		}
		if !driver {
			return
		}
		p.settled = map[*ast.Call]bool{}
		p.driverOnly = !runtime && p.IsUnit() && !slices.ContainsFunc(p.Files()[1:], func(header *token.File) bool {
			return header.Find("hipError_t")+header.Find("hipSuccess") != 0
		})
		if !p.driverOnly {
			ast.Walk(p.Tree, p.settleStatus)
		}
	},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if p.settled == nil {
				return
			}
			name, _ := p.Callee(call)
			switch {
			case p.isDriverCall(call):
				for _, arg := range call.Args {
					p.preferDriver(arg)
				}
				if !p.driverOnly && strings.HasPrefix(name, "hipDrvGetError") && len(call.Args) > 0 {
					p.Wrap(call.Args[0], "static_cast<CUresult>(int(", "))")
				}
				if !p.driverOnly && !p.settled[call] {
					p.Wrap(call, "static_cast<cudaError_t>(", ")")
				}
			case p.driverOnly && slices.Contains(statusReaders, name) && len(call.Args) == 1:
				p.Wrap(call.Args[0], "static_cast<cudaError_t>(", ")")
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(w token.Word, _ string) bool {
			return p.driverOnly && p.Words[w] != nil && len(p.Words[w].Rows) > 1 && p.Words[w].Rows[0].Kind != names.Function
		}, func(i int) {
			if p.isToolkitName(i) {
				p.useDriverName(p.Spelling(i), p.Tokens.At(i).Span)
			}
		})
	},
}

var statusReaders = []string{"hipGetErrorString", "hipGetErrorName"}

func (p *state) isDriverCall(x ast.Expr) bool {
	call, ok := x.(*ast.Call)
	if !ok {
		return false
	}
	name, id := p.Callee(call)
	if !strings.HasPrefix(name, "hip") {
		return false
	}
	rows := names.FromHIP(name)
	return rows != nil && rows[0].Library == "driver" && rows[0].Kind == names.Function && rows[0].CUDA != "" && p.IsBuiltin(name, id)
}

func (p *state) useDriverName(name string, at ast.Span) {
	rows := names.FromHIP(name)
	if i := slices.IndexFunc(rows, func(row names.Name) bool { return row.Library == "driver" }); i > 0 && !p.Claimed[at.Start] {
		p.Rename(at, p.translateRow(name, rows[i], at))
	}
}

// preferDriver gives the driver's name to a constant that is passed to the driver, or to the type of such a variable.
func (p *state) preferDriver(arg ast.Expr) {
	switch x := arg.(type) {
	case *ast.Unary:
		p.preferDriver(x.X)
	case *ast.Binary:
		p.preferDriver(x.X)
		p.preferDriver(x.Y)
	case *ast.Ident:
		s := p.Info.Lookup(x.Name, x.Start)
		if s == nil {
			p.useDriverName(x.Name, x.Span)
		} else if t := sema.LastIdent(sema.TypeName(s.Specs)); t != nil && s.Info == p.Info && s.Kind == sema.Variable && !sharedHandles[t.Name] {
			p.useDriverName(t.Name, t.Span)
		}
	}
}

// sharedHandles are one type in CUDA's driver and runtime, or are settled elsewhere.
var sharedHandles = map[string]bool{"hipStream_t": true, "hipEvent_t": true, "hipGraph_t": true, "hipGraphExec_t": true, "hipError_t": true}

// settleStatus finds the driver calls whose status is dropped, compared with a constant,
// or kept in a variable that holds no other.
func (p *state) settleStatus(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.ExprStmt:
		if p.isDriverCall(n.X) && p.HasSemicolon(n) {
			p.settled[n.X.(*ast.Call)] = true
		}
	case *ast.Binary:
		if constant := sema.LastIdent(n.Y); sema.IsComparison(n.Op) && p.isDriverCall(n.X) && constant != nil && p.WordOf(constant.Name) != nil {
			p.settled[n.X.(*ast.Call)] = true
			p.useDriverName(constant.Name, constant.Span)
		}
	case *ast.Declaration:
		if t := sema.LastIdent(sema.TypeName(n.Specs)); t != nil && t.Name == "hipError_t" && len(n.Declarators) == 1 && p.isDriverCall(n.Declarators[0].Init) {
			p.settleVariable(t, n.Declarators[0])
		}
	}
	return true
}

func (p *state) settleVariable(typeName *ast.Ident, d *ast.Declarator) {
	function, name := p.Info.FunctionAt(d.Start), sema.LastName(d.Name)
	const reach = 2000
	if function == nil || p.Tokens.Index(function.End)-p.Tokens.Index(d.End) > reach {
		return
	}
	var constants []int
	for i := p.Tokens.Index(d.End); i < p.Tokens.Index(function.End); i++ {
		if p.Spelling(i) != name {
			continue
		}
		if op := p.Text(p.Tokens.At(i + 1)); op != "==" && op != "!=" || p.Words[p.Tokens.At(i+2).Word] == nil {
			return
		}
		constants = append(constants, i+2)
	}
	p.settled[d.Init.(*ast.Call)] = true
	p.useDriverName(typeName.Name, typeName.Span)
	for _, i := range constants {
		p.useDriverName(p.Spelling(i), p.Tokens.At(i).Span)
	}
}
