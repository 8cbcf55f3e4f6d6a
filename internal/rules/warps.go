package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
)

const warpHeader = "warp.h"

var warpLanes = rule{
	Name: "warp-lanes",
	Doc: "Keeps the meaning of code written for 32-lane warps: shuffles, votes, masks, warpSize and the host's " +
		"queries of the width go through kernport/warp.h. With --warp-size native they span the whole wavefront.",
	Targets: toHIP,
	Start: func(p *pass) {
		// Someone who wrote a branch for AMD's 64 lanes has ported the rest of the file for them too.
		p.eachWord(func(_ token.Word, text string) bool { return len(p.native) > 0 && speaksOfLanes(text) }, func(i int) {
			if t := p.Tokens.At(i); !p.NativeWarp && p.native.has(t.Start) {
				name := strings.ToLower(p.spelling(i))
				p.NativeWarp = name == "warpsize" || name == "__ballot" || strings.Contains(name, "wavefront") ||
					slices.ContainsFunc(p.Tokens.Within(between(t.Start, p.nextLine(t.Start))), func(t token.Token) bool { return p.text(t) == "64" })
			}
		})
	},
	Node: func(p *pass, node ast.Node) {
		member, ok := node.(*ast.Member)
		if !ok || p.NativeWarp || sema.LastName(member.Name) != "warpSize" || !p.mayBeProperties(member) {
			return
		}
		if before := p.Tokens.Index(member.Start); p.spelling(before-2) != "host_warp_size" && p.isReadOnly(member) {
			p.wrap(member, "kernport::host_warp_size(", ")")
			p.dependsOnLanes(member)
		}
	},
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		if !p.NativeWarp && (name == "cudaDeviceGetAttribute" || name == "cuDeviceGetAttribute") && len(call.Args) == 3 && p.mayAskForWidth(call.Args[1]) {
			p.rename(id, "kernport::device_attribute")
			p.dependsOnLanes(call)
		}
	},
}

func speaksOfLanes(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"warp", "wavefront", "__shfl", "__ballot"}, func(part string) bool { return strings.Contains(name, part) })
}

func (p *pass) isWarpFunction(name string) bool {
	return p.To == ast.HIP && slices.ContainsFunc(support.Shims(name), func(shim support.Shim) bool { return shim.Header == warpHeader })
}

var widthAttributes = []string{"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"}

// mayAskForWidth is true of the warp size's attribute, and of a variable that may hold it.
func (p *pass) mayAskForWidth(attribute ast.Expr) bool {
	if name := p.aliased(sema.LastName(attribute)); name != "" && p.wordOf(name) != nil {
		return slices.Contains(widthAttributes, name)
	}
	return !p.isUnit() || slices.ContainsFunc(widthAttributes, p.mentions)
}

// isReadOnly reports whether an expression is neither assigned to nor has its address taken.
func (p *pass) isReadOnly(x ast.Node) bool {
	before, after := p.Tokens.Index(x.Range().Start)-1, p.kind(p.Tokens.Index(x.Range().End))
	takesAddress := p.kind(before) == token.Amp && !slices.Contains([]token.Kind{token.Ident, token.Number, token.RParen, token.RBracket}, p.kind(before-1))
	return !takesAddress && after != token.Assign && after != token.CompoundAssign && after != token.Step
}

func (p *pass) dependsOnLanes(at ast.Node) {
	if p.NativeWarp {
		p.warn(report.WarpWidth, at, "warp functions span the whole wavefront here, which has 64 lanes on many AMD GPUs")
		p.advise(at, "check literal 32s, and keep masks and ballots in 64 bits")
		return
	}
	p.need(warpHeader, at)
	p.warn(report.WarpWidth, at, "this file keeps CUDA's 32-lane warps: on a 64-lane GPU each wavefront runs as two")
	p.advise(at, "once the code is free of literal 32s, --warp-size native uses whole wavefronts")
}

func (p *pass) warpSpelling(shim support.Shim, at ast.Span) string {
	p.dependsOnLanes(at)
	if !p.NativeWarp {
		return shim.Spelling
	}
	if !strings.Contains(shim.Name, "sync") && shim.Name != "__activemask" {
		return shim.Name
	}
	p.need("warp_native.h", at)
	return strings.Replace(shim.Spelling, "::", "::native::", 1)
}

// A maskless function of HIP's acts on the lanes that are running.
type maskless struct{ before, after string }

var masklessFunctions = map[string]maskless{
	"__shfl": {}, "__shfl_up": {}, "__shfl_down": {}, "__shfl_xor": {}, "__any": {}, "__all": {},
	"__ballot": {"static_cast<unsigned long long>(", ")"}, "__ballot64": {"static_cast<unsigned long long>(", ")"},
}

var warpMasks = rule{
	Name:    "warp-masks",
	Doc:     "Gives HIP's shuffles and votes the mask of the running lanes, which CUDA's need, and keeps ballots 64 bits wide.",
	Targets: toCUDA,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		form, isMaskless := masklessFunctions[name]
		if !isMaskless || len(call.Args) == 0 || !p.open(id.Start) || p.Macros.Lookup(name) != nil {
			return
		}
		if own := p.Info.Lookup(name, id.Start); own != nil && !p.Info.TypeOf(call.Args[0]).IsArithmetic() {
			return
		}
		if form.before != "" {
			p.wrap(call, form.before, form.after)
		}
		p.rename(id, strings.TrimSuffix(name, "64")+"_sync")
		p.wrap(call.Args[0], "__activemask(), ", "")
		const widthPosition = 2
		if len(call.Args) <= widthPosition || !p.fitsWarp(call.Args[widthPosition]) {
			p.assumesWavefront(call)
		}
	},
	Finish: func(p *pass) {
		mentions64 := sync.OnceValue(p.mentions64)
		p.eachWord(func(_ token.Word, text string) bool {
			_, isMaskless := masklessFunctions[strings.TrimSuffix(text, "_sync")]
			return isMaskless || text == "warpSize" || strings.HasPrefix(text, "__AMDGCN_WAVEFRONT_SIZE")
		}, func(i int) {
			t, name := p.Tokens.At(i), p.spelling(i)
			_, isMaskless := masklessFunctions[name]
			switch {
			case p.claimed[t.Start] || p.isMember(i) || !p.isBuiltin(name, t) || p.definesAt(i):
			case strings.HasPrefix(name, "__AMDGCN"):
				p.rename(t, "32")
			case isMaskless && !p.isAlias(i):
				p.usedIndirectly(name, t.Span)
			case name != "warpSize" || mentions64():
				p.assumesWavefront(t)
			}
		})
	},
}

func (p *pass) mentions64() bool {
	return slices.ContainsFunc(p.Tokens.Tokens, func(t token.Token) bool {
		return t.Kind == token.Number && (p.text(t) == "64" || p.text(t) == "63")
	})
}

func (p *pass) assumesWavefront(at ast.Node) {
	p.warn(report.WarpWidth, at, "a warp has 32 lanes in CUDA, and this code may have been written for 64")
	p.advise(at, "replace literal 64s, and steps or widths over 32, with warpSize")
}

func (p *pass) fitsWarp(width ast.Expr) bool {
	const lanes = 32
	n := parseNumber(p.text(width))
	return n.known && n.value <= lanes
}

// isAlias reports whether name i is the whole body of a macro, whose calls are rewritten where they are.
func (p *pass) isAlias(i int) bool {
	d, _ := p.Tokens.DirectiveAt(p.Tokens.At(i).Start)
	return d.Name == "define" && i == d.First+3 && i+1 == d.Limit
}
