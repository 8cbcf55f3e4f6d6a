package cudahip

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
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
	Finish: func(p *state) {
		if p.NativeWarp || !p.Mentions("warpSize") || !p.splitsBy32() {
			return
		}
		// It is a fact about the file: there is nothing to do at the later uses.
		isSaid := false
		p.EachUse("warpSize", func(i int) {
			if t := p.Tokens.At(i); !isSaid && !p.IsMember(i) && p.IsBuiltin("warpSize", t) {
				isSaid = p.Reports(t)
				p.Warn(report.WarpWidth, t, "this code has both `warpSize` and a literal 32 for it, so warps keep 32 lanes: on a 64-lane GPU each wavefront runs as two")
				p.Advise(t, "to use whole wavefronts, replace the literals and pass --warp-size native")
			}
		})
	},
}

// splitsBy32 looks for % 32, / 32, & 31 or >> 5, which give a lane or a warp.
func (p *state) splitsBy32() bool {
	operands := map[string]int64{"%": 32, "/": 32, "&": 31, ">>": 5}
	for i, t := range p.Tokens.Tokens {
		if t.Kind == token.Number {
			if n, _ := token.Integer(p.Text(t)); n != 0 && n == operands[p.Text(p.Tokens.At(i-1))] {
				return true
			}
		}
	}
	return false
}

const nativeWarpMacro = "KERNPORT_NATIVE_WARP"

var groupWidth = rule{
	Name:    "group-width",
	Doc:     "Lets cooperative groups span whole wavefronts in a program whose other warp functions do.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Words: []string{"cooperative_groups", nativeWarpMacro, "coalesced_threads"}, EveryFile: true},
	Finish: func(p *state) {
		own := macro.Scope{p.Macros[0]}.Lookup(nativeWarpMacro)
		if p.To == ast.CUDA && own != nil {
			p.RemoveLine(own[0].Directive.Span)
		} else if p.To == ast.HIP && p.NativeWarp && own == nil && (p.Mentions("cooperative_groups") || p.includesGroups()) {
			p.TopLines += "#define " + nativeWarpMacro + "\n"
		}
		p.EachUse("coalesced_threads", func(i int) { meaning.NeedsOneWidth(p.Pass, p.Tokens.At(i)) })
	},
}

func (p *state) includesGroups() bool {
	return slices.ContainsFunc(p.Tokens.Directives, func(d token.Directive) bool {
		include, _ := p.Tokens.Include(d)
		return strings.HasPrefix(include.Path, "cooperative_groups")
	})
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
	Cues:    &pass.Cues{Prefixes: append(slices.Collect(maps.Keys(masklessFunctions)), "__AMDGCN_WAVEFRONT_SIZE")},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			form, isMaskless := masklessFunctions[name]
			if !isMaskless || len(call.Args) == 0 || !p.MayEdit(id.Start) || p.Claimed[id.Start] || p.Macros.Lookup(name) != nil {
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
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool {
			_, isMaskless := masklessFunctions[text]
			return isMaskless || strings.HasPrefix(text, "__AMDGCN_WAVEFRONT_SIZE")
		}, func(i int) {
			t, name := p.Tokens.At(i), p.Spelling(i)
			_, isMaskless := masklessFunctions[name]
			switch {
			case p.Claimed[t.Start] || p.IsMember(i) || !p.IsBuiltin(name, t) || p.DefinesAt(i):
			case strings.HasPrefix(name, "__AMDGCN"):
				p.Rename(t, "32")
			case isMaskless && !p.isAlias(i):
				p.usedIndirectly(name, t.Span)
			}
		})
	},
}

// isAlias reports whether name i is the whole body of a macro, whose calls are rewritten where they are.
func (p *state) isAlias(i int) bool {
	d, _ := p.Tokens.DirectiveAt(p.Tokens.At(i).Start)
	return d.Name == "define" && i == d.First+3 && i+1 == d.Limit
}
