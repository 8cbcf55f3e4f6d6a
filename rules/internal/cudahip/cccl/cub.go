package cccl

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A warpClass has its width as a template argument, after so many others. The last of those may have a default.
type warpClass struct {
	before      int
	lastDefault string
}

var warpClasses = map[string]warpClass{
	"WarpReduce": {before: 1}, "WarpScan": {before: 1}, "WarpExchange": {before: 2}, "WarpMergeSort": {before: 2},
	"WarpLoad": {3, "hipcub::WARP_LOAD_DIRECT"}, "WarpStore": {3, "hipcub::WARP_STORE_DIRECT"},
}

// laneFunctions follow the wavefront in hipCUB. The values are those that keep 32 lanes.
var laneFunctions = map[string]string{
	"LaneId": "lane_id", "WarpId": "warp_id",
	"LaneMaskLt": "lanemask_lt", "LaneMaskLe": "lanemask_le", "LaneMaskGt": "lanemask_gt", "LaneMaskGe": "lanemask_ge",
	"WarpMask": "cub_warp_mask", "WARP_ANY": "cub_any", "WARP_ALL": "cub_all", "WARP_BALLOT": "cub_ballot",
}

// warpStriped holds what lays items out by the wavefront's width in hipCUB, and takes no other.
var warpStriped = strings.Fields("LoadDirectWarpStriped StoreDirectWarpStriped WarpStripedToBlocked BlockedToWarpStriped")

// widthMacros are 32, or its logarithm, in cccl_macros.h.
var widthMacros = strings.Fields("CUB_PTX_WARP_THREADS CUB_WARP_THREADS CUB_PTX_LOG_WARP_THREADS CUB_LOG_WARP_THREADS")

// CUBWarps gives CUB the program's warp width.
var CUBWarps = pass.Rule[*pass.Pass]{
	Name: "cub-warps",
	Doc: "Gives CUB's warp classes and lane functions the program's warp width, where hipCUB's would take the wavefront's. " +
		"A warp-transposing load or store in a block that may not be whole wavefronts transposes across the block, with the same result.",
	Targets: pass.ToHIP,
	Cues: &pass.Cues{Words: slices.Concat(
		slices.Collect(maps.Keys(warpClasses)), slices.Collect(maps.Keys(laneFunctions)), warpStriped, widthMacros, []string{"BlockLoad", "BlockStore"},
	)},
	Nodes: []pass.Hook[*pass.Pass]{pass.On(func(p *pass.Pass, instance *ast.Instance) {
		id := sema.LastIdent(instance)
		if id == nil || instance.Args == nil {
			return
		}
		class, isWarpClass := warpClasses[id.Name]
		if !isWarpClass && id.Name != "BlockLoad" && id.Name != "BlockStore" {
			return
		} else if _, isCUBs := memberOf(p, p.Tokens.Index(id.Start), "cub"); !isCUBs {
			return
		}
		if p.Claimed[id.Start] = true; isWarpClass {
			nameWidth(p, instance, class)
		} else {
			transposeInBlock(p, instance, strings.ToLower(strings.TrimPrefix(id.Name, "Block")))
		}
	})},
	Finish: func(p *pass.Pass) {
		eachMember(p, func(name string) bool { return laneFunctions[name] != "" }, func(i int, whole ast.Span) {
			if meaning.DependsOnLanes(p, whole); !p.NativeWarp {
				keepLanes(p, i, whole)
			}
		}, "cub")
		eachMember(p, func(name string) bool { return warpClasses[name].before > 0 }, func(i int, whole ast.Span) {
			if !p.NativeWarp && p.Kind(i+1) != token.Semicolon {
				p.Fail(report.WarpWidth, whole, "the arguments of `%s` are not in view, and its default width is 32 in CUB and the wavefront's in hipCUB", p.Spelling(i))
				p.Advise(whole, "give it an alias that names the width")
			}
		}, "cub")
		p.EachWord(func(_ token.Word, text string) bool {
			return slices.Contains(warpStriped, text) || slices.Contains(widthMacros, text)
		}, func(i int) {
			t, name := p.Tokens.At(i), p.Spelling(i)
			if p.Info.Declares(name) || p.Macros.Lookup(name) != nil {
				return
			}
			switch meaning.NeedsOneWidth(p, t); {
			case slices.Contains(warpStriped, name) == p.NativeWarp:
			case !p.NativeWarp:
				p.Fail(report.WarpWidth, t, "hipCUB's `%s` stripes items across a whole wavefront, and this program keeps 32-lane warps", name)
				p.Advise(t, "use the striped or blocked arrangement, or whole wavefronts with --warp-size native")
			case name == "CUB_PTX_WARP_THREADS":
				p.Rename(t, "HIPCUB_DEVICE_WARP_THREADS")
			default:
				p.Fail(report.WarpWidth, t, "hipCUB has no `%s` for a whole wavefront", name)
			}
		})
	},
}

func nameWidth(p *pass.Pass, instance *ast.Instance, class warpClass) {
	if len(instance.Args) > class.before {
		return
	}
	last := instance.Args[len(instance.Args)-1]
	switch meaning.NeedsOneWidth(p, instance); {
	case p.NativeWarp:
	case p.IsVariadic(instance.Args):
		p.Fail(report.WarpWidth, instance, "these arguments may leave out the width, which is 32 in CUB and the wavefront's in hipCUB")
		p.Advise(instance, "write the arguments out")
	case len(instance.Args) < class.before:
		p.Wrap(last, "", ", "+class.lastDefault+", 32")
	default:
		p.Wrap(last, "", ", 32")
	}
}

func keepLanes(p *pass.Pass, i int, whole ast.Span) {
	name, header := laneFunctions[p.Spelling(i)], meaning.WarpHeader
	if strings.HasPrefix(name, "cub_") {
		header = "cub.h"
	}
	replaceName(p, whole, name, header)
}

// transposeInBlock mends a BlockLoad or BlockStore. hipCUB transposes within warps only if the block is whole wavefronts.
func transposeInBlock(p *pass.Pass, instance *ast.Instance, kind string) {
	const threadsAt, algorithmAt, wavefront = 1, 3, 64
	if len(instance.Args) <= algorithmAt {
		return
	}
	if threads, ok := p.Info.IntegerValue(instance.Args[threadsAt]); ok && threads%wavefront == 0 {
		return
	}
	algorithm, prefix := instance.Args[algorithmAt], "BLOCK_"+strings.ToUpper(kind)+"_"
	switch id := sema.LastIdent(algorithm); {
	case id != nil && strings.HasPrefix(id.Name, prefix) && p.IsBuiltin(id.Name, id):
		if strings.HasPrefix(id.Name, prefix+"WARP_TRANSPOSE") {
			p.Rename(id, prefix+"TRANSPOSE")
		}
	case !strings.HasPrefix(p.Compact(algorithm), "kernport::"):
		p.Wrap(algorithm, "kernport::cub_"+kind+"_algorithm(", ")")
		p.Need("cub.h", algorithm)
	}
}
