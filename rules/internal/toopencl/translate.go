package toopencl

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/librariesovercuda"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/asynccopy"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/classes"
	"github.com/kernport/kernport/rules/internal/toopencl/rocm"
)

// Rules is in order of precedence. Each stage runs those that name it.
var Rules = []pass.Any{
	&unitNames, &declareTextures, &rocm.Refusals, &rocm.Headers, &rocm.Fusion, &rocm.BlockBarriers,
	&lockstepMacros, &templateInstances, &kernelsOnly, &cxxLongsApart, &cxxLongTwins, &asynccopy.Waits, &meaning.WarpMatrices, &meaning.InlinePTX, &otherAssembly, &plainlyCXX,
	&lowerClasses, &lowerLambdas, &lowerReferences,
	&storedAddresses, &cxxAsserts, &failureMacros, &failureReturns, &failureNames, &clocks, &placedVariables,
	&plainGroups, &cxxGroups, &lockstepBranches, &lockstepAccesses, &lockstepBarriers, &lockstepHeads, &lockstepFlags, &lockstepLines, &warpScratch,
	&meaning.OwnNames, &hostCode, &meaning.DeviceShadows, &meaning.HostShadows, &meaning.SkippedText,
	&textureSupport, &hostTextures,
	&atomicsToOpenCL, &plainC, &cTypes, &warpCalls, &sharedMemory, &functionQualifiers, &indexBuiltins, &barriers, &mathCalls,
	&macroTypes, &extremeReferences, &conversions, &openCLVectors, &symbolKernels, &openCLNames,
	&cxxLimits, &cxxQualifiers, &cxxSharedMemory, &cxxDeduction, &cxxChoices, &cxxNames,
	&hostLaunches, &hostVariables, &hostInstances, &cubNames, &hostNames,
	// The rule for pointers' spaces clones functions when it finishes, so only the prologue and the layout may follow it.
	&pointerSpaces, &openCLPrologue, &leftoverBlanks,
}

func (p *state) runStage(stage pass.Stage) {
	pass.Run(p, slices.DeleteFunc(pass.Serving(Rules, p.From, p.To), func(r pass.Any) bool { return r.About().Stages&stage == 0 }))
}

type (
	rule  = pass.Rule[*state]
	hooks = []pass.Hook[*state]
)

// state is a pass towards OpenCL.
type state struct {
	*pass.Pass
	cl openCLOutput
	// wholeConditionals gives the span of the conditional that has a directive at each place, once asked for.
	wholeConditionals map[ast.Pos]ast.Span
	// libraryFiles holds the texts of kernport's libraries that have been gathered.
	libraryFiles map[string]*token.File
}

// openCLOutput is what the rules towards OpenCL share.
type openCLOutput struct {
	attempt
	graph  sema.CallGraph
	spaces *sema.Spaces
	// version is the one that eachVersion is at, and clones holds each one's own edits.
	version *sema.Version
	clones  map[*sema.Version][]edit.Edit
	// passed holds the shared variables whose declarations are moved or become parameters.
	passed               map[*ast.Declarator]bool
	features, extensions []string
	// placed gives the names of the variables that cl_variables.h serves.
	placed map[*ast.Declarator]string

	// These are worked out when first asked for: the words in macros' bodies, and the answers of isNamedByHost and anyDeducesReferent.
	macroWords  map[token.Word]bool
	namedByHost map[string]bool
	deducing    map[argumentPlace]bool
	// templated leads from the name of a function template's parameter to the function's declarator.
	templated map[ast.Pos]ast.Pos
	// lastConstant and lastVariable are what namesVariable found last, which answers for the rest of a chain of casts.
	lastConstant, lastVariable ast.Span
	// variableMacros holds the answers of macroNamesVariable, and idleTypes what refuseIdleTypes has found.
	variableMacros map[string]bool
	idleTypes      []ast.Span
	// givenNames holds the names that overloads have got in this step.
	givenNames map[string]bool
	// trial is set while rules run only to show their decisions.
	trial *decisions
}

