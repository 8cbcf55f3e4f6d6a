package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
)

// A preprocessor follows the directives of a unit through its includes. It enters
// every branch that may be taken, and afterwards doubts what those have defined.
type preprocessor struct {
	command
	compiler Compiler
	unit     *unit.Unit
	build    build
	macros   macro.State
	// changes holds the bindings that have been replaced inside branches that may not be taken.
	changes []change
	// doubts counts those branches around the current directive.
	doubts  int
	entries map[string]int
	// skippedHeaders holds those that noteSkipped has been through.
	skippedHeaders map[string]bool
	current        string
	// asWritten is set in a conditional that addresses the target, and so keeps the other vendor's macros.
	asWritten bool
}

type change struct {
	name   string
	before macro.Binding
}

func (p *preprocessor) bind(name string, b macro.Binding) {
	if p.doubts > 0 {
		p.changes = append(p.changes, change{name, p.macros.Binding(name)})
	}
	p.macros.Bind(name, b)
}

// A reading is one entry into a file.
type reading struct {
	*preprocessor
	source
	// conditionals holds those that are yet to come.
	conditionals []*token.Conditional
	// next is the index of the next directive.
	next    int
	skipped spans.Set
}

func (p *preprocessor) read(file source) {
	// A file that includes itself, or many that include each other, would never end.
	const mostEntries = 16
	once := "#pragma once " + file.path
	if p.macros.Binding(once) == macro.Undefined {
		return
	}
	if p.entries[file.path]++; p.entries[file.path] > mostEntries {
		p.build.note(file.path, nil)
		return
	}
	r := &reading{preprocessor: p, source: file, conditionals: file.Conditionals()}
	if slices.ContainsFunc(file.Directives, func(d token.Directive) bool { return d.Name == "pragma" && r.operand(d) == "once" }) {
		p.bind(once, macro.Undefined)
	}
	if r.follow(len(file.Tokens)); file.path != "" {
		p.build.note(file.path, r.skipped)
	}
}

func (r *reading) operand(d token.Directive) string {
	if operands := r.Operands(d); len(operands) > 0 {
		return r.Spelling(operands[0])
	}
	return ""
}

// follow carries out the directives before a token.
func (r *reading) follow(limit int) {
	for r.next < len(r.Directives) && r.Directives[r.next].First < limit {
		d := r.Directives[r.next]
		r.current = r.path
		switch r.next++; d.Name {
		case "if", "ifdef", "ifndef":
			for r.conditionals[0].Branches[0].Directive.Start < d.Start {
				r.conditionals = r.conditionals[1:]
			}
			r.choose(r.conditionals[0])
		case "include", "include_next":
			r.include(d)
		default:
			if name, b := macro.Effect(r.File, d); name != "" {
				r.bind(name, b)
			}
		}
	}
}

func (r *reading) include(d token.Directive) {
	operands := r.Operands(d)
	name, isKnown := r.macros.HeaderName(r.File, operands)
	candidates := []token.Include{name}
	if !isKnown && len(operands) > 0 {
		candidates = r.unit.Macros.HeaderNames(r.File, operands)
	}
	var doubted []string
	for _, name := range candidates {
		if h := r.unit.LoadedBy().Find(name, r.path); h != nil && isKnown {
			r.read(source{h.Path, h.Tokens})
		} else if h != nil {
			doubted = append(doubted, r.perhaps(func() { r.read(source{h.Path, h.Tokens}) })...)
		}
	}
	r.doubt(doubted)
}

func (r *reading) choose(c *token.Conditional) {
	// One of kernport's own headers, inlined, says nothing about the program.
	isSupport := r.path != "" && support.Guarded(r.operand(c.Branches[0].Directive)) != ""
	asWritten := addresses(r.File, c, r.compiler)
	var doubted []string
	isDone, isSure := isSupport, true
	for _, branch := range c.Branches {
		holds := macro.Truth(false)
		if r.asWritten, r.current = asWritten, r.path; !isDone {
			holds = r.test(branch)
		}
		switch {
		case holds.IsFalse():
			r.skip(branch, !isSupport && !r.Disabled(branch))
		case holds.IsTrue() && isSure:
			r.follow(branch.Limit)
		default:
			isSure, doubted = false, append(doubted, r.perhaps(func() { r.follow(branch.Limit) })...)
		}
		isDone = isDone || holds.IsTrue()
	}
	r.doubt(doubted)
}

