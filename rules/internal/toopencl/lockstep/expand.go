package lockstep

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
)

var controlWords = []string{"return", "break", "continue", "goto"}

// Expand opens the macros that hide a meeting, a jump or semicolon beside one, shared memory, a pointer's type or a device function.
// Other macros stay, also inside those. isIdle tells the definitions that the unit's flags do not choose,
// and isSupport those of a HIP port's support headers, whose macros write most of their functions.
func Expand(u *unit.Unit, isIdle, isSupport func(ast.Pos) bool) []edit.Edit {
	if len(u.Macros[0].All) == 0 {
		return nil
	}
	p := newProgram(u)
	hiding := p.macrosWith(func(def *macro.Definition, word string) bool {
		defines := (word == "__global__" || word == "__device__" || word == "__constant__") && slices.ContainsFunc(def.Body, func(t token.Token) bool {
			return t.Kind == token.LBrace || t.Kind == token.Semicolon || t.Kind == token.LBracket
		})
		return p.meeting[def.Name] || word == "__shared__" || defines || p.makesPointer(def) || isSupport(def.NameSpan.Start) && strings.HasPrefix(def.Name, "KERNPORT_")
	})
	tails := sync.OnceValue(p.statementTails)
	steering := p.macrosWith(func(def *macro.Definition, word string) bool {
		last := def.Body[len(def.Body)-1]
		isHead := (word == "for" || word == "while" || word == "if") && u.Tokens.Spelling(def.Body[0]) != "do" && last.Kind == token.RParen
		// Statements are moved and wrapped, so each needs its own semicolon.
		endsAnother := def.Body[0].Kind == token.Semicolon || last.Kind == token.Semicolon && tails()[def.Name]
		return slices.Contains(controlWords, word) || isHead || endsAnother
	})
	scope := u.Macros.Only(func(name string) bool { return hiding[name] || steering[name] })
	if len(hiding)+len(steering) == 0 {
		return nil
	}
	inMeetingFunction, expanded := p.meetingFunctions(), map[string]bool{}
	var edits []edit.Edit
	for i := 0; i < len(u.Tokens.Tokens); i++ {
		t := u.Tokens.Tokens[i]
		name := u.Tokens.Words[t.Word]
		if t.Word == 0 || t.InDirective || !hiding[name] && (!steering[name] || !inMeetingFunction(t.Start)) {
			continue
		}
		use := u.Tokens.Tokens[i : p.endOfUse(i)+1]
		expansion, err := scope.Expand(u.Tokens, use)
		if err != nil {
			u.Log.Error(report.Limit, t.Span, err.Error())
			break
		} else if slices.ContainsFunc(use, func(t token.Token) bool { return t.InDirective }) {
			u.Log.Error(report.DivergentBarrier, t.Span, "this macro must be expanded to be translated, and cannot be")
			continue
		}
		expanded[name] = true
		addOrigins(expanded, expansion)
		edits = append(edits, edit.Edit{Span: between(t.Start, use[len(use)-1].End), Pieces: []edit.Piece{edit.Text(macro.Lines(expansion, p.indentAt(t.Start)))}})
		i += len(use) - 1
	}
	p.requireOneMeaning(expanded, isIdle)
	return edits
}

// makesPointer recognises the likes of #define POINTER(T) T *. Each use may need another address space.
func (p *program) makesPointer(def *macro.Definition) bool {
	for _, t := range slices.Backward(def.Body) {
		if word := p.Tokens.Spelling(t); word != "const" && word != "volatile" && !strings.Contains(word, "restrict") {
			return def.Function && (word == "*" || word == "&")
		}
	}
	return false
}

// statementTails returns the names that statements end in which have no semicolon of their own, as in n = NEXT(p).
func (p *program) statementTails() map[string]bool {
	tails := map[string]bool{}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.Directive, *ast.Statements:
			return false
		case *ast.ExprStmt, *ast.Declaration, *ast.Jump:
			if end := node.Range().End; p.Tokens.At(p.Tokens.Index(end)-1).Kind != token.Semicolon {
				ast.Walk(node, func(part ast.Node) bool {
					if call, ok := part.(*ast.Call); ok && call.End == end {
						tails[callee(call)] = true
					} else if id, ok := part.(*ast.Ident); ok && id.End == end {
						tails[id.Name] = true
					}
					return true
				})
			}
		}
		return true
	})
	return tails
}

// macrosWith returns the macros with a wanted word in their bodies, or in those of the macros that they use.
func (p *program) macrosWith(want func(def *macro.Definition, word string) bool) map[string]bool {
	users := map[string][]string{}
	var work []string
	for _, def := range p.Macros[0].All {
		for _, t := range def.Body {
			word := p.Tokens.Words[t.Word]
			if word != "" {
				users[word] = append(users[word], def.Name)
			}
			if want(def, word) {
				work = append(work, def.Name)
				break
			}
		}
	}
	found := map[string]bool{}
	for ; len(work) > 0; work = work[1:] {
		if !found[work[0]] {
			found[work[0]], work = true, append(work, users[work[0]]...)
		}
	}
	return found
}

// meetingFunctions returns a test of whether a place is in a device function that comes to a meeting.
func (p *program) meetingFunctions() func(ast.Pos) bool {
	meets := map[*sema.Function]bool{}
	return func(pos ast.Pos) bool {
		f := p.Info.FunctionAt(pos)
		if _, known := meets[f]; !known {
			meets[f] = f != nil && p.Info.Runs(f)&ast.OnDevice != 0 && slices.ContainsFunc(p.Tokens.Within(f.Span), func(t token.Token) bool {
				return p.meeting[p.wordOf(t)] || p.role(p.wordOf(t)) != 0
			})
		}
		return meets[f]
	}
}

// endOfUse returns the index of the last token of a macro's use, with any arguments.
func (p *program) endOfUse(i int) int {
	depth := 0
	for j := i + 1; j < len(p.Tokens.Tokens) && (depth > 0 || j == i+1); j++ {
		switch p.Tokens.Tokens[j].Kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return j
			}
		}
	}
	return i
}

func addOrigins(names map[string]bool, expansion []macro.Token) {
	for _, t := range expansion {
		for _, origin := range t.Origins {
			if origin.Macro != nil {
				names[origin.Macro.Name] = true
			}
		}
	}
}

// requireOneMeaning reports the other definitions of expanded macros, so that their branches are left out.
func (p *program) requireOneMeaning(names map[string]bool, isIdle func(ast.Pos) bool) {
	for _, def := range p.Macros[0].All {
		if names[def.Name] && isIdle(def.NameSpan.Start) {
			p.Log.Error(report.NoOpenCL, def.NameSpan, "`"+def.Name+"` is expanded where it is used, so it can have one meaning only")
		}
	}
}
