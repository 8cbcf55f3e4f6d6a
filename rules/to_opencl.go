package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/sema"
)

// The rule for pointers' spaces clones functions when it finishes, so only the prologue may follow it.
var toOpenCLRules = []*rule{
	&kernelsOnly, &plainC, &sharedMemory, &functionQualifiers, &indexBuiltins, &barriers, &mathCalls, &conversions,
	&openCLVectors, &openCLNames, &pointerSpaces, &openCLPrologue,
}

// openCLOutput is what the rules towards OpenCL share.
type openCLOutput struct {
	graph  sema.CallGraph
	spaces *sema.Spaces
	// version is the one that eachVersion is at, and clones holds each one's own edits.
	version *sema.Version
	clones  map[*sema.Version][]edit.Edit
	// passed holds the shared variables whose declarations are moved or become parameters.
	passed map[*ast.Declarator]bool
	// kept holds the declarations that are written.
	kept                 []ast.Stmt
	features, extensions []string
}

// needFeature makes OpenCL C 3.0 output check for an optional feature.
func (p *pass) needFeature(macro string, at ast.Node) {
	if p.CLStd == dialect.CL30 && p.reports(at) && !p.isFeatureStated(macro, at) && !slices.Contains(p.cl.features, macro) {
		p.cl.features = append(p.cl.features, macro)
	}
}

func (p *pass) needExtension(name string, at ast.Node) {
	// An extension that is on still needs its pragma.
	p.isFeatureStated(name, at)
	if p.reports(at) && !slices.Contains(p.cl.extensions, name) {
		p.cl.extensions = append(p.cl.extensions, name)
	}
}

var openCLPrologue = rule{
	Name:    "opencl-prologue",
	Doc:     "Starts the file with the extensions, the checks of optional features and the support headers that it needs.",
	Targets: openCL,
	Finish: func(p *pass) {
		var text strings.Builder
		for _, feature := range slices.Sorted(slices.Values(p.cl.features)) {
			text.WriteString("#ifndef " + feature + "\n#error \"these kernels need " + feature + "\"\n#endif\n")
		}
		for _, extension := range slices.Sorted(slices.Values(p.cl.extensions)) {
			text.WriteString("#pragma OPENCL EXTENSION " + extension + " : enable\n")
		}
		plan := &includePlan{pass: p}
		plan.findTop()
		if text.WriteString(plan.supportIncludes()); text.Len() == 0 {
			return
		}
		if removed, inside := p.frozen.at(plan.top); inside {
			plan.top = removed.Start
		}
		p.edits = slices.Insert(p.edits, 0, p.editOf(between(plan.top, plan.top), text.String()+"\n"))
	},
}

func isHeader(path string) bool {
	return dialect.OfPath(path) == 0 && !slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ""}, strings.ToLower(filepath.Ext(path)))
}
