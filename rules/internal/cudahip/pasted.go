package cudahip

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var pastedNames = rule{
	Name: "pasted-names",
	Doc: "Finds names that macros build with ##. The edit goes in the macro's body or in the argument; where neither " +
		"gives the right name, that one use is expanded.",
	Targets: pass.BothWays,
	Always:  true,
	Cues: &pass.Cues{Match: func(p *pass.Pass) func(string) bool {
		return func(name string) bool {
			return mayStartToolkitName(name) && mayPasteToolkitName(name, p.Macros.Lookup(name))
		}
	}},
	When: func(p *state) bool {
		return slices.ContainsFunc(p.Macros, func(table *macro.Table) bool { return table.Pastes })
	},
	Start: func(p *state) {
		m := &pasting{state: p, prefixes: map[*token.File]map[ast.Pos]string{}}
		for pos, prefix := range m.prefixEdits(p.Tokens, p.Macros[0]) {
			p.Rename(p.Tokens.At(p.Tokens.Index(pos)), prefix)
		}
		eachPastingUse(p.Tokens, p.Macros, m.translateUse)
	},
}

// A reach is what the expansion of a macro may come to.
type reach uint8

const (
	reachesPaste reach = 1 << iota
	reachesToolkit
)

// eachPastingUse calls visit for each outermost use of a macro, outside directives, that may paste a toolkit's name.
func eachPastingUse(file *token.File, scope macro.Scope, visit func(use []token.Token)) {
	known := map[string]reach{}
	var reachOf func(name string) reach
	reachOf = func(name string) (result reach) {
		defs := scope.Lookup(name)
		if mayPasteToolkitName(name, defs) {
			result = reachesToolkit
		}
		if earlier, seen := known[name]; seen || defs == nil {
			return result | earlier
		}
		known[name] = result
		for _, def := range defs {
			for _, t := range def.Body {
				switch t.Kind {
				case token.Paste:
					result |= reachesPaste
				case token.Ident:
					result |= reachOf(def.File.Spelling(t))
				}
			}
		}
		known[name] = result
		return result
	}
	reaches := make([]reach, len(file.Words))
	for word, text := range file.Words {
		reaches[word] = reachOf(text)
	}
	for i := 0; i < len(file.Tokens); i++ {
		if t := file.Tokens[i]; reaches[t.Word]&reachesPaste != 0 && !t.InDirective {
			use := file.Tokens[i:macro.UseEnd(file, i, scope.At(file.Spelling(t), t.Start))]
			if slices.ContainsFunc(use, func(t token.Token) bool { return reaches[t.Word]&reachesToolkit != 0 }) {
				visit(use)
			}
			i += len(use) - 1
		}
	}
}

type pasting struct {
	*state
	prefixes map[*token.File]map[ast.Pos]string
}

// prefixEdits decides which prefixes such as cuda## in a file's macros are renamed.
// It looks at that file alone, so that the files which include it come to the same answer.
func (m *pasting) prefixEdits(file *token.File, table *macro.Table) map[ast.Pos]string {
	edits, done := m.prefixes[file]
	if done {
		return edits
	}
	edits = map[ast.Pos]string{}
	m.prefixes[file] = edits
	for _, def := range table.All {
		for i, t := range def.Body {
			opens := i+1 < len(def.Body) && def.Body[i+1].Kind == token.Paste && (i == 0 || def.Body[i-1].Kind != token.Paste)
			if opens && t.Kind == token.Ident && def.Param(t) < 0 {
				if prefix := translatePrefix(file.Spelling(t), m.To); prefix != "" {
					edits[t.Start] = prefix
				}
			}
		}
	}
	if len(edits) == 0 {
		return edits
	}
	buildsToolkitName := map[ast.Pos]bool{}
	scope := table.Including(nil)
	eachPastingUse(file, scope, func(use []token.Token) {
		expansion, _ := scope.Expand(file, use)
		for _, t := range expansion {
			if len(t.Origins) > 0 && edits[t.Origins[0].Span.Start] != "" {
				start := t.Origins[0].Span.Start
				buildsToolkitName[start] = buildsToolkitName[start] || pass.LookUp(t.Text, m.To) != nil
			}
		}
	})
	for start, builds := range buildsToolkitName {
		if !builds {
			delete(edits, start)
		}
	}
	return edits
}

var toolkitStarts = strings.Fields("cud CUD CU_ cub CUB cuf CUF cura CURA cus CUS nv NV hip HIP __ make_ atomic")

var opensToolkitName = [256]bool{'c': true, 'C': true, 'n': true, 'N': true, 'h': true, 'H': true, '_': true, 'm': true, 'a': true}

func mayStartToolkitName(word string) bool {
	if len(word) < 2 || !opensToolkitName[word[0]] {
		return false
	}
	if rest, ok := strings.CutPrefix(word, "cu"); ok && (rest == "" || rest[0] <= 'Z') || word == "CU" {
		return true
	}
	return slices.ContainsFunc(toolkitStarts, func(start string) bool { return strings.HasPrefix(word, start) })
}

// mayPasteToolkitName leaves out the likes of __LINE__, and the user's own __macro(x).
func mayPasteToolkitName(word string, defs []*macro.Definition) bool {
	return mayStartToolkitName(word) && !strings.HasSuffix(word[2:], "__") && (defs == nil || !defs[0].Function || word[0] != '_')
}

var translatedPrefixes sync.Map