// An attempt is one way to translate a unit's device code, as far as it has come.
type attempt struct {
	text    *gather.Text
	program *translation.Program
	// file is the unit as it is written.
	file  *pass.Pass
	isCXX bool
	// lean leaves out the device functions that no kernel uses.
	lean    bool
	hasCode bool
	// fansOut is set if there are too many calls to infer address spaces, which C++ for OpenCL does without.
	fansOut bool
	// returnsOnFailure is set once asserts and traps have become returns, and storesAddresses if a kernel stores that of a variable which units may share.
	returnsOnFailure, storesAddresses bool
	// named holds the device variables that host code names, and undefined the functions that another unit must have.
	named     map[string]bool
	undefined []string
	// hostTypes holds the library's headers for types that the host may give to a kernel template.
	hostTypes []string
	notes     []note
	lowering  classes.Lowering
	// expansionRounds counts the times that macro-types has run.
	expansionRounds int
	// The last step sets what the host code must give the kernels.
	embedding
}

func (a attempt) whole() bool { return a.program != nil }

// A note is a diagnostic about a place in a user's file.
type note struct {
	report.Entry
	file gather.File
	idle *gather.Branch
}

func (n note) isError() bool { return n.Severity == diag.Error }

func (a attempt) failed() bool { return slices.ContainsFunc(a.notes, note.isError) }

// Read parses a file of CUDA or HIP in full, and tells which of the two it is.
func Read(p *pass.Pass) {
	p.Parse(ast.CUDA)
	p.FindDisabledBranches()
	if p.ReadControls(); p.From == 0 && rocm.IsModelled(p) {
		p.From = ast.HIP
	} else if p.From == 0 {
		p.From = (&state{Pass: p}).detectVendor()
	}
	p.Tree.Dialect = p.From
}

// Translate splits a file into kernels and host code.
func Translate(file *pass.Pass) translation.Output {
	Read(file)
	p := &state{Pass: file}
	output := translation.Output{From: p.From, Support: map[string]string{}}
	if p.isTranslatedHostCode() {
		return output
	}
	p.cl.program = p.Program
	if p.Program == nil || p.Program.Stem != "" && slices.ContainsFunc([]string{"__global__", "__device__", "__constant__", "__managed__"}, p.AnyFileMentions) {
		a := p.translateKernels()
		p.cl.notes = a.notes
		if p.cl.embedding = a.embedding; a.hasCode || p.Program == nil {
			maps.Copy(output.Support, a.support)
			if a.storesAddresses {
				p.cl.needs = append(p.cl.needs, "stores_variable_addresses")
			}
			output.Kernels = &translation.Kernels{Text: a.text, Extension: cmp.Or(a.extension, ".cl"), Diagnostics: p.diagnosticsOf(a.notes)}
		} else {
			p.cl.embedding = embedding{}
		}
	}
	if p.Program != nil {
		p.runStage(pass.WriteHost)
		output.Edits = p.Edits
		p.addRuntimeFiles(output.Support)
	}
	return output
}

// translateKernels prefers OpenCL C to C++, and all of the code to the part that is used.
func (p *state) translateKernels() (best attempt) {
	if rocm.WatchesRaces(p.Pass) {
		// Races are counted by changes to the LLVM IR, which only C++ for OpenCL has.
		return p.tryBranches(attempt{program: p.Program, lean: true, isCXX: true})
	}
	for _, lean := range []bool{false, true} {
		plain := p.tryBranches(attempt{program: p.Program, lean: lean})
		if best = plain; plain.failed() && p.CLStd != dialect.CL12 && plain.needsCXX() && (plain.fansOut || !plain.passesLimit()) {
			best = p.tryBranches(attempt{program: p.Program, lean: lean, isCXX: true})
			reason := plain.withObstacle(plain.notes[slices.IndexFunc(plain.notes, note.isError)])
			reason.Entry = report.Entry{Kind: report.NeedsCompile, Severity: diag.Warning, Span: reason.Span, Message: "the kernels become C++ for OpenCL: " + reason.Message}
			if !best.failed() {
				best.notes = append(best.notes, reason)
			}
		}
		if !best.failed() || best.passesLimit() {
			break
		}
	}
	if best.whole() {
		// The runtime sets arguments and precision flags, so those warnings are dropped.
		best.notes = slices.DeleteFunc(best.notes, func(n note) bool { return n.Kind == report.KernelInterface || n.Kind == report.Precision })
	}
	return best
}

// finally marks the error just made at a place as one that C++ for OpenCL would not avoid.
func (p *state) finally(at ast.Node) {
	if last := len(p.Log.Entries) - 1; last >= 0 && p.Log.Entries[last].Span == at.Range() {
		p.Log.Entries[last].Final = true
	}
}

func (a attempt) passesLimit() bool {
	return slices.ContainsFunc(a.notes, func(n note) bool { return n.Kind == report.Limit && n.idle == nil })
}

