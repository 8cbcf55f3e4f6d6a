package library

import (
	"maps"
	"slices"
	"strconv"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// lookUps holds the functions that find a driver function by its name, and says whether each takes a version after the result.
var lookUps = map[string]bool{
	"cuGetProcAddress": true, "cuGetProcAddress_v2": true, "cudaGetDriverEntryPointByVersion": true, "cudaGetDriverEntryPoint": false,
	"hipGetProcAddress": true, "hipGetDriverEntryPoint": false,
}

// EntryPoints reads the only strings that hold a toolkit's name as code does.
var EntryPoints = rule{
	Name:    "entry-points",
	Doc:     "Makes cuGetProcAddress and its like ask for the target's function, at the version that the program is built with.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Words: slices.Collect(maps.Keys(lookUps))},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, call *ast.Call) {
			name, id := callee(p, call)
			takesVersion, isLookUp := lookUps[name]
			if !isLookUp {
				return
			}
			if len(call.Args) < 3 || p.IsVariadic(call.Args) {
				p.Fail(report.NoEquivalent, id, "the name that `%s` is asked for cannot be seen here, so it is not translated", name)
				return
			}
			translateSymbol(p, call.Args[0])
			version, count := "CUDA_VERSION", len(call.Args)
			if p.To == ast.HIP {
				version = "HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR"
			}
			if takesVersion {
				for _, t := range p.Tokens.Within(call.Args[2].Range()) {
					p.Claimed[t.Start] = true
				}
				p.Replace(call.Args[2], version)
			} else if p.To == ast.HIP {
				p.Wrap(call.Args[1], "", ", "+version)
				count++
			}
			// HIP has no default for where the outcome goes.
			if p.To == ast.HIP && count == 4 {
				p.Wrap(call.Args[len(call.Args)-1], "", ", NULL")
			}
		}),
	},
}

func translateSymbol(p *pass.Pass, symbol ast.Expr) {
	name, err := strconv.Unquote(p.Text(symbol))
	if err != nil {
		p.Fail(report.NoEquivalent, symbol, "this function is looked up by a name that is not a literal, so the name is not translated")
		return
	}
	var rows []names.Name
	if w := p.WordOf(name); w != nil {
		rows = w.Rows
	}
	i := slices.IndexFunc(rows, func(row names.Name) bool { return row.Library == "driver" && p.Counterpart(row) != "" })
	if i < 0 {
		p.Fail(report.NoEquivalent, symbol, "`%s` has no %s equivalent that can be looked up", name, p.To)
		return
	}
	other := p.Counterpart(rows[i])
	// A call through the pointer is not mended, so only differences that leave the bits alone will do.
	if slices.ContainsFunc(names.Calls(name), func(form names.CallForm) bool { return form.CastTo == "" }) ||
		slices.ContainsFunc(changesOf(p, name), func(change names.Change) bool { return change.Kind == "differs" || change.Kind == "move" }) {
		p.Fail(report.NoEquivalent, symbol, "`%s` takes other arguments than `%s`, so one pointer cannot stand for both", other, name)
		return
	}
	p.NeedRelease(other, p.Since(rows[i].SinceHIP, rows[i].SinceCUDA), symbol)
	p.Replace(symbol, strconv.Quote(other))
}
