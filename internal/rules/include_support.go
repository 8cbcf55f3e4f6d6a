package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/support"
)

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
		return plan.From == plan.To || plan.stillUses(header) || slices.Contains(needed, header) || !plan.isUnit() && plan.To == ast.HIP
	}
	if plan.earlier == nil && plan.inlined == nil {
		return nil
	}
	// An inlined header has lost its includes, so what it needs stays with it.
	var used []string
	for header := range plan.inlined {
		if stays(header) {
			used = append(used, header)
		}
	}
	used = support.Closure(used)
	for _, header := range support.Names() {
		if span, included := plan.earlier[header]; included && stays(header) {
			kept, plan.support = append(kept, header), append(plan.support, header)
		} else if included {
			plan.removeLine(span)
		}
		if span, inlined := plan.inlined[header]; inlined && slices.Contains(used, header) {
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

// stillUses reports whether the output has a name in kernport's namespace that a header may declare.
func (p *pass) stillUses(header string) bool {
	if strings.HasPrefix(header, "opencl_") {
		return true // CUDA and HIP need them alike, and macros make some of their names
	}
	for _, part := range support.Closure([]string{header}) {
		text := support.Text(part)
		for name := range p.supportNames {
			if strings.Contains(text, name) {
				return true
			}
		}
	}
	return false
}

// hasSupport reports whether the source has a support header from an earlier translation.
func (p *pass) hasSupport(header string) bool {
	if p.sourceSupport == nil {
		p.sourceSupport = map[string]bool{}
		for _, d := range p.Tokens.Directives {
			if include, ok := p.Tokens.Include(d); ok {
				p.sourceSupport[support.Included(include.Path)] = true
			}
		}
	}
	_, inlined := p.inlined[header]
	return inlined || p.sourceSupport[header]
}
