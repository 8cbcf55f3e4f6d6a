package meaning

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/rules/internal/pass"
)

func (plan *IncludePlan) supportIncludes() string {
	var needed []string
	for _, n := range plan.Needs {
		if !n.Toolkit && !slices.Contains(needed, n.Header) {
			needed = append(needed, n.Header)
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
	plan.Support = append(plan.Support, needed...)
	return text.String()
}

// keepEarlierSupport removes the support headers of an earlier translation the other
// way, unless something may still use them. It returns those that stay.
func (plan *IncludePlan) keepEarlierSupport(needed []string) (kept []string) {
	stays := func(header string) bool {
		return plan.From == plan.To || stillUses(plan.Pass, header) || slices.Contains(needed, header) || !plan.IsUnit() && plan.To == ast.HIP
	}
	if plan.earlier == nil && plan.Inlined == nil {
		return nil
	}
	// An inlined header has lost its includes, so what it needs stays with it.
	var used []string
	for header := range plan.Inlined {
		if stays(header) {
			used = append(used, header)
		}
	}
	used = support.Closure(used)
	for _, header := range support.Names() {
		if span, included := plan.earlier[header]; included && stays(header) {
			kept, plan.Support = append(kept, header), append(plan.Support, header)
		} else if included {
			plan.RemoveLine(span)
		}
		if span, inlined := plan.Inlined[header]; inlined && slices.Contains(used, header) {
			kept = append(kept, header)
		} else if inlined {
			plan.Edits = append(plan.Edits, plan.EditOf(span, ""))
		}
	}
	return kept
}

// stillUses reports whether the output has a name in kernport's namespace that a header may declare.
func stillUses(p *pass.Pass, header string) bool {
	if strings.HasPrefix(header, "opencl_") {
		return true // CUDA and HIP need them alike, and macros make some of their names
	}
	for _, part := range support.Closure([]string{header}) {
		text := support.Text(part)
		for name := range p.SupportNames {
			if strings.Contains(text, name) {
				return true
			}
		}
	}
	return false
}
