package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/rules/internal/names"
	"github.com/kernport/kernport/rules/internal/support"
)

var includes = rule{
	Name: "includes",
	Doc: "Maps the toolkit's headers, follows the renaming of included .cu and .hip files, and adds the runtime's " +
		"header and the support headers where they are needed. A header of yours is never taken for the toolkit's.",
	Targets: bothWays,
	Sources: anyDialect,
	Always:  true,
	Finish: func(p *pass) {
		plan := &includePlan{pass: p}
		plan.findTop()
		for _, d := range p.Tokens.Directives {
			if include, ok := p.Tokens.Include(d); ok && !p.frozen.has(d.Start) {
				plan.translate(d, include)
			}
		}
		p.eachUse("__has_include", plan.translateProbe)
		plan.complete()
	},
}

// IsToolkitHeader reports whether an #include's path is that of a CUDA or HIP header.
// It is for kernport's own stages.
func IsToolkitHeader(path string) bool {
	_, inCUDA := names.HeaderFromCUDA(path)
	_, inHIP := names.HeaderFromHIP(path)
	return inCUDA || inHIP || strings.HasPrefix(path, "cooperative_groups/")
}

// IsSupportHeader reports whether a path is that of one of the headers that kernport writes.
// It is for kernport's own stages.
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
	files := []*token.File{p.Tokens}
	for _, h := range p.Headers {
		files = append(files, h.Tokens)
	}
	return files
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
	present []presentHeader
	// earlier holds the directives that include support headers.
	earlier map[string]ast.Span
}

type presentHeader struct {
	path      string
	directive ast.Span
	// edit is the index of the edit that maps its path, or -1.
	edit int
}

// findTop passes over the opening comment, #pragma once and the include guard.
func (plan *includePlan) findTop() {
	file, next := plan.Tokens, 0
	guard := includeGuard(file)
	plan.top = plan.lineStart(ast.Pos(min(len(token.BOM), len(file.Source))))
	if !strings.HasPrefix(file.Source, token.BOM) {
		plan.top = 0
	}
	for i, d := range file.Directives {
		opening := guard >= 0 && i <= guard+1 || d.Name == "pragma" && plan.spelling(d.First+2) == "once"
		if d.First != next || !opening {
			break
		}
		next, plan.top = d.Limit, plan.nextLine(d.End)
	}
	plan.preamble = ast.Pos(len(file.Source))
	if next < len(file.Tokens) {
		plan.top = max(plan.top, plan.aboveComments(file.Tokens[next]))
	}
	for i := next; i < len(file.Tokens); {
		d, isDirective := file.DirectiveAt(file.Tokens[i].Start)
		include, isInclude := file.Include(d)
		if !isDirective || d.Name == "define" || isInclude && include.Quoted && !IsToolkitHeader(include.Path) || plan.Included[d.Start] != nil {
			plan.preamble = file.Tokens[i].Start
			break
		}
		i = d.Limit
	}
}

