package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
)

// compilerLine matches a line of clang, GCC, nvcc or kernport that names a place: an error, or the way that led to one.
var compilerLine = lazy.Regexp(`^(?:(In file included from | +from )|.* at line (\d+) of (.+?)\s*$)?(?:(\S.*?)[:(](\d+)(?::\d+|\))?[:,](?: (?:fatal |catastrophic )?error(?: #[\w-]+)?: (.*\S))?)?`)

// A place is a line of a file, counted from 1.
type place struct {
	path string
	line int
}

// A compilerError is an error with its place, followed by those of the instantiations, macros and includes that led to it.
type compilerError struct {
	message string
	places  []place
	// includes holds the #include lines that led to it, innermost first.
	includes []place
}

func compilerErrors(messages string) (errors []compilerError) {
	var includes, requirers []place
	isOpen := false
	for line := range strings.Lines(messages) {
		match := compilerLine().FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		at := place{path: strings.Trim(cmp.Or(match[3], match[4]), `"`)}
		switch at.line, _ = strconv.Atoi(cmp.Or(match[2], match[5])); {
		case at.line == 0:
		case strings.HasPrefix(match[1], " "): // GCC goes outwards, and clang inwards
			includes = append(includes, at)
		case match[1] != "":
			includes = slices.Insert(includes, 0, at)
		case match[6] != "":
			// The includes are not repeated for further errors in one file.
			if last := len(errors) - 1; includes == nil && last >= 0 && errors[last].places[0].path == at.path {
				includes = errors[last].includes
			}
			errors, includes, isOpen = append(errors, compilerError{match[6], append([]place{at}, requirers...), includes}), nil, true
			requirers = nil
		case strings.Contains(line, "   required from "): // GCC names these before the error
			requirers = append(requirers, at)
		case strings.Contains(line, ": warning"):
			includes, requirers, isOpen = nil, nil, false
		case isOpen:
			errors[len(errors)-1].places, includes = append(errors[len(errors)-1].places, at), nil
		}
	}
	return errors
}

// A placer turns compilers' errors about the target into diagnostics about the source.
type placer struct {
	*Run
	// byNewPath and byOldPath hold the plan's files.
	byNewPath, byOldPath map[string]*Change
	// seen holds the errors so far, since a header has the same ones in each unit, and for each GPU.
	seen map[string]bool
}

func (r *Run) newPlacer() *placer {
	p := &placer{r, map[string]*Change{}, map[string]*Change{}, map[string]bool{}}
	for _, c := range slices.Concat(r.Plan.Changes, r.Plan.rest) {
		p.byNewPath[c.NewPath], p.byOldPath[c.OldPath] = &c, &c
	}
	return p
}

// noteFailure gives each error of a unit a diagnostic, at the nearest place that is in the user's own files.
func (p *placer) noteFailure(unit, messages string) {
	entry := report.Entry{Kind: report.Unverified, Severity: diag.Error, Message: "it does not compile"}
	errors := compilerErrors(messages)
	if errors == nil {
		p.note(unit, nil, ast.Span{}, entry)
	}
	for _, e := range errors {
		at, isOwn := p.ownPlace(e)
		entry := entry
		if !isOwn {
			entry.Message += fmt.Sprintf(": %s:%d", e.places[0].path, e.places[0].line)
		}
		entry.Message += ": " + e.message
		if key := fmt.Sprint(at, entry.Message); at.line == 0 {
			p.note(unit, nil, ast.Span{}, entry)
		} else if !p.seen[key] {
			p.seen[key] = true
			p.noteAt(at, entry)
		}
	}
}

// ownPlace returns an error's first place in the target that is not in a support header, and whether that is the error's own.
func (p *placer) ownPlace(e compilerError) (at place, isOwn bool) {
	for i, at := range slices.Concat(e.places, e.includes) {
		if name, ok := inside(p.target.root, at.path); ok && !isUnder(name, supportFolder) && p.textAt(name) != nil {
			return place{name, at.line}, i == 0
		}
	}
	return place{}, false
}

func (p *placer) textAt(name string) []byte {
	return charset.Text(readSmall(p.target.full(name), report.MaxFileSize))
}

