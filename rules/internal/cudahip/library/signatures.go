package library

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Signatures acts on the table of that name.
var Signatures = rule{
	Name: "signatures",
	Doc: "Casts, reorders or completes the arguments of a call whose counterpart takes others, as where hipBLAS wants no const " +
		"or has a half type of its own. Where no edit keeps the meaning, the call is an error.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Toolkit: true},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, call *ast.Call) {
			name, id := callee(p, call)
			if name == "" {
				return
			}
			changes := changesOf(p, name)
			if changes != nil && p.IsVariadic(call.Args) {
				reportHidden(p, name, changes, id)
				return
			}
			places := map[int]int{}
			for _, change := range changes {
				if change.Arguments == len(call.Args) {
					apply(p, call, name, change, places)
				}
			}
			if len(places) > 0 {
				reorder(p, call.Args, places)
			}
		}),
	},
}

// callee returns the name of the source toolkit's function that a call is of, or "".
func callee(p *pass.Pass, call *ast.Call) (string, *ast.Ident) {
	name, id := p.Callee(call)
	if w := p.WordOf(name); w == nil || w.Rows == nil || w.Vendor != p.Source() || !p.IsBuiltin(name, id) {
		return "", nil
	}
	return name, id
}

// changesOf leaves out those that no release in question needs.
func changesOf(p *pass.Pass, name string) []names.Change {
	// A support header's own function takes the source's arguments.
	if slices.ContainsFunc(support.Shims(name), func(shim support.Shim) bool {
		return shim.Target == p.To && shim.Until == 0 && strings.HasPrefix(shim.Spelling, "kernport::")
	}) {
		return nil
	}
	return slices.DeleteFunc(names.Changes(name, p.To), func(change names.Change) bool {
		_, isLookUp := lookUps[name]
		return change.Until != 0 && p.Oldest >= change.Until || isLookUp && change.Kind != "cast"
	})
}

func apply(p *pass.Pass, call *ast.Call, name string, change names.Change, places map[int]int) {
	switch change.Kind {
	case "cast":
		if arg := call.Args[change.Argument-1]; !pass.IsNull(arg) && !converts(p, p.Info.TypeOf(arg), change.Detail) {
			p.Cast(arg, change.Detail)
		}
	case "move":
		place, _ := strconv.Atoi(change.Detail)
		places[place-1] = change.Argument - 1
	case "append":
		p.Wrap(call.Args[len(call.Args)-1], "", ", "+change.Detail)
	case "differs":
		refuse(p, name, change, call.Fun)
	}
}

func refuse(p *pass.Pass, name string, change names.Change, at ast.Node) {
	other := p.Counterpart(p.WordOf(name).Rows[0])
	if change.Until != 0 {
		p.NeedRelease(other, change.Until, at)
		return
	}
	p.Fail(report.NoEquivalent, at, "`%s` is not called as `%s` is: it %s", other, name, change.Detail)
	p.Advise(at, "rewrite this call for "+p.To.String()+", under a guard for its compiler")
}

// converts reports whether a value of a type surely needs no cast to a pointer type of the target.
func converts(p *pass.Pass, t sema.Type, to string) bool {
	levels := strings.Split(to, "*")
	base := strings.TrimPrefix(strings.TrimSpace(levels[0]), "const ")
	if len(levels) == 1 || t.Varies {
		return false
	}
	// Const may be added at a level only if those outside it have it.
	allConst := true
	for level := len(levels) - 2; level >= 0; level-- {
		if t.Kind != sema.Pointer && (t.Kind != sema.Array || level < len(levels)-2) {
			return false
		}
		t = t.Elem()
		isConst := strings.Contains(levels[level], "const")
		if t.Const && !isConst || t.Const != isConst && !allConst {
			return false
		}
		allConst = allConst && isConst
	}
	if to == "void *" {
		return t.Kind == sema.Basic || t.Kind == sema.Vector || t.Kind == sema.Named
	}
	if w := p.WordOf(t.Name()); w != nil && w.Rows != nil && t.Kind == sema.Opaque {
		return p.Counterpart(w.Rows[0]) == base && w.Vendor != 0 && len(w.Rows) == 1
	}
	return t.Kind == sema.Basic && t.Is(base)
}

// reorder takes the argument for each place that changes. What stands between the arguments stays where it is.
func reorder(p *pass.Pass, args []ast.Expr, places map[int]int) {
	var pieces []any
	for place, arg := range args {
		if place > 0 {
			pieces = append(pieces, spans.Between(args[place-1].Range().End, arg.Range().Start))
		}
		if other, moves := places[place]; moves {
			arg = args[other]
		}
		pieces = append(pieces, arg)
	}
	p.Replace(spans.Between(args[0].Range().Start, args[len(args)-1].Range().End), pieces...)
}

// CheckUse reports a use of a function's name whose arguments need an edit, but are out of sight: its address is
// taken, it is passed to a macro, or ## builds it.
func CheckUse(p *pass.Pass, name string, at ast.Span) {
	i := p.Tokens.Index(at.Start)
	if p.Text(at) == name && (p.Kind(i+1) == token.LParen || p.DefinesAt(i) || p.DefinesAt(i-1) && p.FollowAliases(p.Spelling(i-1)) == name) {
		return
	}
	if _, isLookUp := lookUps[name]; isLookUp {
		p.Fail(report.NoEquivalent, at, "the names that `%s` is asked for cannot be seen here, so they are not translated", name)
	} else if changes := changesOf(p, name); changes != nil {
		reportHidden(p, name, changes, at)
	}
}

func reportHidden(p *pass.Pass, name string, changes []names.Change, at ast.Node) {
	other := p.Counterpart(p.WordOf(name).Rows[0])
	for _, change := range changes {
		switch change.Kind {
		case "differs":
			refuse(p, name, change, at)
			return
		case "move":
			p.Fail(report.NoEquivalent, at, "`%s` takes the arguments of `%s` in another order, and they cannot be seen here", other, name)
			p.Advise(at, "call it by its name, with its arguments")
			return
		}
	}
	p.Warn(report.Differs, at, "the parameters of `%s` differ from those of `%s`, so a call that is not seen here may need a cast or a last argument", other, name)
	var edits []string
	for _, change := range changes {
		edit := fmt.Sprintf("cast argument %d to `%s`", change.Argument, change.Detail)
		if change.Kind == "append" {
			edit = "add the argument `" + change.Detail + "`"
		}
		if !slices.Contains(edits, edit) {
			edits = append(edits, edit)
		}
	}
	p.Advise(at, "in each such call, "+strings.Join(edits, ", and "))
}
