package amdgpu

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/pass"
)

// launchArguments gives the places of a launch's kernel, grid, block and bytes of shared memory among a function's arguments.
var launchArguments = map[string][4]int{
	"cudaLaunchKernel": {0, 1, 2, 4}, "cudaLaunchCooperativeKernel": {0, 1, 2, 4},
	"cuLaunchKernel": {0, 1, 4, 7}, "cuLaunchCooperativeKernel": {0, 1, 4, 7},
}

var sharedAttributes = []string{"cudaFuncAttributeMaxDynamicSharedMemorySize", "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"}

// Limits warns of the constants that pass a limit of AMD's.
var Limits = rule{
	Name:    "gpu-limits",
	Doc:     "Warns of a constant amount of shared memory that the GPU does not have, and of a constant launch of 2^32 threads or more along x.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Forms: pass.Launches, Words: slices.Concat(slices.Collect(maps.Keys(launchArguments)), sharedAttributes, []string{"__shared__"})},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, launch *ast.Launch) {
			checkLaunch(p, launch.Kernel, argument(launch.Config, 0), argument(launch.Config, 1), argument(launch.Config, 2))
		}),
		pass.On(func(p *pass.Pass, call *ast.Call) {
			name, _ := p.Callee(call)
			if at, ok := launchArguments[name]; ok {
				checkLaunch(p, argument(call.Args, at[0]), argument(call.Args, at[1]), argument(call.Args, at[2]), argument(call.Args, at[3]))
			} else if len(call.Args) == 3 && slices.Contains(sharedAttributes, sema.LastName(call.Args[1])) {
				checkShared(p, call.Args[0], call.Args[2])
			}
		}),
		pass.On(func(p *pass.Pass, f *ast.Function) {
			if f.Body != nil && p.Info.ExecutionAt(f.Body.Start)&ast.OnDevice != 0 {
				if bytes, last := staticShared(p, f); bytes > smallest(p).SharedBytes {
					warnOfShared(p, last, bytes)
				}
			}
		}),
	},
}

func argument(args []ast.Expr, i int) ast.Expr {
	if i < len(args) {
		return args[i]
	}
	return nil
}

// smallest returns the GPU with the least shared memory, of those named or else of all.
func smallest(p *pass.Pass) translation.GPU {
	if p.GPUs == nil {
		return translation.GPU{Name: "most of AMD's GPUs", SharedBytes: 64 << 10}
	}
	return slices.MinFunc(p.GPUs, func(a, b translation.GPU) int { return cmp.Compare(a.SharedBytes, b.SharedBytes) })
}

func checkLaunch(p *pass.Pass, kernel, grid, block, shared ast.Expr) {
	e := evaluator{Pass: p}
	if threads := e.value(grid) * e.value(block); threads > math.MaxUint32 && e.isSure() {
		p.Warn(report.GPULimit, grid, "this launch has %.0f threads along x, and AMD's runtime refuses 2^32 or more", threads)
		p.Advise(grid, "launch fewer blocks, and let each thread loop over the rest")
	}
	checkShared(p, kernel, shared)
}

func checkShared(p *pass.Pass, kernel, dynamic ast.Expr) {
	e := evaluator{Pass: p}
	bytes := e.value(dynamic)
	if math.IsNaN(bytes) || bytes <= 0 {
		return
	}
	if symbols := p.Info.Resolve(sema.Bare(kernel)); len(symbols) == 1 && symbols[0].IsDefinition() && symbols[0].Info == p.Info {
		static, _ := staticShared(p, symbols[0].Node.(*ast.Function))
		bytes += float64(static)
	}
	if bytes > float64(smallest(p).SharedBytes) && e.isSure() {
		warnOfShared(p, dynamic, int64(bytes))
	}
}

func warnOfShared(p *pass.Pass, at ast.Node, bytes int64) {
	gpu := smallest(p)
	p.Warn(report.GPULimit, at, "a block needs %d bytes of shared memory here, and gets at most %d on %s", bytes, gpu.SharedBytes, gpu.Name)
	p.Advise(at, "use smaller tiles, or size them by the device's sharedMemPerBlock")
}

// staticShared adds up the shared variables that a function surely has: those of its outermost block, under no #if of their own.
func staticShared(p *pass.Pass, f *ast.Function) (bytes int64, last ast.Node) {
	if f.Body == nil {
		return 0, nil
	}
	for _, statement := range f.Body.List {
		declaration, ok := statement.(*ast.Declaration)
		if !ok || p.Info.Placed(declaration.Specs) != ast.SpaceShared || p.BranchAround(declaration.Start) != p.BranchAround(f.Body.Start) {
			continue
		}
		for _, d := range declaration.Declarators {
			if s := p.Info.Lookup(sema.LastName(d.Name), declaration.End); s != nil && s.Declarator == d {
				bytes, last = bytes+p.Info.SizeOf(s), d
			}
		}
	}
	return bytes, last
}
