package cudahip

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Between CUDA and HIP most host functions need nothing, and parsing them is most of the work. So a function
// with no cue in it gets an empty body, and a file with none is not parsed, nor are its includes for its sake.

// A skimmer chooses what to leave unparsed.
type skimmer struct {
	*fileCues
	demand
	skipped []ast.Span
}

// A demand is what the rules that apply to a file need of its tree.
type demand struct {
	active ruleSet
	forms  pass.Form
	// everything is set if one of them names no cues.
	everything bool
}

func (c *fileCues) currentDemand() (d demand) {
	for i, rule := range c.table.rules {
		if !c.cued.meets(onlyRule(i)) || !rule.Applies(c.state) {
			continue
		}
		d.active = d.active.with(onlyRule(i))
		if cues := rule.About().Cues; cues == nil {
			d.everything = true
		} else {
			d.forms |= cues.Forms
		}
	}
	return d
}

// skim parses what the rules need, and returns those that may act on the file.
func (p *state) skim() []pass.Any {
	s := &skimmer{fileCues: findCues(p)}
	if s.demand = s.currentDemand(); s.isPlain() {
		p.LeaveUnparsed()
		return s.table.rulesOf(s.active)
	}
	options := parser.Options{Dialect: ast.CUDA}
	if !s.everything {
		options.SkipBody, options.SkipTables = s.skips, s.forms&pass.LiteralTables == 0
	}
	said := len(p.Log.Entries)
	if p.Skim(options); !s.everything && s.skippedTooMuch() {
		p.Log.Entries, p.halves = p.Log.Entries[:said], nil
		p.Parse(ast.CUDA)
	}
	p.Info.IsIncluded = p.Survey.IsIncluded
	return s.table.rulesOf(s.cued)
}

// isPlain reports whether no rule needs a tree or a name's declaration. Device code is always parsed.
func (s *skimmer) isPlain() bool {
	return !s.everything && s.forms&pass.Declarations == 0 && !s.IsGPUSource() && s.Tokens.Unclosed == ast.Span{} &&
		!slices.ContainsFunc(s.Files(), declaresForDevice) && !s.hasCue(0, ast.Pos(len(s.Tokens.Source))) && bracketsMatch(s.Tokens.Tokens)
}

// declaresForDevice looks for what may put a function or a variable on the device.
func declaresForDevice(file *token.File) bool {
	has := func(name string) bool { return file.Find(name) != 0 }
	return slices.ContainsFunc([]string{"__device__", "__global__", "__constant__", "__managed__", "__shared__"}, has) ||
		(has("__attribute__") || has("__declspec")) && slices.ContainsFunc([]string{"device", "global", "constant", "managed", "shared"}, has)
}

var closerOf = [256]token.Kind{token.LParen: token.RParen, token.LBracket: token.RBracket, token.LBrace: token.RBrace}

