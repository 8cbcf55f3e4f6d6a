package wavefront

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

const warpLanes, waveLanes = 32, 64

// Rule must come before those that give warp functions their CUDA names.
var Rule = pass.Rule[*pass.Pass]{
	Name: "wavefronts",
	Doc: "Runs two warps as one wavefront in a file that counts on 64 lanes, through kernport/wave64.h. " +
		"A shuffle or vote there that only part of a block may reach is an error.",
	Targets: pass.ToCUDA,
	Cues: &pass.Cues{Words: warpClasses, Prefixes: []string{"__shfl", "__ballot", "__any", "__all"}, Match: func(p *pass.Pass) func(string) bool {
		// The shuffles may be in an include.
		if !p.AnyFileMentions("warpSize") {
			return nil
		}
		return func(name string) bool { return name == "threadIdx" }
	}},
	Start: func(p *pass.Pass) {
		if sign := findSign(p); sign != nil {
			pairWarps(p, sign)
		}
	},
}

var (
	shuffles    = strings.Fields("__shfl __shfl_up __shfl_down __shfl_xor")
	votes       = strings.Fields("__ballot __ballot64 __any __all")
	warpClasses = strings.Fields("WarpReduce WarpScan WarpLoad WarpStore WarpExchange WarpMergeSort")
)

// An exchange is a call of a shuffle or a vote.
type exchange struct {
	name *ast.Ident
	// function has no _sync. Only a shuffle has an operand, which is its lane or distance, and may have a width.
	function       string
	operand, width ast.Expr
}

// exchangeOf recognises the calls that may cross from one warp to another.
func exchangeOf(p *pass.Pass, call *ast.Call) (e exchange, ok bool) {
	name, id := p.Callee(call)
	function, hasMask := strings.CutSuffix(name, "_sync")
	isShuffle, args := slices.Contains(shuffles, function), call.Args
	if !isShuffle && !slices.Contains(votes, function) || args == nil || p.Macros.Lookup(name) != nil {
		return e, false
	}
	if e = (exchange{name: id, function: function}); hasMask {
		args = args[1:]
	}
	if isShuffle && len(args) > 1 {
		e.operand = args[1]
	}
	if isShuffle && len(args) > 2 {
		e.width = args[2]
	}
	width, isConstant := p.Info.IntegerValue(e.width)
	return e, !isConstant || width > warpLanes
}

func isWidthName(name string) bool {
	return name == "warpSize" || strings.HasPrefix(name, "__AMDGCN_WAVEFRONT_SIZE")
}

func pairWarps(p *pass.Pass, sign ast.Node) {
	where, flow := p.Where(sign.Range()), &flow{Pass: p}
	isRefused := false
	refuse := func(at ast.Node, why string) {
		isRefused = isRefused || p.Reports(at)
		p.Fail(report.WarpWidth, at, "the code %s counts on 64 lanes, and %s", where, why)
		p.Advise(at, "write it in terms of warpSize, which is 32 in CUDA")
	}
	rename := func(at ast.Node, name string) {
		p.Rename(at, "kernport::wave64::"+name)
		p.Need("wave64.h", at)
	}
	paired := map[ast.Pos]bool{}
	pass.EachNode(p, func(call *ast.Call) {
		name, id := p.Callee(call)
		_, isExchange := exchangeOf(p, call)
		switch {
		case id == nil:
		case !isExchange && name != "__syncwarp":
			if paired[id.Start] = true; callsForeignExchange(p, call) && p.Info.FunctionAt(call.Start) == p.Info.FunctionAt(sign.Range().Start) {
				refuse(call, "this function's own file uses 32-lane warps")
			}
		case !flow.isReachedByBlock(call.Start):
			refuse(call, "two warps can act as one for `"+name+"` only where the whole block calls it")
		default:
			paired[id.Start] = true
			rename(id, strings.TrimSuffix(name[len("__"):], "64"))
		}
	})
	p.EachWord(func(_ token.Word, text string) bool { return text[0] == '_' || text[0] == 'W' || text == "warpSize" }, func(i int) {
		switch t, name := p.Tokens.At(i), p.Spelling(i); {
		case name == "warpSize" && p.IsMember(i):
			refuse(t, "the device reports 32")
		case paired[t.Start] && name != "__lane_id" && !isUnpaired(name), p.IsMember(i), p.DefinesAt(i), !p.IsBuiltin(name, t):
		case name == "warpSize":
			rename(t, "size")
		case isWidthName(name):
			p.Rename(t, "64")
		case name == "__lane_id":
			rename(t, "lane_id")
		case isUnpaired(name), name == "__shfl_":
			refuse(t, "`"+name+"` cannot span two warps")
		}
	})
	if isRefused {
		return
	}
	p.Warn(report.WarpWidth, sign, "this code counts on 64 lanes, so two warps act as one wavefront, through shared memory and barriers")
	p.Advise(sign, "they do not run in lockstep between shuffles; code in terms of warpSize needs none of this, and is faster")
}

// isUnpaired is true of the warp functions that wave64.h lacks.
func isUnpaired(name string) bool {
	return name == "__activemask" || strings.HasPrefix(name, "__match_") || strings.HasPrefix(name, "__reduce_") || slices.Contains(warpClasses, name)
}

// callsForeignExchange reports whether a call is of a function in an include that shuffles or votes by the warp's own width.
func callsForeignExchange(p *pass.Pass, call *ast.Call) bool {
	return slices.ContainsFunc(p.Info.Resolve(call.Fun), func(s *sema.Symbol) bool {
		if s.Info == p.Info || !s.IsDefinition() {
			return false
		}
		file := p.TokensOf(s)
		has := func(test func(string) bool) bool {
			return slices.ContainsFunc(file.Within(s.Node.Range()), func(t token.Token) bool { return test(file.Words[t.Word]) })
		}
		return has(isWidthName) && has(func(name string) bool {
			return strings.HasPrefix(name, "__shfl") || strings.HasPrefix(name, "__ballot")
		})
	})
}
