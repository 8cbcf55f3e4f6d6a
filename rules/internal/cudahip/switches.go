package cudahip

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
)

// vendorWords are the parts of a name such as USE_ROCM, which is the user's but speaks for itself.
var vendorWords = map[ast.Dialect][]string{ast.HIP: {"HIP", "ROCM", "AMD"}, ast.CUDA: {"CUDA", "NVIDIA"}}

// sidesByContent reads a conditional on the user's own macros by what its branches use.
func (p *state) sidesByContent(c *token.Conditional) conditionalSides {
	sides := conditionalSides{branches: make([]ast.Dialect, len(c.Branches))}
	if p.GuardOf(c.Branches[0]) != "" && len(c.Branches) == 1 || p.Tokens.Disabled(c.Branches[0]) {
		return sides
	}
	if p.marks == nil {
		p.marks = meaning.FindEvidence(p.Pass, func(pos ast.Pos) bool { return !p.DefinesAt(p.Tokens.Index(pos)) })
	}
	for i, branch := range c.Branches {
		cuda, hip := p.marks.Within(ast.CUDA, branch.Body), p.marks.Within(ast.HIP, branch.Body)
		if cuda && !hip {
			sides.branches[i] = ast.CUDA
		} else if hip && !cuda {
			sides.branches[i] = ast.HIP
		}
	}
	sides.knowsSource = slices.Contains(sides.branches, p.Source())
	sides.knowsTarget = slices.Contains(sides.branches, p.To) && (sides.knowsSource || p.targetSwitch(c) != token.Token{})
	return sides
}

// targetSwitch returns the macro in a conditional's tests that names the target, if there is one.
func (p *state) targetSwitch(c *token.Conditional) token.Token {
	for _, branch := range c.Branches {
		for _, t := range p.Tokens.Operands(branch.Directive) {
			for part := range strings.SplitSeq(p.Tokens.Words[t.Word], "_") {
				if slices.Contains(vendorWords[p.To], part) {
					return t
				}
			}
		}
	}
	return token.Token{}
}

// switchesToTarget reports whether a build with no flags can be kept out of the source
// vendor's branch of the user's own conditional. It notes the macro to define for that.
func (p *state) switchesToTarget(c *token.Conditional, sides conditionalSides) bool {
	takesSource := func(defined string) bool {
		taken := meaning.Evaluator{Pass: p.Pass, On: p.To, NoFlags: true, Flag: defined}.Taken(c)
		first := slices.Index(taken, true)
		return first >= 0 && sides.branches[first] == p.Source() && !slices.Contains(taken[first+1:], true)
	}
	if len(c.Branches) == 1 || !takesSource("") {
		return true
	}
	t := p.targetSwitch(c)
	name := p.Tokens.Words[t.Word]
	if name == "" || p.Macros.Lookup(name) != nil || takesSource(name) {
		return false
	}
	if !slices.ContainsFunc(p.switches, func(other token.Token) bool { return other.Word == t.Word }) {
		p.switches = append(p.switches, t)
	}
	return true
}

// switchDefinitions turns on the user's own switches for the target. The test names
// both compilers, so that a translation back leaves it alone.
func (p *state) switchDefinitions() (text string) {
	ours, theirs := "__HIPCC__", "__CUDACC__"
	if p.To == ast.CUDA {
		ours, theirs = theirs, ours
	}
	for _, t := range p.switches {
		name := p.Text(t)
		text += fmt.Sprintf("#if defined(%s) && !defined(%s) && !defined(%s)\n#define %[3]s 1\n#endif\n", ours, theirs, name)
		p.Log.Warning(report.OwnSwitch, t.Span, fmt.Sprintf("`%s` chooses the branch that is written for %s, so this file now defines it", name, p.To))
	}
	return text
}