// addresses reports whether a conditional names a compiler's vendor, or a platform.
func addresses(file *token.File, c *token.Conditional, compiler Compiler) bool {
	return slices.ContainsFunc(c.Branches, func(branch *token.Branch) bool {
		return slices.ContainsFunc(file.Operands(branch.Directive), func(t token.Token) bool {
			m, known := names.VendorMacro(file.Words[t.Word])
			return known && (m.Vendor == compiler.Dialect || m.Platform)
		})
	})
}

// test takes it that no flag sets an include guard.
func (r *reading) test(branch *token.Branch) macro.Value {
	holds := r.macros.Test(r.File, branch.Directive)
	if holds.Known || len(branch.Of.Branches) > 1 || r.next == len(r.Directives) {
		return holds
	}
	first, test := r.Directives[r.next], r.Operands(branch.Directive)
	isAbout := func(t token.Token) bool { return r.Spelling(t) == r.operand(first) }
	const longestTest = 5 // the tokens of !defined(X)
	asksIfAbsent := branch.Directive.Name == "ifndef" || len(test) > 2 && test[0].Kind == token.Not && r.Spelling(test[1]) == "defined"
	isGuard := asksIfAbsent && len(test) <= longestTest && first.Name == "define" && first.First == branch.First && first.Limit < branch.Limit &&
		slices.ContainsFunc(test, isAbout) && (len(r.Operands(first)) == 1 || branch.Directive.First == 0)
	if isGuard {
		return macro.Truth(true)
	}
	return holds
}

func (r *reading) skip(branch *token.Branch, ownsMacros bool) {
	r.skipped = append(r.skipped, branch.Body)
	for ; r.next < len(r.Directives) && r.Directives[r.next].First < branch.Limit; r.next++ {
		if ownsMacros && r.anyFlags {
			r.noteSkipped(r.source, r.Directives[r.next])
		}
	}
}

// noteSkipped takes a macro that a skipped directive would define for the program's own, which no flag sets.
func (p *preprocessor) noteSkipped(file source, d token.Directive) {
	if include, isInclude := file.Include(d); isInclude {
		if h := p.unit.LoadedBy().Find(include, file.path); h != nil && !p.skippedHeaders[h.Path] {
			p.skippedHeaders[h.Path] = true
			for _, d := range h.Tokens.Directives {
				p.noteSkipped(source{h.Path, h.Tokens}, d)
			}
		}
	} else if operands := file.Operands(d); d.Name == "define" && len(operands) > 0 {
		name := file.Spelling(operands[0])
		if _, isVendors := vendorMacro(name); !isVendors && !strings.HasPrefix(name, "__") && p.macros.Binding(name) == (macro.Binding{}) {
			p.macros.Bind(name, macro.Undefined)
		}
	}
}

// perhaps runs a part that may not be taken. It then takes back what that has bound, and returns the names.
func (p *preprocessor) perhaps(part func()) (bound []string) {
	mark := len(p.changes)
	p.doubts++
	part()
	p.doubts--
	for _, c := range slices.Backward(p.changes[mark:]) {
		p.macros.Bind(c.name, c.before)
		bound = append(bound, c.name)
	}
	p.changes = p.changes[:mark]
	return bound
}

// doubt makes names unknown. A doubt is never taken back, so each name is handled once however deep it was bound.
func (p *preprocessor) doubt(names []string) {
	for _, name := range names {
		if p.macros.Binding(name) == (macro.Binding{}) {
			p.macros.Bind(name, macro.Unknown)
		} else if p.macros.Binding(name) != macro.Unknown {
			p.bind(name, macro.Unknown)
		}
	}
}
