package cudahip

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var warpLanes = rule{
	Name: "warp-lanes",
	Doc: "Keeps the meaning of code written for 32-lane warps: shuffles, votes, masks, warpSize and the host's " +
		"queries of the width go through kernport/warp.h. With --warp-size native, or in a program that sets 64 lanes for AMD itself, they span the whole wavefront.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Toolkit: true, Words: []string{"warpSize"}},
	Nodes: hooks{
		pass.On(func(p *state, member *ast.Member) {
			if sema.LastName(member.Name) != "warpSize" || !p.mayBeProperties(member) {
				return
			}
			if p.NativeWarp {
				meaning.NeedsOneWidth(p.Pass, member)
			} else if call, ok := p.Parent(0).(*ast.Call); (!ok || sema.LastName(call.Fun) != "host_warp_size") && p.isReadOnly(member) {
				p.Wrap(member, "kernport::host_warp_size(", ")")
				meaning.DependsOnLanes(p.Pass, member)
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			switch {
			case name != "cudaDeviceGetAttribute" && name != "cuDeviceGetAttribute" || len(call.Args) != 3 || !p.mayAskForWidth(call.Args[1]):
			case p.NativeWarp:
				meaning.NeedsOneWidth(p.Pass, call)
			default:
				p.Rename(id, "kernport::device_attribute")
				meaning.DependsOnLanes(p.Pass, call)
			}
		}),
	},
}

func (p *state) isWarpFunction(name string) bool {
	return p.To == ast.HIP && slices.ContainsFunc(support.Shims(name), func(shim support.Shim) bool { return shim.Header == meaning.WarpHeader })
}

var widthAttributes = []string{"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"}

// mayAskForWidth is true of the warp size's attribute, and of a variable that may hold it.
func (p *state) mayAskForWidth(attribute ast.Expr) bool {
	if name := p.FollowAliases(sema.LastName(attribute)); name != "" && p.WordOf(name) != nil {
		return slices.Contains(widthAttributes, name)
	}
	return !p.IsUnit() || slices.ContainsFunc(widthAttributes, p.Mentions)
}

// isReadOnly reports whether the expression being visited is neither assigned to nor has its address taken.
func (p *state) isReadOnly(x ast.Node) bool {
	switch user := p.User().(type) {
	case *ast.Unary:
		return user.Op != "&" && user.Op != "++" && user.Op != "--"
	case *ast.Binary:
		return dialect.Precedence(user.Op) != dialect.AssignmentPrecedence || !user.X.Range().Contains(x.Range().Start)
	}
	return true
}

func (p *state) warpSpelling(shim support.Shim, at ast.Span) string {
	meaning.DependsOnLanes(p.Pass, at)
	if !p.NativeWarp {
		return shim.Spelling
	}
	if !strings.Contains(shim.Name, "sync") && shim.Name != "__activemask" {
		return shim.Name
	}
	p.Need("warp_native.h", at)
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
	Targets: pass.ToCUDA,
	Cues:    &pass.Cues{Words: []string{"warpSize"}, Prefixes: append(slices.Collect(maps.Keys(masklessFunctions)), "__AMDGCN_WAVEFRONT_SIZE")},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			form, isMaskless := masklessFunctions[name]
			if !isMaskless || len(call.Args) == 0 || !p.MayEdit(id.Start) || p.Macros.Lookup(name) != nil {
				return
			}
			if own := p.Info.Lookup(name, id.Start); own != nil && !p.Info.TypeOf(call.Args[0]).IsArithmetic() {
				return
			}
			if form.before != "" {
				p.Wrap(call, form.before, form.after)
			}
			p.Rename(id, strings.TrimSuffix(name, "64")+"_sync")
			p.Wrap(call.Args[0], "__activemask(), ", "")
			const widthPosition = 2
			if len(call.Args) <= widthPosition || !p.fitsWarp(call.Args[widthPosition]) {
				p.assumesWavefront(call)
			}
		}),
	},
	Finish: func(p *state) {
		mentions64 := sync.OnceValue(p.mentions64)
		p.EachWord(func(_ token.Word, text string) bool {
			_, isMaskless := masklessFunctions[strings.TrimSuffix(text, "_sync")]
			return isMaskless || text == "warpSize" || strings.HasPrefix(text, "__AMDGCN_WAVEFRONT_SIZE")
		}, func(i int) {
			t, name := p.Tokens.At(i), p.Spelling(i)
			_, isMaskless := masklessFunctions[name]
			switch {
			case p.Claimed[t.Start] || p.IsMember(i) || !p.IsBuiltin(name, t) || p.DefinesAt(i):
			case strings.HasPrefix(name, "__AMDGCN"):
				p.Rename(t, "32")
			case isMaskless && !p.isAlias(i):
				p.usedIndirectly(name, t.Span)
			case name != "warpSize" || mentions64():
				p.assumesWavefront(t)
			}
		})
	},
}

func (p *state) mentions64() bool {
	return slices.ContainsFunc(p.Tokens.Tokens, func(t token.Token) bool {
		return t.Kind == token.Number && (p.Text(t) == "64" || p.Text(t) == "63")
	})
}

func (p *state) assumesWavefront(at ast.Node) {
	p.Warn(report.WarpWidth, at, "a warp has 32 lanes in CUDA, and this code may have been written for 64")
	p.Advise(at, "replace literal 64s, and steps or widths over 32, with warpSize")
}

func (p *state) fitsWarp(width ast.Expr) bool {
	const lanes = 32
	n, isLiteral := token.Integer(p.Text(width))
	return isLiteral && n <= lanes
}

// isAlias reports whether name i is the whole body of a macro, whose calls are rewritten where they are.
func (p *state) isAlias(i int) bool {
	d, _ := p.Tokens.DirectiveAt(p.Tokens.At(i).Start)
	return d.Name == "define" && i == d.First+3 && i+1 == d.Limit
}
