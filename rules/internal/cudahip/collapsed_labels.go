package cudahip

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var collapsedLabels = rule{
	Name:    "collapsed-labels",
	Doc:     "Keeps a switch valid when two of its labels have one HIP name: it merges those that share a branch, and gives another a value of its own.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Toolkit: true},
	When:    pass.Mentioning[*state]("switch"),
	Nodes: hooks{
		pass.On(func(p *state, s *ast.Switch) {
			if body, ok := s.Body.(*ast.Block); ok {
				p.separateLabels(body.List)
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool { return p.spare[text] != "" }, func(i int) {
			// A comparison is about what HIP returns. Anything else may reach the switch.
			if p.isToolkitName(i) && p.Kind(i-1) != token.Operator && p.Kind(i+1) != token.Operator {
				p.Rename(p.Tokens.At(i), p.spare[p.Spelling(i)])
			}
		})
	},
}

var absentLabels = rule{
	Name:    "absent-labels",
	Doc:     "Replaces a case label that has no counterpart with a value that the target never returns, as in a function that names each status of a library.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Toolkit: true},
	When:    func(p *state) bool { return p.AnyFileMentions("case") },
	Nodes: hooks{
		pass.On(func(p *state, c *ast.Case) {
			if value := sema.Bare(c.Value); pass.IsName(value) && p.isAbsent(p.Tokens.Index(sema.LastIdent(value).Start)) {
				for _, t := range p.Tokens.Within(value.Range()) {
					p.Claimed[t.Start] = true
				}
				p.Replace(value, p.spareLabel(c, sema.LastName(value)))
			}
		}),
	},
	// A macro may make a label of its argument.
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool { return slices.ContainsFunc(p.Macros.Lookup(text), hasLabel) }, func(i int) {
			defs := p.Macros.Lookup(p.Spelling(i))
			for position, arg := range p.macroArguments(i) {
				first := p.Tokens.Index(arg.Start)
				if p.Tokens.At(first).End == arg.End && p.isAbsent(first) &&
					!slices.ContainsFunc(defs, func(def *macro.Definition) bool { return !isOnlyLabel(def, position) }) {
					p.Rename(arg, p.spareLabel(arg, p.Spelling(first)))
				}
			}
		})
	},
}

// isAbsent reports whether token i is a name of the source's toolkit that has no counterpart.
// A value that the program makes of it is an error where it is made.
func (p *state) isAbsent(i int) bool {
	w := p.Words[p.Tokens.At(i).Word]
	return w != nil && w.Vendor == p.Source() && w.Shims == nil && w.Rows != nil && p.Counterpart(w.Rows[0]) == "" &&
		!p.Native.Has(p.Tokens.At(i).Start) && p.isToolkitName(i)
}

func hasLabel(def *macro.Definition) bool {
	return def.Function && slices.ContainsFunc(def.Body, func(t token.Token) bool { return def.File.Spelling(t) == "case" })
}

// isOnlyLabel reports whether a macro makes nothing but labels and strings of a parameter.
func isOnlyLabel(def *macro.Definition, position int) bool {
	if position >= len(def.Params) || def.Pastes {
		return false
	}
	before := token.Token{}
	for _, t := range def.Body {
		if def.File.Spelling(t) == def.Params[position] && before.Kind != token.Hash && def.File.Spelling(before) != "case" {
			return false
		}
		if t.Kind != token.LParen {
			before = t
		}
	}
	return true
}

func (p *state) spareLabel(label ast.Node, name string) string {
	return fmt.Sprintf("%#x /* %s */", firstSpareLabel+p.Tokens.Index(label.Range().Start), name)
}

// HIP's statuses end near 1,100, and its enumeration holds values up to 2,047.
const (
	firstSpareStatus = 1800
	firstSpareLabel  = 1 << 30
)

func (p *state) separateLabels(list []ast.Stmt) {
	type label struct {
		name   string
		branch int
		span   ast.Span
	}
	seen, branch := map[string]label{}, 0
	for i, statement := range list {
		c, isLabel := statement.(*ast.Case)
		if !isLabel {
			branch++
			continue
		}
		name := sema.LastName(c.Value)
		row, known := names.FromCUDA(name)
		if !known || row.HIP == "" || !p.IsBuiltin(name, c) {
			continue
		}
		first, clashes := seen[row.HIP]
		switch {
		case !clashes:
			seen[row.HIP] = label{name, branch, c.Span}
		case first.name == name:
		case first.branch == branch:
			p.RemoveLine(first.span)
			seen[row.HIP] = label{name, branch, c.Span}
		default:
			if p.giveSpareValue(c, row); !returnsText(list[i+1:]) {
				p.Warn(report.CollapsedName, c.Value, "`%s` and `%s` are both `%s`, so a value from HIP always takes the first one's branch", first.name, name, row.HIP)
			}
		}
	}
}

// returnsText recognises a branch that only names its value for people, where either name will do.
func returnsText(branch []ast.Stmt) bool {
	if len(branch) == 0 {
		return false
	}
	jump, _ := branch[0].(*ast.Jump)
	if jump == nil {
		return false
	}
	text, _ := jump.X.(*ast.Literal)
	return text != nil && strings.HasPrefix(text.Text, `"`)
}

func (p *state) giveSpareValue(c *ast.Case, row names.Name) {
	if p.spare == nil {
		p.spare = map[string]string{}
	}
	if !isStatus(row) {
		p.Rename(c.Value, p.spareLabel(c, row.CUDA))
		return
	}
	if p.spare[row.CUDA] == "" {
		p.spare[row.CUDA] = fmt.Sprintf("static_cast<hipError_t>(%d /* %s */)", firstSpareStatus+len(p.spare), row.CUDA)
	}
}