// bracketsMatch is false where the parser has something to report.
func bracketsMatch(tokens []token.Token) bool {
	var open []token.Kind
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.InDirective:
		case closerOf[t.Kind] != token.None:
			if open = append(open, closerOf[t.Kind]); len(open) > parser.MaxNesting {
				return false
			}
		case t.Kind == token.RParen || t.Kind == token.RBracket || t.Kind == token.RBrace:
			if len(open) == 0 || open[len(open)-1] != t.Kind {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// skippedTooMuch looks for what only the declarations show: a function that an earlier one puts on
// the device, cues among the declared names, and rules whose When depends on them.
func (s *skimmer) skippedTooMuch() bool {
	now := s.currentDemand()
	if now.everything || now.forms&^s.forms != 0 {
		return true
	}
	if s.skipped == nil {
		return false
	}
	declared := map[string]bool{}
	for _, rule := range s.table.rulesOf(now.active) {
		if find := rule.About().Cues.Declared; find != nil {
			maps.Copy(declared, find(s.Pass))
		}
	}
	isDeclared := func(t token.Token) bool { return t.Word != 0 && declared[s.Tokens.Words[t.Word]] }
	return s.active.with(now.active) != s.active || slices.ContainsFunc(s.skipped, func(body ast.Span) bool {
		return s.Info.ExecutionAt(body.Start)&ast.OnDevice != 0 || len(declared) > 0 && slices.ContainsFunc(s.Tokens.Within(body), isDeclared)
	})
}

func (s *skimmer) skips(body ast.Span) bool {
	brace := s.Tokens.Index(body.Start)
	if s.seemsForDevice(brace) || s.hasCue(brace+1, body.End) || s.hasAttribute(body) {
		return false
	}
	s.skipped = append(s.skipped, body)
	return true
}

// hasAttribute finds what may mark a lambda for the device.
func (s *skimmer) hasAttribute(body ast.Span) bool {
	word := s.Tokens.Find("__attribute__")
	return word != 0 && slices.ContainsFunc(s.Tokens.Within(body), func(t token.Token) bool { return t.Word == word })
}

// seemsForDevice looks at the head of a function. A wrong guess costs only time.
func (s *skimmer) seemsForDevice(brace int) bool {
	for i := brace - 1; i >= 0 && s.Kind(i) != token.Semicolon && s.Kind(i) != token.LBrace && s.Kind(i) != token.RBrace; i-- {
		if w := s.Tokens.Tokens[i].Word; s.byWord[w].anywhere.meets(everyRule) {
			if name := s.Tokens.Words[w]; name == "__device__" || name == "__global__" || s.Macros.Lookup(name) != nil {
				return true
			}
		}
	}
	return false
}

// hasCue looks at the tokens from an index up to an offset.
func (s *skimmer) hasCue(first int, end ast.Pos) bool {
	tokens := s.Tokens.Tokens
	for i := first; i < len(tokens) && tokens[i].Start < end; i++ {
		if t := &tokens[i]; t.Kind == token.Ident {
			if c := &s.byWord[t.Word]; c.anywhere.meets(s.active) || c.ifCalled.meets(s.active) && s.mayBeCalled(i) {
				return true
			}
		} else if mayShowForm[t.Kind] && s.formAt(i)&s.forms != 0 {
			return true
		}
	}
	return false
}

// mayBeCalled reports whether name i may be a free function's that is called with arguments, or that a macro stands for.
func (p *state) mayBeCalled(i int) bool {
	isSelected := p.IsMember(i) || p.Kind(i-1) == token.Scope && p.Kind(i-2) == token.Ident && p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start
	return !isSelected && (p.Tokens.At(i).InDirective || p.Kind(i+1) == token.Less || p.Kind(i+1) == token.LParen && p.Kind(i+2) != token.RParen)
}

var mayShowForm = [256]bool{token.Less: true, token.Scope: true, token.ShiftLeft: true, token.LBrace: true, token.RBrace: true}

// formAt returns the form that a bracket may belong to, or 0.
func (p *state) formAt(i int) pass.Form {
	switch kind, before := p.Kind(i), p.Kind(i-1); {
	case kind == token.Scope:
		// T::Name as a template's argument may lack its keyword.
		isArgument := (p.Kind(i-2) == token.Less || p.Kind(i-2) == token.Comma) && (p.Kind(i+2) == token.Greater || p.Kind(i+2) == token.Comma || p.Kind(i+2) == token.ShiftRight)
		if isArgument && p.Spelling(i-1) != "std" && p.Mentions("template") {
			return pass.MemberTemplates
		}
	case kind == token.Less || kind == token.ShiftLeft:
		if before == token.Less || before == token.ShiftLeft {
			return pass.Launches
		}
		if kind == token.Less && (p.IsMember(i-1) || p.Kind(i-2) == token.Scope) && p.Mentions("template") {
			return pass.MemberTemplates
		}
	case before == token.Semicolon || before == token.LBrace || before == token.RBrace:
	case kind == token.RBrace, before != token.RParen && before != token.Colon && !slices.Contains(opensBlock, p.Spelling(i-1)):
		return pass.BracedLists
	}
	return 0
}

var opensBlock = strings.Fields("else do try const noexcept override")