// aboveComments returns the start of a token's line, or of the comment that belongs to it.
func (plan *includePlan) aboveComments(t token.Token) ast.Pos {
	start := t.Start
	for _, comment := range slices.Backward(plan.Tokens.Comments) {
		if comment.End > start {
			continue
		}
		breaks := strings.Count(plan.text(between(comment.End, start)), plan.Tokens.LineEnd())
		if breaks > 1 || breaks == 1 && t.InDirective {
			break
		}
		start = comment.Start
	}
	return plan.lineStart(start)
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
	unconditional := !isConditional(plan.Tokens, d.Start)
	switch {
	case path == "", path != include.Path && unconditional && plan.has(path) != nil:
		plan.removeLine(d.Span)
		plan.needToolkit(plan.runtimeHeader(), d)
		return
	case path != include.Path:
		plan.replace(between(include.Span.Start-1, include.Span.End+1), "<"+path+">")
	default:
		edits = -1
	}
	if unconditional {
		plan.present = append(plan.present, presentHeader{path, d.Span, edits})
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

func (plan *includePlan) translateProbe(i int) {
	d, _ := plan.Tokens.DirectiveAt(plan.Tokens.At(i).Start)
	if plan.kind(i+1) != token.LParen || i+2 >= d.Limit {
		return
	}
	if include, ok := plan.Tokens.HeaderName(between(plan.Tokens.At(i+2).Start, d.End)); ok && !include.Quoted {
		if h, known := plan.sourceHeader(include.Path); known && plan.headerPath(h) != "" {
			plan.replace(include.Span, plan.headerPath(h))
		}
	}
}

func (plan *includePlan) has(path string) *presentHeader {
	if i := slices.IndexFunc(plan.present, func(h presentHeader) bool { return h.path == path }); i >= 0 {
		return &plan.present[i]
	}
	return nil
}

// complete adds the includes that are missing.
func (plan *includePlan) complete() {
	at, text := plan.top, ""
	runtime := plan.has(plan.runtimeHeader())
	switch {
	case runtime != nil && (runtime.directive.Start < plan.preamble || plan.To == ast.CUDA && plan.isUnit()):
		if runtime.directive.Start < plan.preamble {
			at = plan.nextLine(runtime.directive.End)
		}
	case runtime != nil && (runtime.edit < 0 || !plan.isUnit()):
	case plan.needsRuntime():
		// nvcc reads its runtime's header before anything else, and HIP's must come as early.
		text = "#include <" + plan.runtimeHeader() + ">\n"
		if runtime != nil {
			plan.edits = slices.Delete(plan.edits, runtime.edit, runtime.edit+1)
			plan.removeLine(runtime.directive)
		}
	}
	text += plan.otherToolkitIncludes() + plan.supportIncludes()
	if text == "" {
		return
	}
	if source := plan.Tokens.Source; int(at) == len(source) && at > 0 && !strings.ContainsAny(source[at-1:], "\r\n") {
		text = "\n" + strings.TrimSuffix(text, "\n")
	} else if next := plan.Tokens.At(plan.Tokens.Index(at)); at == plan.top && !next.InDirective && next.Kind != token.None {
		text += "\n"
	}
	// First, so that it comes before other insertions there.
	plan.edits = slices.Insert(plan.edits, 0, plan.editOf(between(at, at), text))
}

var deviceWords = strings.Fields("__global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ " +
	"__align__ threadIdx blockIdx dim3")

func (plan *includePlan) needsRuntime() bool {
	switch {
	case plan.From == plan.To:
		return false
	case plan.isUnit() || plan.From == ast.OpenCL:
		return plan.To == ast.HIP && len(plan.Tokens.Tokens) > 0 && !plan.includedByVendorBranch()
	case plan.To == ast.CUDA || plan.includedByVendorBranch():
		return false
	}
	// A header that relies on nvcc's implicit include.
	needed := false
	plan.eachWord(func(w token.Word, text string) bool {
		_, isVector := dialect.VectorType(text, ast.CUDA)
		return (slices.Contains(deviceWords, text) || isVector) && plan.Macros.Lookup(text) == nil && !plan.Info.Declares(text)
	}, func(i int) {
		t := plan.Tokens.At(i)
		needed = needed || !t.InDirective && !isConditional(plan.Tokens, t.Start)
	})
	return needed || len(plan.toolkitIncludes()) == 0 && plan.needsUnconditionally(plan.runtimeHeader())
}

// includedByVendorBranch reports whether a hand-written branch for the target includes the runtime's header.
func (plan *includePlan) includedByVendorBranch() bool {
	return slices.ContainsFunc(plan.Tokens.Directives, func(d token.Directive) bool {
		include, ok := plan.Tokens.Include(d)
		return ok && include.Path == plan.runtimeHeader() && plan.native.has(d.Start) && d.Start < plan.preamble
	})
}

func (plan *includePlan) needsUnconditionally(header string) bool {
	return slices.ContainsFunc(plan.needs, func(n need) bool {
		return n.header == header && n.toolkit && !plan.inDirective(n.Start) && !isConditional(plan.Tokens, n.Start)
	})
}

func (plan *includePlan) otherToolkitIncludes() (text string) {
	seen := []string{plan.runtimeHeader()}
	for _, n := range plan.needs {
		if n.toolkit && !slices.Contains(seen, n.header) {
			if seen = append(seen, n.header); plan.has(n.header) == nil {
				text += "#include <" + n.header + ">\n"
			}
		}
	}
	return text
}

func (plan *includePlan) supportIncludes() string {
	var needed []string
	for _, n := range plan.needs {
		if !n.toolkit && !slices.Contains(needed, n.header) {
			needed = append(needed, n.header)
		}
	}
	slices.Sort(needed)
	kept := plan.keepEarlierSupport(support.Closure(needed))
	needed = slices.DeleteFunc(needed, func(header string) bool { return slices.Contains(kept, header) })
	var text strings.Builder
	if plan.SupportPath == "" {
		for _, header := range support.Closure(needed) {
			if !slices.Contains(kept, header) {
				text.WriteString("\n" + support.Inlined(header))
			}
		}
		return text.String()
	}
	for _, header := range needed {
		text.WriteString(`#include "` + path.Join(plan.SupportPath, header) + "\"\n")
	}
	plan.support = append(plan.support, needed...)
	return text.String()
}

// keepEarlierSupport removes the support headers of an earlier translation the other
// way, unless something may still use them. It returns those that stay.
func (plan *includePlan) keepEarlierSupport(needed []string) (kept []string) {
	stays := func(header string) bool {
		return plan.From == plan.To || plan.usesSupport || slices.Contains(needed, header) || !plan.isUnit() && plan.To == ast.HIP
	}
	for _, header := range support.Names() {
		if span, included := plan.earlier[header]; included && stays(header) {
			kept, plan.support = append(kept, header), append(plan.support, header)
		} else if included {
			plan.removeLine(span)
		}
		if span, inlined := plan.inlined[header]; inlined && stays(header) {
			kept = append(kept, header)
		} else if inlined {
			plan.edits = append(plan.edits, plan.editOf(span, ""))
		}
	}
	return kept
}

func (p *pass) supportFiles() map[string]string {
	if p.support == nil {
		return nil
	}
	files := map[string]string{}
	for _, header := range support.Closure(p.support) {
		files[path.Join(support.Folder, header)] = support.Text(header)
	}
	return files
}
