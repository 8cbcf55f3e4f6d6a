package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/expanded"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// conversions16 is what half-conversions has met in a file, by the expression that is converted.
type conversions16 struct {
	// kept gives the function for each conversion that needs an edit, or "" if no one function serves.
	kept map[ast.Expr]string
	// unsettled spells the target of each conversion whose types are not all in view.
	unsettled  map[ast.Expr]any
	hasBfloats bool
	// expansions is set in the copy of a file with its macros expanded, where only what they bring is new.
	expansions *expanded.Copy
}

func (c *conversions16) looksAt(x ast.Expr) bool {
	return c.expansions == nil || len(c.expansions.Within(x.Range())) > 0
}

func (p *state) startConversions16() {
	c := &p.conversions16
	c.kept, c.unsettled, c.hasBfloats = map[ast.Expr]string{}, map[ast.Expr]any{}, p.AnyFile(namesBfloats)
}

// withMacrosExpanded returns a copy of the file in which the user's macros are expanded, or nil if it uses none.
func (p *state) withMacrosExpanded() *expanded.Copy {
	scope := p.Macros.Keeping(p.Tokens, func(def *macro.Definition) bool {
		return len(p.Macros.Lookup(def.Name)) == 1 && p.WordOf(def.Name) == nil
	})
	c, _ := expanded.Of(p.Unit, scope, func(source string) *unit.Unit {
		u := p.Loader.Abridge(p.Path, source, p.Detail())
		u.Parse(p.Tree.Dialect)
		return u
	})
	return c
}

// convertInMacros keeps the conversions that show only in a copy of the file with its macros expanded.
func (p *state) convertInMacros() {
	c := p.withMacrosExpanded()
	if c == nil {
		return
	}
	trial := &state{Pass: pass.New(c.Unit, p.Settings), conversions16: conversions16{expansions: c}}
	pass.Run(trial, []pass.Any{&rule{Name: p.Rule.Name, Start: (*state).startConversions16, Nodes: conversionHooks}})
	if len(trial.conversions16.kept) == 0 {
		return
	}
	// A conversion of (x) is one of x too. An argument can be converted itself if all its expansions are, and in one way.
	functions, conflicts := map[ast.Expr]string{}, map[ast.Expr]bool{}
	var converted []ast.Expr
	inherited := map[ast.Expr]string{}
	c.EachBrought(func(y ast.Expr) {
		function, isKept := trial.conversions16.kept[y]
		if isKept {
			converted = append(converted, y)
		} else {
			function = inherited[y]
		}
		if paren, ok := y.(*ast.Paren); ok {
			inherited[paren.X] = function
		}
		for _, x := range c.Written(y) {
			other, isMet := functions[x]
			functions[x], conflicts[x] = function, conflicts[x] || function == "" || isMet && other != function
		}
	})
	for _, y := range converted {
		written := c.Written(y)
		for paren, ok := y.(*ast.Paren); ok; paren, ok = paren.X.(*ast.Paren) {
			written = append(written, c.Written(paren.X)...)
		}
		p.convertWritten(written, c.Within(y.Range())[0].Outermost, func(x ast.Expr) string {
			if conflicts[x] || p.InDirective(x.Range().Start) {
				return ""
			}
			return functions[x]
		})
	}
}

// convertWritten puts a conversion around one of the expressions that expand to its operand.
func (p *state) convertWritten(written []ast.Expr, use ast.Span, functionOf func(ast.Expr) string) {
	found := &p.conversions16
	if slices.ContainsFunc(written, func(x ast.Expr) bool { _, isKept := found.kept[x]; return isKept }) {
		return
	}
	for _, x := range written {
		if function := functionOf(x); function != "" {
			found.kept[x] = function
			p.Wrap(x, p.translateName(function, x.Range())+"(", ")")
			return
		}
	}
	for _, x := range written {
		if name := found.unsettled[x]; name != nil {
			found.kept[x] = ""
			p.Replace(x, "kernport::operand_for<", name, ">(", x, ")")
			p.Need("conversions16.h", x)
			return
		}
	}
	p.Fail(report.DependentType, use, "`%s` converts to or from a 16-bit float, which HIP does otherwise, and cannot be rewritten for this use", p.Text(use))
	p.Advise(use, "call the conversion's function, such as __half2int_rz, in the macro")
}
