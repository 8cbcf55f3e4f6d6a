package singlesource

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
)

// defineLocally gives each file of an extension macros of its own, for such names as __shfl_sync. They hold from its last
// include to its end, so PyTorch's headers never see them.
func (t *tree) defineLocally() {
	inMacros := map[string]bool{}
	for _, f := range t.files {
		for _, d := range f.Directives {
			if d.Name == "define" && !f.unread.Has(d.Start) {
				maps.Copy(inMacros, f.keptNames(d.Span))
			}
		}
	}
	for _, f := range t.files {
		region, renames := t.localRenames(f)
		if renames == nil {
			continue
		}
		kept, spellings := f.keptNames(spans.Between(region.Start, ast.Pos(len(f.Source)))), map[string]string{}
		for _, c := range renames {
			name, spelling := strings.TrimSpace(f.Text(c.Span)), strings.TrimSpace(c.text)
			if !kept[name] && !inMacros[name] && (spellings[name] == "" || spellings[name] == spelling) {
				spellings[name], c.place = spelling, inMap
			}
		}
		f.addMacros(region, spellings)
	}
}

func (f *file) addMacros(region ast.Span, spellings map[string]string) {
	var start, end string
	for _, name := range slices.Sorted(maps.Keys(spellings)) {
		if macro.LooksLikeOne(name) {
			start, end = start+setAside(name), end+bringBack(name)
		} else {
			end += "#undef " + name + "\n"
		}
		start += "#define " + name + " " + spellings[name] + "\n"
	}
	if start == "" {
		return
	}
	f.addLines(region.Start, start)
	if f.isIncluded || audienceOf(f.path) == nobody {
		if region.End != lineStart(f.File, region.End) {
			end = "\n" + end
		}
		f.addLines(region.End, end)
	}
}

// keptNames returns the names that HIP reads in a span.
func (f *file) keptNames(span ast.Span) map[string]bool {
	kept := map[string]bool{}
	for _, word := range f.Within(span) {
		if word.Kind == token.Ident && f.changeAround(word.Start) == nil && !f.unread.Has(word.Start) {
			kept[f.Spelling(word)] = true
		}
	}
	for _, c := range f.changesIn(span) {
		for _, name := range identifiers(c.text) {
			kept[name] = true
		}
	}
	return kept
}

// localRenames returns the innermost branch around a file's last include that has renames for such macros, from there on.
func (t *tree) localRenames(f *file) (region ast.Span, renames []*change) {
	region = spans.Between(f.afterIncludes(), ast.Pos(len(f.Source)))
	for {
		var around *token.Branch
		for _, c := range f.Conditionals() {
			for _, b := range c.Branches {
				if b.Directive.Start < region.Start && region.Start <= lineStart(f.File, b.Body.End) && (around == nil || b.Body.Start > around.Body.Start) {
					around = b
				}
			}
		}
		if region.End = ast.Pos(len(f.Source)); around != nil {
			region.End = lineStart(f.File, around.Body.End)
		}
		changes := f.changesIn(region)
		for i, c := range changes {
			if name, ok := t.renamed(f, c); ok && (c.rule == torchRule || isLocal(name)) && !f.At(f.Index(c.Start)).InDirective {
				renames = append(renames, &changes[i])
			}
		}
		if renames != nil || around == nil {
			return region, renames
		}
		last := around.Of.Branches[len(around.Of.Branches)-1]
		next := f.lineAfter(last.Body.End)
		if next <= region.Start {
			return region, nil // the conditional has no end
		}
		region.Start = next
	}
}

// isLocal leaves out the names that hipify may rename, in the macro's definition too, to a macro of HIP's.
func isLocal(name string) bool {
	return name == "cub" || support.Shims(name) != nil && (!isOnlyCUDAs(name) || strings.Contains(name, "nv_"))
}

// afterIncludes returns the start of the line after the last include, in the source or in the translation.
func (f *file) afterIncludes() ast.Pos {
	at := f.top()
	for _, d := range f.Directives {
		if strings.HasPrefix(d.Name, "include") {
			at = max(at, f.lineAfter(d.End))
		}
	}
	for _, c := range f.changes {
		switch {
		case c.rule != includesRule || c.place == elsewhere:
		case c.End == lineStart(f.File, c.End):
			at = max(at, c.End)
		default:
			at = max(at, f.lineAfter(c.End))
		}
	}
	return at
}

// lineAfter returns the start of the first line after a place that is in no comment.
func (f *file) lineAfter(pos ast.Pos) ast.Pos {
	pos = nextLine(f.Source, pos)
	for _, comment := range f.Comments {
		if comment.Start < pos && pos < comment.End {
			pos = nextLine(f.Source, comment.End)
		}
	}
	return pos
}
