package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Between CUDA and HIP most host functions need nothing, and parsing them is most of the work.
// So a function with no cue in it, directly or through a macro, gets an empty body.

// cuedRules act in host code only where there is a cue. While any other rule is active, every body is parsed.
var cuedRules = []pass.Any{
	&meaning.OwnNames, &meaning.HostShadows, &libcuAtomics, &amdFences, &sourceInStrings, &launchBrackets, &launchMacros, &launchBounds,
	&pastedNames, &collapsedTypes, &collapsedLabels, &driverStatus, &warpLanes, &warpMasks, &blockAtomics, &atomicOverloads,
	&callForms, &deviceProperties, &meaning.InlinePTX, &amdAssembly, &ownOverloads, &minMax, &bitCounts, &constexprCalls, &strictCXX,
	&absentLabels, &headerGuards, &namespaces, &apiNames, &meaning.SkippedText, &featureTests, &standardIncludes, &meaning.Includes,
}

var uncuedRules = slices.DeleteFunc(slices.Clone(Rules), func(r pass.Any) bool { return slices.Contains(cuedRules, r) })

// A skimmer chooses the functions to pass over.
type skimmer struct {
	*cues
	// lists is set if braced lists and calls of member templates are cues.
	lists   bool
	skipped []ast.Span
}

// skim parses what the rules need. If the tree then shows that they need more, it parses all.
func (p *state) skim() {
	s := skimmer{cues: newCues(p)}
	if p.plain = s.isPlain(); p.plain {
		p.LeaveUnparsed()
		return
	}
	vectors := p.MentionsVectors()
	halves := p.To == ast.CUDA && slices.ContainsFunc(names.HalfTypes, p.AnyFileMentions)
	options := parser.Options{Dialect: ast.CUDA, Skim: parser.Skim{SkipTables: !vectors && !halves && !meaning.HasShadowMarks(p.Pass)}}
	s.lists = p.To == ast.HIP && (vectors || p.isGPUSource())
	if !p.needsAllBodies() {
		options.SkipBody = s.skips
	}
	said := len(p.Log.Entries)
	if p.Skim(options); s.skipped != nil && s.skippedTooMuch() {
		p.Log.Entries, p.halves = p.Log.Entries[:said], nil
		p.Parse(ast.CUDA)
	}
}

func (p *state) needsAllBodies() bool {
	return slices.ContainsFunc(uncuedRules, func(r pass.Any) bool {
		// Towards HIP, vector values change only in braced lists.
		return (r != &vectorValues || p.To != ast.HIP) && r.About().Serves(p.Source(), p.To) && r.Applies(p)
	})
}

// skippedTooMuch looks for what only the declarations show: a function that an earlier one puts on
// the device, a variable there, and rules whose When depends on them.
func (s *skimmer) skippedTooMuch() bool {
	variables := meaning.VariableNames(s.Pass, func(v *sema.Symbol) bool { return meaning.HasHostShadow(s.Pass, v) })
	isVariable := func(t token.Token) bool { return t.Word != 0 && variables[s.Tokens.Words[t.Word]] }
	return s.needsAllBodies() || slices.ContainsFunc(s.skipped, func(body ast.Span) bool {
		return s.Info.ExecutionAt(body.Start)&ast.OnDevice != 0 ||
			len(variables) > 0 && slices.ContainsFunc(s.Tokens.Within(body), isVariable)
	})
}

func (s *skimmer) skips(body ast.Span) bool {
	tokens, brace := s.Tokens.Tokens, s.Tokens.Index(body.Start)
	if s.seemsForDevice(brace) {
		return false
	}
	for i := brace + 1; i < len(tokens) && tokens[i].Start < body.End; i++ {
		if t := &tokens[i]; t.Kind == token.Ident {
			if c := s.cueOf(t.Word); c == cueAnywhere || c == cueInBody || c == cueIfCalled && s.mayBeCalled(i) {
				return false
			}
		} else if mayBeCue[t.Kind] && s.isCueAt(i) {
			return false
		}
	}
	s.skipped = append(s.skipped, body)
	return true
}

// seemsForDevice looks at the head of a function. A wrong guess costs only time.
func (s *skimmer) seemsForDevice(brace int) bool {
	for i := brace - 1; i >= 0 && s.Kind(i) != token.Semicolon && s.Kind(i) != token.LBrace && s.Kind(i) != token.RBrace; i-- {
		if w := s.Tokens.Tokens[i].Word; w != 0 && s.cueOf(w) == cueAnywhere {
			if name := s.Tokens.Words[w]; name == "__device__" || name == "__global__" || s.Macros.Lookup(name) != nil {
				return true
			}
		}
	}
	return false
}

var mayBeCue = [256]bool{token.Less: true, token.ShiftLeft: true, token.LBrace: true, token.RBrace: true}

// isCueAt recognises launches, braced lists, and what may be a member template's arguments.
func (s *skimmer) isCueAt(i int) bool {
	kind, before := s.Kind(i), s.Kind(i-1)
	switch {
	case kind == token.Less || kind == token.ShiftLeft:
		return before == token.Less || before == token.ShiftLeft ||
			s.lists && kind == token.Less && (s.IsMember(i-1) || s.Kind(i-2) == token.Scope) && s.Mentions("template")
	case !s.lists || before == token.Semicolon || before == token.LBrace || before == token.RBrace:
		return false
	case kind == token.LBrace:
		return before != token.RParen && before != token.Colon && !slices.Contains(opensBlock, s.Spelling(i-1))
	}
	return true
}

var opensBlock = strings.Fields("else do try const noexcept override")