// needsCXX reports whether the errors are all of things that C++ for OpenCL may have.
func (a attempt) needsCXX() bool {
	return !slices.ContainsFunc(a.notes, func(n note) bool { return n.isError() && n.idle == nil && n.Final })
}

// tryBranches leaves out the #if branches that fail and are not taken, and brings in the units that define what is called.
func (p *state) tryBranches(start attempt) attempt {
	omitted, units := map[gather.Place]bool{}, []gather.File{{Path: p.Path, Tokens: p.Tokens}}
	var warnings []note
	for {
		a, known := p.try(start, units, omitted), len(omitted)+len(units)
		for _, name := range a.undefined {
			if h := p.Survey.Definer(name); h != nil && !slices.ContainsFunc(units, func(f gather.File) bool { return f.Path == h.Path }) {
				units = append(units, gather.File{Path: h.Path, Tokens: h.Tokens})
			}
		}
		isStuck := slices.ContainsFunc(a.notes, func(n note) bool { return n.isError() && n.idle == nil }) && !a.isCXX && p.CLStd != dialect.CL12
		for _, n := range a.notes {
			if n.isError() && n.idle != nil && !omitted[n.idle.Place] && !isStuck {
				if omitted[n.idle.Place] = true; n.idle.Optional {
					warnings = append(warnings, omittedBranch(n.idle.Place, n.Message))
				}
			}
		}
		if known == len(omitted)+len(units) {
			a.notes = append(slices.DeleteFunc(a.notes, func(n note) bool { return n.idle != nil && a.failed() }), warnings...)
			return a
		}
	}
}

func (p *state) try(a attempt, units []gather.File, omitted map[gather.Place]bool) attempt {
	var fits bool
	a.named, a.file = map[string]bool{}, p.Pass
	if a.text, fits = p.gatherUnits(units, omitted, &a); !fits {
		entry := report.Entry{Kind: report.Limit, Severity: diag.Error, Message: "the file includes too many others", Final: true}
		a.notes = []note{{Entry: entry, file: units[0]}}
	}
	// An attempt holds nothing of a stage's tokens or tree, so the next stage can have their memory.
	var last *pass.Pass
	release := func() {
		if last != nil {
			last.Release()
			last = nil
		}
	}
	defer release()
	step := func(stage pass.Stage) {
		if last != nil && last.Tokens.Source == a.text.Source {
			last = last.Again()
		} else {
			release()
			last = pass.New(p.parsed(p.Loader.BorrowAlone(p.Path, a.text.Source, p.Detail())), p.Settings)
		}
		a = p.step(a, last, stage)
	}
	if len(units) > 1 {
		step(pass.SeparateUnits)
	}
	step(pass.DeclareTextures)
	if step(pass.ExpandMacros); !a.isCXX {
		step(pass.Instantiate)
	}
	// A call that is renamed may set two more functions apart.
	for before := (*gather.Text)(nil); a.isCXX && before != a.text && !a.failed(); step(pass.SeparateLongs) {
		before = a.text
	}
	if step(pass.SelectKernels); !a.hasCode && a.whole() {
		return a
	}
	if !a.isCXX {
		step(pass.LowerGroups)
	}
	if !a.isCXX && !a.failed() {
		// With no C++ to fall back to, the later steps add their errors.
		if lowerToC(&a, step); a.failed() && p.CLStd != dialect.CL12 {
			return a
		}
	}
	if a.isCXX {
		step(pass.PrepareCXX)
	} else if p.CLStd != dialect.CL12 {
		if step(pass.RefuseCXX); a.failed() {
			return a
		}
	}
	if !a.isCXX {
		step(pass.ExpandFailures)
		step(pass.ReturnOnFailure)
	}
	step(pass.JoinBranches)
	step(pass.RevealAccesses)
	step(pass.AddBarriers)
	step(pass.SimplifyControl)
	step(pass.PredicateControl)
	step(pass.LayOutControl)
	if a.isCXX {
		step(pass.WriteCXX)
		return a
	}
	step(pass.AddScratch)
	// The last round changes nothing, so the next step has its tree, with the types that it found.
	for before := (*gather.Text)(nil); before != a.text; step(pass.TypeMacros) {
		before = a.text
	}
	step(pass.WriteC)
	a.text = p.finishedC(a.text, a.whole())
	return a
}

// commonStages are the same for OpenCL C and C++ for OpenCL, so their errors hold for both, unless templates or classes have been rewritten.
const commonStages = pass.DeclareTextures | pass.ExpandMacros | pass.SelectKernels | pass.JoinBranches | pass.AddBarriers | pass.SimplifyControl | pass.PredicateControl

