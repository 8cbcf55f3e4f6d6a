package cudahip

import (
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A cue holds the rules that may act near a word: wherever it stands, or only where it is called.
type cue struct {
	anywhere, ifCalled ruleSet
	judged             bool
}

// A cueTable indexes what the rules towards one target say of their cues.
type cueTable struct {
	rules        []pass.Any
	words, calls sieve.Map[ruleSet]
	// prefixes is by first byte.
	prefixes [256][]prefixCue
	// toolkit holds the rules with that cue, and unconditional those that no word switches on.
	toolkit, unconditional ruleSet
}

type prefixCue struct {
	prefix string
	rule   ruleSet
}

var cueTables = map[ast.Dialect]func() *cueTable{
	ast.HIP:  sync.OnceValue(func() *cueTable { return newCueTable(pass.Serving(Rules, ast.CUDA, ast.HIP)) }),
	ast.CUDA: sync.OnceValue(func() *cueTable { return newCueTable(pass.Serving(Rules, ast.HIP, ast.CUDA)) }),
}

func newCueTable(rules []pass.Any) *cueTable {
	t := &cueTable{rules: rules}
	for i, rule := range rules {
		cues, bit := rule.About().Cues, onlyRule(i)
		if !bit.meets(everyRule) {
			panic("a ruleSet has too few bits for the rules")
		}
		if cues == nil || cues.EveryFile || cues.Forms != 0 || cues.Declared != nil {
			t.unconditional = t.unconditional.with(bit)
		}
		if cues == nil {
			continue
		}
		for _, word := range cues.Words {
			t.words.Set(word, t.words.Get(word).with(bit))
		}
		for _, word := range cues.Calls {
			t.calls.Set(word, t.calls.Get(word).with(bit))
		}
		for _, prefix := range cues.Prefixes {
			t.prefixes[prefix[0]] = append(t.prefixes[prefix[0]], prefixCue{prefix, bit})
		}
		if cues.Toolkit {
			t.toolkit = t.toolkit.with(bit)
		}
	}
	return t
}

func (t *cueTable) rulesOf(set ruleSet) (rules []pass.Any) {
	for i, rule := range t.rules {
		if set.meets(onlyRule(i)) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// fileCues holds the cues among the words of one file.
type fileCues struct {
	*state
	table    *cueTable
	matchers []matcher
	byWord   []cue
	// macros holds the verdicts on macros, which may be a header's and have no word here.
	macros map[string]cue
	// cued holds the rules that have a cue in the file, or need none.
	cued ruleSet
}

type matcher struct {
	accepts func(name string) bool
	rule    ruleSet
}

func findCues(p *state) *fileCues {
	c := &fileCues{state: p, table: cueTables[p.To](), byWord: make([]cue, len(p.Tokens.Words)), macros: map[string]cue{}}
	for i, rule := range c.table.rules {
		if cues := rule.About().Cues; cues != nil && cues.Match != nil && rule.Applies(p) {
			if accepts := cues.Match(p.Pass); accepts != nil {
				c.matchers = append(c.matchers, matcher{accepts, onlyRule(i)})
			}
		}
	}
	c.cued = c.table.unconditional
	for w, name := range p.Tokens.Words {
		if c.Macros.Lookup(name) != nil {
			c.byWord[w] = c.ofMacro(name, 0)
		} else if name != "" {
			c.byWord[w] = c.ofName(name, c.Words[w])
		}
		c.cued = c.cued.with(c.byWord[w].anywhere.with(c.byWord[w].ifCalled))
	}
	return c
}

func (c *fileCues) ofName(name string, w *pass.Word) cue {
	found := cue{anywhere: c.table.words.Get(name), ifCalled: c.table.calls.Get(name), judged: true}
	if w != nil && (w.Vendor != 0 || c.matters(w) || name[0] == '_') {
		found.anywhere = found.anywhere.with(c.table.toolkit)
	}
	for _, candidate := range c.table.prefixes[name[0]] {
		if strings.HasPrefix(name, candidate.prefix) {
			found.anywhere = found.anywhere.with(candidate.rule)
		}
	}
	for _, m := range c.matchers {
		if m.accepts(name) {
			found.anywhere = found.anywhere.with(m.rule)
		}
	}
	return found
}

// ofMacro returns the cues in all that a macro may expand to. Its body is parsed where it is
// defined, so a function that it calls counts only if the macro is another name for it.
func (c *fileCues) ofMacro(name string, depth int) cue {
	const longestChain = 64
	if known := c.macros[name]; known.judged {
		return known
	}
	// A macro in a cycle is a cue for every rule, and so is one too deep to follow.
	if c.macros[name] = (cue{anywhere: everyRule, judged: true}); depth == longestChain {
		return c.macros[name]
	}
	defs, found := c.Macros.Lookup(name), c.ofName(name, c.WordOf(name))
	if defs != nil {
		found.ifCalled = ruleSet{}
	}
	for _, def := range defs {
		for _, t := range def.Body {
			if word := def.File.Words[t.Word]; t.Kind == token.Ident && word != name {
				inner := c.ofMacro(word, depth+1)
				if found.anywhere = found.anywhere.with(inner.anywhere); len(def.Body) == 1 {
					found.ifCalled = found.ifCalled.with(inner.ifCalled)
				}
			}
		}
	}
	c.macros[name] = found
	return found
}
