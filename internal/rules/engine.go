package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
)

// A rule's hooks run in three rounds over all rules: Start, the tree's nodes, then Finish.
type rule struct {
	Name, Doc string
	Targets   []ast.Dialect
	// Sources lists the dialects that it reads. If it is nil, they are CUDA and HIP.
	Sources []ast.Dialect
	// Always is set if it also applies to code that is written for the target already.
	// Such a rule touches only what the target would reject.
	Always bool
	// When tells cheaply whether a file may need the rule. It may be nil.
	When func(*pass) bool

	Start  func(*pass)
	Call   func(*pass, *ast.Call)
	Node   func(*pass, ast.Node) // for nodes other than calls and leaves
	Finish func(*pass)
}

var (
	toHIP      = []ast.Dialect{ast.HIP}
	toCUDA     = []ast.Dialect{ast.CUDA}
	bothWays   = []ast.Dialect{ast.HIP, ast.CUDA}
	openCL     = []ast.Dialect{ast.OpenCL}
	anyDialect = []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL}
)

// all is in order of precedence: a rule claims the names that it rewrites, and later ones leave them.
var all = slices.Concat([]*rule{&ownNames, &fromCLHost}, shadowRules, scopeRules, fromOpenCLRules, toOpenCLRules, vendorRules)

// vendorRules translate between CUDA and HIP.
var vendorRules = []*rule{
	&sourceInStrings, &launchBrackets, &launchMacros, &launchBounds,
	&pastedNames, &collapsedTypes, &collapsedLabels, &driverStatus,
	&warpLanes, &warpMasks, &blockAtomics, &atomicOverloads, &callForms, &deviceProperties, &pointerAttributes,
	&inlinePTX, &amdAssembly,
	&ownOverloads, &vectorOperators, &vectorValues, &vectorLayout, &dim3Conversions, &halfValues, &minMax, &bitCounts,
	&constexprCalls, &strictCXX,
	&absentLabels, &headerGuards, &namespaces, &apiNames, &skippedText,
	&featureTests, &standardIncludes, &includes,
}

// Settings are the choices of one translation.
type Settings struct {
	From, To ast.Dialect
	// Oldest is the oldest release of the target that the output must build with.
	Oldest release.Version
	// Chosen is set if the user named that release.
	Chosen     bool
	NativeWarp bool
	// CLStd is the version of OpenCL C that is written.
	CLStd dialect.CLStd
	// CLFeatures holds the optional features of OpenCL that the user has turned on or off.
	CLFeatures clext.Features
	// Names holds the user's own mappings.
	Names map[string]string
	// SupportPath leads from the output file to the support headers' folder. If it
	// is empty, they are inlined.
	SupportPath string
	// Renames is set if included files that are inputs get their target's extension.
	Renames bool
	// Sibling returns the dialect of the other inputs, for a file that shows none. It may be nil.
	Sibling func() ast.Dialect
	// InOpenCL reports whether an input in OpenCL C includes a header. It may be nil.
	InOpenCL func(path string) bool
	// Loader reads the includes of a unit that goes to OpenCL.
	Loader *unit.Loader
	// Program is set if host code goes to OpenCL too. Otherwise only the kernels are written.
	Program *Program
	// HostLayer is set if the OpenCL host layer launches the kernels of OpenCL C. Each then takes a kernport_launch.
	HostLayer bool

	reworded reworded
	// parsesAll is for the test that skimming changes nothing.
	parsesAll bool
}

// Output is what Apply makes.
type Output struct {
	From  ast.Dialect
	Edits []edit.Edit
	// Support holds the headers that the edited file includes, by path from the output's root.
	Support map[string]string
	// Kernels is the file of device code, towards OpenCL. The edits then make the host code, if Settings.Program is set.
	Kernels *Kernels
	// Interfaces describes the file's own kernels that its -D macros leave in, if Settings.HostLayer is set.
	Interfaces []KernelInterface
}

// Apply parses a unit and runs the rules on it. Diagnostics go to the unit's log.
func Apply(u *unit.Unit, settings Settings) Output {
	p := &pass{Unit: u, Settings: settings, claimed: map[ast.Pos]bool{}}
	p.read()
	if p.To == ast.OpenCL && p.From != ast.OpenCL {
		return p.toOpenCL()
	}
	rules := all
	if p.plain {
		rules = plainRules
	}
	p.run(slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return !r.serves(p.From, p.To) }))
	p.joinReleaseWarnings()
	output := Output{From: p.From, Edits: p.edits, Support: p.supportFiles()}
	if p.fromCL != nil {
		return p.fromCL.finish(output)
	}
	return output
}

