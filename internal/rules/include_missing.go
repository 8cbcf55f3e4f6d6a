package rules

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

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
		if !isDirective || d.Name == "define" && !plan.native.has(d.Start) && !plan.frozen.has(d.Start) || isInclude && include.Quoted && !IsToolkitHeader(include.Path) || plan.Included[d.Start] != nil {
			plan.preamble = file.Tokens[i].Start
			break
		}
		i = d.Limit
	}
}

// aboveComments returns the start of a token's line, or of the comment that belongs to it.
func (plan *includePlan) aboveComments(t token.Token) ast.Pos {
	start := t.Start
	comments := plan.Tokens.Comments
	for _, comment := range slices.Backward(comments[:sort.Search(len(comments), func(i int) bool { return comments[i].End > start })]) {
		gap := plan.text(between(comment.End, start))
		breaks := strings.Count(gap, "\n") + strings.Count(gap, "\r") - strings.Count(gap, "\r\n")
		if breaks > 1 || breaks == 1 && t.InDirective {
			break
		}
		start = comment.Start
	}
	return plan.lineStart(start)
}

// complete adds the includes that are missing.
func (plan *includePlan) complete() {
	at, text := plan.top, ""
	runtime := plan.present[plan.runtimeHeader()]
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
	plan.addLines(at, text)
	plan.addLines(plan.top, plan.switchDefinitions())
}

func (plan *includePlan) addLines(at ast.Pos, text string) {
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
	plan.eachWord(func(_ token.Word, text string) bool {
		_, isVector := dialect.VectorType(text, ast.CUDA)
		return (slices.Contains(deviceWords, text) || isVector) && plan.Macros.Lookup(text) == nil && !plan.Info.Declares(text)
	}, func(i int) {
		t := plan.Tokens.At(i)
		needed = needed || !t.InDirective && !plan.isConditional(plan.Tokens, t.Start)
	})
	return needed || len(plan.toolkitIncludes()) == 0 && plan.needsUnconditionally(plan.runtimeHeader())
}

// includedByVendorBranch reports whether a hand-written branch for the target includes the runtime's header.
func (plan *includePlan) includedByVendorBranch() bool {
	return slices.ContainsFunc(plan.Tokens.Directives, func(d token.Directive) bool {
		include, ok := plan.Tokens.Include(d)
		return ok && include.Path == plan.runtimeHeader() && plan.native.has(d.Start) && d.Start < plan.preamble &&
			(!plan.isUnit() || !plan.testsPlatform(plan.branchAround(d.Start).Of))
	})
}

// testsPlatform looks for __HIP_PLATFORM_AMD__ and its like, which the runtime's header itself defines.
func (p *pass) testsPlatform(c *token.Conditional) bool {
	return slices.ContainsFunc(c.Branches, func(branch *token.Branch) bool {
		return strings.Contains(p.text(branch.Directive), "__HIP_PLATFORM_")
	})
}

func (plan *includePlan) needsUnconditionally(header string) bool {
	return slices.ContainsFunc(plan.needs, func(n need) bool {
		return n.header == header && n.toolkit && !plan.inDirective(n.Start) && !plan.isConditional(plan.Tokens, n.Start)
	})
}

func (plan *includePlan) otherToolkitIncludes() (text string) {
	seen := []string{plan.runtimeHeader()}
	for _, n := range plan.needs {
		if n.toolkit && !slices.Contains(seen, n.header) {
			if seen = append(seen, n.header); plan.present[n.header] == nil {
				text += "#include <" + n.header + ">\n"
			}
		}
	}
	return text
}
