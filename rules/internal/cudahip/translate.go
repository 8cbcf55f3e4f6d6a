package cudahip

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/asynccopy"
	"github.com/kernport/kernport/rules/internal/cudahip/amdgpu"
	"github.com/kernport/kernport/rules/internal/cudahip/aten"
	"github.com/kernport/kernport/rules/internal/cudahip/cccl"
	"github.com/kernport/kernport/rules/internal/cudahip/integers"
	"github.com/kernport/kernport/rules/internal/cudahip/library"
	"github.com/kernport/kernport/rules/internal/cudahip/nvcconly"
	"github.com/kernport/kernport/rules/internal/cudahip/rtc"
	"github.com/kernport/kernport/rules/internal/cudahip/vectortypes"
	"github.com/kernport/kernport/rules/internal/cudahip/wavefront"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Rules is in order of precedence.
var Rules = []pass.Any{
	&meaning.OwnNames, &meaning.DeviceShadows, &meaning.HostShadows, &asynccopy.Names, &asynccopy.Waits, &libcuAtomics, &amdFences,
	&rtc.Strings, &launchBrackets, &launchMacros, &launchBounds,
	&pastedNames, &collapsedTypes, &collapsedLabels, &driverStatus,
	&wavefront.Rule, &cccl.CUBWarps, &cccl.CUBNames, &cccl.ThrustSystems, &cccl.Backports, &groupWidth, &aten.Warps,
	&warpLanes, &warpMasks, &blockAtomics, &atomicOverloads, &deviceOverloads, &callForms, &deviceProperties, &pointerAttributes,
	&amdgpu.Images, &amdgpu.SurfaceModes, &amdgpu.TextureForms, &amdgpu.Float8, &amdgpu.DeviceLaunches, &amdgpu.Limits, &amdgpu.SpinLocks, &amdgpu.LastError,
	&library.ComputeTypes, &library.ScaleTypes, &library.EntryPoints, &library.Signatures, &library.Members, &library.CallingConventions,
	&memberOrder, &integers.Enumerators, &integers.Statuses, &integers.Handles,
	&meaning.WarpMatrices, &meaning.CarryChains, &meaning.InlinePTX, &amdAssembly,
	&takenNames, &ownOverloads, &vectorOperators, &vectorValues, &vectorConstructors, &vectortypes.Layout, &vectortypes.SignedLanes, &dim3Conversions,
	&halfValues, &halfBits, &halfComparisons, &halfConversions, &minMax, &bitCounts,
	&constexprCalls, &strictCXX,
	&nvcconly.DevicePassQualifiers, &nvcconly.MatchingQualifiers, &nvcconly.SharedObjects, &nvcconly.MissingReturn,
	&nvcconly.VariableArrays, &nvcconly.HeaderMacros, &nvcconly.LooseSyntax, &nvcconly.InheritedCalls, &nvcconly.LiteralTypes,
	&absentLabels, &headerGuards, &namespaces, &apiNames, &lostIncludes, &meaning.SkippedText,
	&featureTests, &standardIncludes, &meaning.Includes, &rtc.Headers, &deadBranches,
}

type (
	rule  = pass.Rule[*state]
	hooks = []pass.Hook[*state]
)

// state is a pass between CUDA and HIP.
type state struct {
	*pass.Pass
	conversions16 conversions16
	// macroComparisons holds the comparisons in the file's macros, by the end of the left operand. One is nil once it has HIP's meaning.
	macroComparisons map[ast.Pos]*ast.Binary
	collapse
	// switches holds the user's macros that must be defined for their branches for the target to be taken.
	switches []string
	// leftToVendor holds the conditionals with a branch that is left to the source's compiler.
	leftToVendor map[*token.Conditional]bool

	// These are worked out when first asked for.
	halves        *bool
	marks         *meaning.Evidence
	sourceSupport map[string]bool
}

// Translate parses what the rules need of a file, and runs them.
func Translate(file *pass.Pass) translation.Output {
	p := &state{Pass: file}
	p.Translate = Translate
	p.Surround(p.Survey.Context(), p.Survey.UnbuiltStandIns)
	return p.run(p.skim())
}

func (p *state) run(rules []pass.Any) translation.Output {
	if len(p.Tokens.Directives) > 0 {
		p.switches = p.Survey.Switches()
	}
	if !p.NativeWarp {
		p.Warp = p.Survey.Warp()
		p.NativeWarp = p.Warp.Wavefront
	}
	p.findVendorBranches()
	if p.ReadControls(); p.From == 0 {
		p.From = p.detect()
	}
	p.Tree.Dialect = p.From
	pass.Run(p, pass.Serving(rules, p.From, p.To))
	p.joinReleaseWarnings()
	return translation.Output{From: p.From, Edits: p.Edits, Frozen: p.Frozen, Support: p.SupportFiles()}
}