func (p *pass) run(rules []*rule) {
	active := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.When != nil && !r.When(p) })
	p.each(active, func(r *rule) func(*pass) { return r.Start })
	p.walk(active)
	p.each(active, func(r *rule) func(*pass) { return r.Finish })
	p.obeyControls()
	p.reportOverflow()
}

// reportOverflow speaks for the rules that take a macro which cannot be expanded to hold nothing.
func (p *pass) reportOverflow() {
	if use, failed := p.Macros.Overflow(); failed {
		p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return e.Message == macro.ErrTooLarge.Error() })
		p.Log.Entries = append(p.Log.Entries, report.Entry{Kind: report.Limit, Severity: diag.Error, Span: use, Message: macro.ErrTooLarge.Error(), Final: true})
	}
}

// Read parses a unit in the dialect given, or else in the one that it shows.
func Read(u *unit.Unit, from ast.Dialect) ast.Dialect {
	p := &pass{Unit: u, Settings: Settings{From: from, To: ast.OpenCL}}
	p.read()
	return p.From
}

func (p *pass) read() {
	if p.From == 0 && (isOpenCL(p.Path, p.Tokens) || isHeader(p.Path) && p.InOpenCL != nil && p.InOpenCL(p.Path)) {
		p.From = ast.OpenCL
	}
	p.words = lookUpWords(p.Tokens, p.To)
	switch {
	case p.From == ast.OpenCL:
		p.Parse(ast.OpenCL)
	case p.To == ast.OpenCL || p.parsesAll:
		p.Parse(ast.CUDA)
	default:
		p.skim()
	}
	if p.From != ast.OpenCL && p.To != ast.OpenCL {
		p.findVendorBranches()
	} else {
		p.findDisabledBranches()
	}
	p.readControls()
	if p.From == 0 && p.To == ast.OpenCL {
		p.From = p.detectVendor()
	} else if p.From == 0 {
		p.From = p.detect()
	}
	p.Tree.Dialect = p.From
}

func (r *rule) serves(from, to ast.Dialect) bool {
	reads := slices.Contains(r.Sources, from) || r.Sources == nil && from != ast.OpenCL
	return reads && slices.Contains(r.Targets, to) && (from != to || r.Always)
}

// mentioning is the When of a rule that acts on some words.
func mentioning(words ...string) func(*pass) bool {
	return func(p *pass) bool { return slices.ContainsFunc(words, p.mentions) }
}

// reaching is the When of a rule that acts on calls of some names, which macros may stand for.
func reaching(want func(name string) bool) func(*pass) bool {
	return func(p *pass) bool {
		return slices.ContainsFunc(p.Tokens.Words, want) || slices.ContainsFunc(p.aliasTargets(), want)
	}
}

func (p *pass) each(active []*rule, hook func(*rule) func(*pass)) {
	for _, p.rule = range active {
		if run := hook(p.rule); run != nil {
			run(p)
		}
	}
}

func (p *pass) walk(active []*rule) {
	onCall := slices.DeleteFunc(slices.Clone(active), func(r *rule) bool { return r.Call == nil })
	onNode := slices.DeleteFunc(slices.Clone(active), func(r *rule) bool { return r.Node == nil })
	if p.isRefused() {
		return
	}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident, *ast.Literal, *ast.Keyword:
			return false
		case *ast.Index, *ast.Paren, *ast.Block, *ast.ExprStmt, *ast.TypeName, *ast.Pointer:
			return true
		case *ast.Call:
			for _, p.rule = range onCall {
				p.rule.Call(p, n)
			}
		default:
			for _, p.rule = range onNode {
				p.rule.Node(p, n)
			}
		}
		return true
	})
}

// isRefused reports whether the file is too deep to have a tree.
func (p *pass) isRefused() bool {
	return len(p.Tree.Decls) == 1 && p.Tree.Decls[0].Range() == p.Tree.Span && p.Log.HasError(report.Limit)
}