// noteAt adds a diagnostic for a line of the target. Reports show it at the source's line, and so does the terminal
// unless the line was written by hand or the source is gone.
func (p *placer) noteAt(at place, entry report.Entry) {
	now, first := p.textAt(at.path), len(p.notes)
	if p.note(at.path, now, lineSpan(now, at.line), entry); len(p.notes) == first {
		return // the settings turn it off
	}
	n, c := &p.notes[first], p.byNewPath[at.path]
	if c == nil {
		c = &Change{OldPath: at.path, NewPath: at.path}
	}
	source, line, isKept := p.sourceOf(c, now, at.line)
	entry.Span, entry.Severity = lineSpan(charset.Text(source.Before), line), n.Severity
	if p.Plan.full(source.OldPath) != n.File || line != at.line {
		entry.Message += fmt.Sprintf(" (at %s:%d)", n.File, at.line)
	}
	source.Diagnostics = []diag.Diagnostic{aboutText(p.Plan.full(source.OldPath), charset.Text(source.Before), entry)}
	if n.source = &source; isKept && !p.target.inPlace {
		n.Diagnostic = source.Diagnostics[0]
	}
}

// sourceOf leads from a line of a file as it stands, past any hand edits and through the translation, to a line of
// a source, which it returns with its text. isKept is false if the line was edited by hand.
func (p *placer) sourceOf(c *Change, now []byte, line int) (source Change, sourceLine int, isKept bool) {
	source = p.withText(*c)
	after := charset.Text(source.After)
	line, isKept = earlierLine(after, now, line)
	if c.origin != "" {
		source = p.withText(*p.byOldPath[c.origin])
	}
	if c.made == nil || !c.Differs() {
		sourceLine, _ = earlierLine(charset.Text(source.Before), after, line)
		return source, sourceLine, isKept
	}
	path, offset := c.made.Origin(int(lineSpan(after, line).Start))
	if name, ok := inside(p.Plan.Root, path); path != "" && ok && p.byOldPath[name] != nil {
		source = p.withText(*p.byOldPath[name])
	} else if path != "" {
		offset, isKept = 0, false // it is from a header outside the tree
	}
	return source, report.NewLog("", string(charset.Text(source.Before))).Line(ast.Pos(offset)), isKept
}

// withText fills in the text of a file that the plan leaves as it is.
func (p *placer) withText(c Change) Change {
	if !c.Differs() && c.Before == nil {
		full := p.Plan.full(c.OldPath)
		if c.Before = readSmall(full, report.MaxFileSize); c.Before == nil {
			full = p.target.full(c.NewPath) // it was added to the port by hand
			c.Before = readSmall(full, report.MaxFileSize)
		}
		c.After, c.Access = c.Before, p.Plan.sources.Access(full)
	}
	return c
}

// earlierLine returns the line of an old text that a line of the new one was, or else the one before it.
func earlierLine(old, updated []byte, line int) (oldLine int, isSame bool) {
	for _, pair := range diff.Align(diff.Lines(old), diff.Lines(updated)) {
		if oldLine = cmp.Or(pair.Old, oldLine); pair.New == line {
			return max(oldLine, 1), !pair.Changed
		}
	}
	return max(oldLine, 1), false
}

// lineSpan returns a line without the spaces around it.
func lineSpan(text []byte, number int) (span ast.Span) {
	for line := range strings.Lines(string(text)) {
		if number--; number == 0 {
			span.Start += ast.Pos(len(line) - len(strings.TrimLeft(line, " \t")))
			span.End = span.Start + ast.Pos(len(strings.TrimSpace(line)))
			break
		}
		span.Start += ast.Pos(len(line))
		span.End = span.Start
	}
	return span
}

// addPlaced puts the diagnostics that have a place in a source with that file's change, which it lists if need be.
func (r *Run) addPlaced(changes []Change) []Change {
	index := map[string]int{}
	for i, c := range changes {
		index[c.OldPath] = i
	}
	for _, n := range r.notes {
		if n.source == nil {
			continue
		} else if i, listed := index[n.source.OldPath]; listed {
			changes[i].Diagnostics = slices.Concat(changes[i].Diagnostics, n.source.Diagnostics)
		} else {
			index[n.source.OldPath], changes = len(changes), append(changes, *n.source)
		}
	}
	return changes
}