// step rewrites the text with the rules of one stage.
func (p *state) step(a attempt, over *pass.Pass, stage pass.Stage) attempt {
	inner, u := &state{Pass: over}, over.Unit
	u.Log.Entries = nil
	inner.cl.attempt, inner.Gathered, inner.Conditionals = a, a.text, u.Tokens.Conditionals()
	inner.ReadControls()
	inner.runStage(stage)
	a = inner.cl.attempt
	for _, entry := range u.Log.Entries {
		place, last := a.text.Origin(entry.Span.Start), a.text.Origin(max(entry.Span.End-1, 0))
		idle, end := a.text.Idle(entry.Span.Start), place.Offset+1
		if last.File == place.File {
			end = max(end, last.Offset+1)
		}
		// C++ for OpenCL ends a failed thread without the returns, which may be what lockstep refuses.
		entry.Final = entry.Final || stage&commonStages != 0 && !a.returnsOnFailure && !a.isInstantiated && !a.lowering.Active || entry.Kind == report.ShadowMisuse
		if entry.Span = spans.Between(place.Offset, min(end, ast.Pos(len(place.File.Tokens.Source)))); entry.Kind != report.Control {
			a.notes = append(a.notes, note{entry, place.File, idle})
		}
	}
	// Rules need not agree on code that one of them has refused.
	if text, err := a.text.Edit(inner.Edits, p.Tokens.LineEnd()); err == nil {
		a.text = text
	} else if !a.failed() {
		panic(err)
	}
	return a
}

func (p *state) diagnosticsOf(notes []note) (all []diag.Diagnostic) {
	logs := map[string]*report.Log{}
	var order []*report.Log
	for _, n := range notes {
		if logs[n.file.Path] == nil {
			name := n.file.Path
			if name != p.Path {
				name = unit.Shown(name)
			}
			logs[n.file.Path] = report.NewLog(name, n.file.Tokens.Source)
			order = append(order, logs[n.file.Path])
		}
		logs[n.file.Path].Entries = append(logs[n.file.Path].Entries, n.Entry)
	}
	for _, log := range order {
		all = append(all, log.Listed(p.EveryPlace)...)
	}
	return all
}

// settledMacros are those that the device's compiler would have, with the releases that the runtime presents.
var settledMacros = map[string]string{
	"__cplusplus": "201703L", "__GNUC__": "12", "__GNUC_MINOR__": "0", "__linux__": "1", "__unix__": "1", "__x86_64__": "1", "__LP64__": "1",
	"__clang__": "", "_WIN32": "", "_WIN64": "", "_MSC_VER": "", "__APPLE__": "", "__INTEL_COMPILER": "", "_OPENMP": "", "__SIZEOF_INT128__": "",
	"KERNPORT_TO_OPENCL": "1", // for the support headers of a HIP port
	"__OPENCL_VERSION__": "", "__OPENCL_C_VERSION__": "", "__OPENCL_CPP_VERSION__": "", "__SYCL_DEVICE_ONLY__": "",
	"__CUDA_ARCH__": "800", "CUDA_VERSION": "12050", "CUDART_VERSION": "12050", "__CUDART_API_VERSION": "12050", "__CUDA_API_VERSION": "12050",
	"__CUDACC_VER_MAJOR__": "12", "__CUDACC_VER_MINOR__": "5", "__CUDACC_VER_BUILD__": "0",
	"HIP_VERSION": "50200000", "HIP_VERSION_MAJOR": "5", "HIP_VERSION_MINOR": "2", "HIP_VERSION_PATCH": "0",
	"__CUDA__": "", "__CUDACC_RTC__": "", "__CUDACC_RDC__": "", "__HIPCC_RTC__": "", "__HCC__": "", "__NVPTX__": "", "__AMDGCN__": "", "__AMDGPU__": "",
	"__HIP_PLATFORM_NVIDIA__": "", "__HIP_PLATFORM_NVCC__": "", librariesovercuda.DeviceMacro: "1",
}

// deviceMacro gives the value of a macro that the source's compiler sets, or "" if it leaves it undefined.
func (p *state) deviceMacro(name string) (value string, known bool) {
	m, isVendors := names.VendorMacro(name)
	value, known = settledMacros[name]
	switch {
	case isVendors && (m.Vendor != p.From || m.Device && m.Platform):
		return "", true
	case isVendors && !known:
		return cmp.Or(value, "1"), true
	}
	return value, known
}