// translatePrefix returns what most of the toolkit's names that start with a prefix start with in the target.
func translatePrefix(prefix string, to ast.Dialect) string {
	if !mayStartToolkitName(prefix) {
		return ""
	}
	key := to.String() + prefix
	if known, ok := translatedPrefixes.Load(key); ok {
		return known.(string)
	}
	// Macros mostly build the runtime's names, which the libraries' outnumber.
	const runtimeWeight = 100
	votes, best := map[string]int{}, ""
	for row := range names.All() {
		from, into := row.CUDA, row.HIP
		if to == ast.CUDA {
			if from, into = into, from; !strings.HasPrefix(from, prefix) || names.FromHIP(from) == nil || names.FromHIP(from)[0].CUDA != into {
				continue
			}
		}
		if rest, ok := strings.CutPrefix(from, prefix); ok && into != "" && strings.HasSuffix(into, rest) {
			candidate := strings.TrimSuffix(into, rest)
			if votes[candidate]++; row.Library == "runtime" {
				votes[candidate] += runtimeWeight
			}
			if votes[candidate] > votes[best] {
				best = candidate
			}
		}
	}
	if best == prefix {
		best = ""
	}
	translatedPrefixes.Store(key, best)
	return best
}

func (m *pasting) translateUse(use []token.Token) {
	span := spans.Between(use[0].Start, use[len(use)-1].End)
	expansion, err := m.Macros.Expand(m.Tokens, use)
	if err != nil {
		return // the engine reports it
	}
	wanted := make([]string, len(expansion))
	arguments := map[ast.Span]string{}
	for i, t := range expansion {
		wanted[i] = m.wanted(expansion, i, use[0].Span)
		if len(t.Origins) == 1 && t.Origins[0].Macro == nil && wanted[i] != t.Text {
			arguments[t.Origins[0].Span] = wanted[i]
		}
	}
	for i, t := range expansion {
		if len(t.Origins) > 1 && m.predict(t.Origins, arguments) != wanted[i] {
			m.fitArgument(t.Origins, wanted[i], arguments)
		}
	}
	fits := true
	for i, t := range expansion {
		if m.isPasted(t) || len(t.Origins) == 1 && t.Origins[0].Macro == nil {
			fits = fits && m.predict(t.Origins, arguments) == wanted[i]
		}
	}
	if !fits {
		for i := range expansion {
			expansion[i].Text = wanted[i]
		}
		m.Replace(span, macro.Join(expansion))
		m.Warn(report.MacroExpanded, use[0], "this use of `%s` is expanded, because a name that it builds has another shape in %s", m.Text(use[0]), m.To)
		return
	}
	for _, t := range expansion {
		for _, origin := range t.Origins {
			if origin.Macro == nil && len(t.Origins) > 1 {
				m.Rename(origin.Span, m.predict([]macro.Origin{origin}, arguments))
			}
		}
	}
}

func (m *pasting) isPasted(t macro.Token) bool {
	if len(t.Origins) != 1 {
		return len(t.Origins) > 1
	}
	origin := t.Origins[0]
	i := origin.File.Index(origin.Span.Start)
	return origin.File.At(i+1).Kind == token.Paste || origin.File.At(i-1).Kind == token.Paste
}

// wanted returns what token i of an expansion must become.
func (m *pasting) wanted(expansion []macro.Token, i int, use ast.Span) string {
	t := expansion[i]
	if t.Kind == token.Ident && m.isPasted(t) && m.IsBuiltin(t.Text, use) {
		m.usedIndirectly(t.Text, use)
		if _, isMaskless := masklessFunctions[t.Text]; isMaskless && m.To == ast.CUDA {
			return t.Text
		}
	}
	selected := i > 0 && (expansion[i-1].Kind == token.Dot || expansion[i-1].Kind == token.Arrow)
	if t.Kind != token.Ident || selected || m.WordOf(t.Text) == nil || !m.IsBuiltin(t.Text, use) {
		return t.Text
	}
	if m.isPasted(t) {
		return m.translateName(t.Text, use)
	}
	// A name that is written whole is reported where it is written.
	said := len(m.Log.Entries)
	defer func() { m.Log.Entries = m.Log.Entries[:said] }()
	return m.translateName(t.Text, use)
}

// predict returns the name that origins build once their files are translated.
func (m *pasting) predict(origins []macro.Origin, arguments map[ast.Span]string) string {
	var name strings.Builder
	for _, origin := range origins {
		text, changed := arguments[origin.Span]
		if origin.Macro != nil {
			text, changed = m.inBody(origin)
		}
		if !changed {
			text = origin.Text()
		}
		name.WriteString(text)
	}
	return name.String()
}

func (m *pasting) inBody(origin macro.Origin) (string, bool) {
	if !m.isPasted(macro.Token{Origins: []macro.Origin{origin}}) {
		w := m.WordOf(origin.Text())
		if w == nil || w.Rows == nil || m.Counterpart(w.Rows[0]) == "" {
			return "", false
		}
		return m.Counterpart(w.Rows[0]), true
	}
	for _, table := range m.Macros {
		if len(table.All) > 0 && table.All[0].File == origin.File {
			text, changed := m.prefixEdits(origin.File, table)[origin.Span.Start]
			return text, changed
		}
	}
	return "", false
}

// fitArgument looks for one argument whose change makes origins build the wanted name.
func (m *pasting) fitArgument(origins []macro.Origin, wanted string, arguments map[ast.Span]string) {
	for i, origin := range origins {
		rest, starts := strings.CutPrefix(wanted, m.predict(origins[:i], arguments))
		middle, ends := strings.CutSuffix(rest, m.predict(origins[i+1:], arguments))
		if origin.Macro == nil && starts && ends && middle != "" {
			arguments[origin.Span] = middle
			return
		}
	}
}
