package cudahip

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A cue is how much a word says that a rule between CUDA and HIP may need the tree near it.
type cue uint8

const (
	unjudged cue = iota
	noCue
	// cueInBody is for a word that is a cue only in a file that has others.
	cueInBody
	// cueIfCalled is for the name of a free function.
	cueIfCalled
	cueAnywhere
)

var cueWords = sync.OnceValue(func() *sieve.Map[cue] {
	table := new(sieve.Map[cue])
	for level, words := range map[cue][]string{
		cueInBody:   slices.Concat(names.HalfTypes, strings.Fields("operator __attribute__ register")),
		cueIfCalled: {"min", "max"},
	} {
		for _, word := range words {
			table.Set(word, level)
		}
	}
	for _, word := range slices.Concat(names.DeviceWords, tunings, complexTypes, strings.Fields("asm __asm __asm__ warpSize "+preferred),
		slices.Collect(maps.Keys(namespaceActions)), slices.Collect(maps.Keys(names.HIPMacros)), slices.Collect(maps.Keys(restoredNumbers))) {
		table.Set(word, cueAnywhere)
	}
	return table
})

// builtinStarts begin the names of device functions that no table need have.
var builtinStarts = strings.Fields("__builtin_amdgcn __hip __scoped_atomic __opencl __MEMORY_SCOPE __ockl __ocml atomic amdgpu_")

// cues judges the words of one file.
type cues struct {
	*state
	byWord []cue
	// macros holds the verdicts on macros, which may be a header's and have no word here.
	macros map[string]cue
	// pastes is set if a macro may build a name from parts, quotes if one may make a string
	// of PTX or of compiler options, and properties if a device's properties may be read.
	pastes, quotes, properties bool
}

func newCues(p *state) *cues {
	return &cues{
		state: p, byWord: make([]cue, len(p.Tokens.Words)), macros: map[string]cue{},
		pastes: pastedNames.When(p), properties: deviceProperties.When(p),
		quotes: p.Mentions("visible") || p.Mentions("target") || p.Mentions("nvrtcCompileProgram") || p.Mentions("hiprtcCompileProgram"),
	}
}

func (c *cues) cueOf(w token.Word) cue {
	if c.byWord[w] == unjudged {
		c.byWord[w] = c.judge(c.Tokens.Words[w], c.Words[w])
	}
	return c.byWord[w]
}

func (c *cues) judge(name string, w *pass.Word) cue {
	if c.Macros.Lookup(name) != nil {
		return c.judgeMacro(name, 0)
	}
	return c.judgeName(name, w)
}

func (c *cues) judgeName(name string, w *pass.Word) cue {
	if w != nil && (w.Vendor != 0 || c.matters(w) || name[0] == '_') {
		return cueAnywhere
	} else if known := cueWords().Get(name); known != unjudged {
		return known
	}
	_, isVector := dialect.VectorType(name, ast.CUDA)
	_, isCompilers := names.VendorMacro(name)
	if isVector || isCompilers || c.properties && isProperty(name) || c.mayBeBuiltin(name) {
		return cueAnywhere
	}
	return noCue
}

func (c *cues) mayBeBuiltin(name string) bool {
	if name == "" || !opensToolkitName[name[0]] || name == "atomic" || name == "__cplusplus" {
		return false
	}
	return slices.ContainsFunc(builtinStarts, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		c.pastes && mayStartToolkitName(name) && mayPasteToolkitName(name, c.Macros.Lookup(name))
}

func isProperty(name string) bool {
	_, differs := names.Field(name)
	return differs || name == "major"
}

// judgeMacro returns the strongest cue in all that a macro may expand to. Its body is parsed where it is
// defined, so a function that it calls counts only if the macro is another name for it.
func (c *cues) judgeMacro(name string, depth int) cue {
	const longestChain = 64
	if known := c.macros[name]; known != unjudged {
		return known
	}
	// A macro in a cycle counts as a cue, and so does one too deep to follow.
	if c.macros[name] = cueAnywhere; depth == longestChain {
		return cueAnywhere
	}
	defs, strongest := c.Macros.Lookup(name), c.judgeName(name, c.WordOf(name))
	if defs != nil && strongest == cueIfCalled {
		strongest = noCue
	}
	for _, def := range defs {
		for _, t := range def.Body {
			if word := def.File.Words[t.Word]; t.Kind == token.Ident && word != name && strongest != cueAnywhere {
				if inner := c.judgeMacro(word, depth+1); inner != cueIfCalled || len(def.Body) == 1 {
					strongest = max(strongest, inner)
				}
			} else if t.Kind == token.Hash && c.quotes {
				strongest = cueAnywhere
			}
		}
	}
	c.macros[name] = strongest
	return strongest
}

// mayBeCalled reports whether name i may be a free function's that is called with arguments, or that a macro stands for.
func (p *state) mayBeCalled(i int) bool {
	isSelected := p.IsMember(i) || p.Kind(i-1) == token.Scope && p.Kind(i-2) == token.Ident && p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start
	return !isSelected && (p.Tokens.At(i).InDirective || p.Kind(i+1) == token.Less || p.Kind(i+1) == token.LParen && p.Kind(i+2) != token.RParen)
}
