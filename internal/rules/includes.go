package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
)

var includes = rule{
	Name: "includes",
	Doc: "Maps the toolkit's headers, follows the renaming of included .cu and .hip files, and adds the runtime's " +
		"header and the support headers where they are needed. A header of yours is never taken for the toolkit's.",
	Targets: bothWays,
	Sources: anyDialect,
	Always:  true,
	Finish: func(p *pass) {
		plan := &includePlan{pass: p, present: map[string]*presentHeader{}}
		plan.findTop()
		for _, d := range p.Tokens.Directives {
			if include, ok := p.Tokens.Include(d); ok && !p.frozen.has(d.Start) && !p.claimed[d.Start] {
				plan.translate(d, include)
			}
		}
		p.eachUse("__has_include", func(i int) {
			if d, _ := p.Tokens.DirectiveAt(p.Tokens.At(i).Start); p.kind(i+1) == token.LParen && i+2 < d.Limit {
				p.translateHeaderName(between(p.Tokens.At(i+2).Start, d.End))
			}
		})
		for _, def := range p.Macros[0].All {
			if len(def.Body) > 0 && def.Body[0].Kind == token.Less {
				p.translateHeaderName(between(def.Body[0].Start, def.Directive.End))
			}
		}
		plan.complete()
	},
}

// IsToolkitHeader reports whether an #include's path is that of a CUDA or HIP header.
func IsToolkitHeader(path string) bool {
	_, inCUDA := names.HeaderFromCUDA(path)
	_, inHIP := names.HeaderFromHIP(path)
	return inCUDA || inHIP || strings.HasPrefix(path, "cooperative_groups/")
}

// IsSupportHeader reports whether a path is that of one of the headers that kernport writes.
func IsSupportHeader(path string) bool { return support.Included(path) != "" }

func (p *pass) sourceHeader(path string) (names.Header, bool) {
	if p.To == ast.HIP {
		return names.HeaderFromCUDA(path)
	}
	return names.HeaderFromHIP(path)
}

func (p *pass) headerPath(h names.Header) string {
	if p.To == ast.HIP {
		return h.HIP
	}
	return h.CUDA
}

func (p *pass) runtimeHeader() string { return p.headerPath(names.LibraryHeader("runtime")) }

// toolkitIncludes lists the source dialect's headers that the file and its includes name.
func (p *pass) toolkitIncludes() []names.Header {
	if p.toolkit == nil {
		p.toolkit = []names.Header{}
		for _, file := range p.files() {
			for _, d := range file.Directives {
				if include, ok := file.Include(d); ok {
					if h, known := p.sourceHeader(include.Path); known {
						p.toolkit = append(p.toolkit, h)
					}
				}
			}
		}
	}
	return p.toolkit
}

// files returns the tokens of the file and of its includes.
func (p *pass) files() []*token.File {
	if p.allFiles == nil {
		p.allFiles = []*token.File{p.Tokens}
		for _, h := range p.Headers {
			p.allFiles = append(p.allFiles, h.Tokens)
		}
	}
	return slices.Clip(p.allFiles)
}

func (p *pass) includesLibrary(library string) bool {
	return slices.ContainsFunc(p.toolkitIncludes(), func(h names.Header) bool { return h.Library == library })
}

// An includePlan is what the output includes so far.
type includePlan struct {
	*pass
	// top is where new includes go if the file has none to put them after.
	top ast.Pos
	// preamble ends at the first thing that the toolkit's headers must come before.
	preamble ast.Pos
	// present holds the toolkit's headers that the output includes under no condition.
	present map[string]*presentHeader
	// earlier holds the directives that include support headers.
	earlier map[string]ast.Span
}

type presentHeader struct {
	directive ast.Span
	// edit is the index of the edit that maps its path, or -1.
	edit int
}

func (plan *includePlan) translate(d token.Directive, include token.Include) {
	if header := support.Included(include.Path); header != "" {
		if plan.earlier == nil {
			plan.earlier = map[string]ast.Span{}
		}
		plan.earlier[header] = d.Span
		return
	}
	if own := plan.Included[d.Start]; own != nil {
		if renamed := dialect.Rename(include.Path, plan.To); plan.Renames && own.IsInput && renamed != include.Path {
			plan.replace(include.Span, renamed)
		}
		return
	}
	if plan.To == ast.HIP && strings.HasPrefix(include.Path, "cooperative_groups") && IsToolkitHeader(include.Path) {
		plan.removeLine(d.Span)
		plan.need("cooperative_groups.h", d)
		return
	}
	path, edits := plan.mapped(include), len(plan.edits)
	unconditional := !plan.isConditional(plan.Tokens, d.Start)
	switch {
	case path == "", path != include.Path && unconditional && plan.present[path] != nil:
		plan.removeLine(d.Span)
		plan.needToolkit(plan.runtimeHeader(), d)
		return
	case path != include.Path:
		plan.replace(between(include.Span.Start-1, include.Span.End+1), "<"+path+">")
	default:
		edits = -1
	}
	if unconditional && plan.present[path] == nil {
		plan.present[path] = &presentHeader{d.Span, edits}
	}
}

// mapped returns the target's path for an include, or "" if it goes away.
func (plan *includePlan) mapped(include token.Include) string {
	h, known := plan.sourceHeader(include.Path)
	target := plan.headerPath(h)
	standard, isStandard := strings.CutPrefix(include.Path, "cuda/std/")
	switch {
	case !known:
		return include.Path
	case h.Dropped:
		return ""
	case isStandard && !slices.Contains(hostOnlyInStd, standard):
		return standard
	case target == "":
		plan.fail(report.NoEquivalent, include.Span, "the header `%s` has no %s equivalent", include.Path, plan.To)
		return include.Path
	}
	plan.caveat(include.Span, h.Caveat)
	return target
}

// translateHeaderName maps a toolkit's header that is named at the start of a span, outside an #include.
func (p *pass) translateHeaderName(span ast.Span) {
	include, ok := p.Tokens.HeaderName(span)
	isOwn := func(h *unit.Header) bool { return path.Base(h.Path) == path.Base(include.Path) }
	if !ok || include.Quoted && slices.ContainsFunc(p.Headers, isOwn) {
		return
	}
	if h, known := p.sourceHeader(include.Path); known && p.headerPath(h) != "" {
		p.replace(include.Span, p.headerPath(h))
	}
}
