package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// A compilerMacro is one that only one vendor's compiler or headers define.
type compilerMacro struct {
	vendor ast.Dialect
	// counterpart is the other vendor's macro that is defined at the same times, if any.
	counterpart string
	// number is the macro of version.h that stands for its value.
	number string
	// device is set if it is defined only while device code is compiled.
	device bool
	// platform is set if it asks for one vendor's hardware on purpose.
	platform bool
}

var compilerMacros = map[string]compilerMacro{
	"__CUDACC__":           {vendor: ast.CUDA, counterpart: "__HIPCC__"},
	"__NVCC__":             {vendor: ast.CUDA, counterpart: "__HIPCC__"},
	"__CUDA__":             {vendor: ast.CUDA, counterpart: "__HIP__"},
	"__CUDACC_RTC__":       {vendor: ast.CUDA, counterpart: "__HIPCC_RTC__", device: true},
	"__CUDACC_RDC__":       {vendor: ast.CUDA, counterpart: "__CLANG_RDC__", device: true},
	"__CUDA_ARCH__":        {vendor: ast.CUDA, counterpart: "__HIP_DEVICE_COMPILE__", number: "KERNPORT_CUDA_ARCH", device: true},
	"CUDA_VERSION":         {vendor: ast.CUDA, number: "KERNPORT_CUDA_VERSION"},
	"CUDART_VERSION":       {vendor: ast.CUDA, number: "KERNPORT_CUDA_VERSION"},
	"__CUDACC_VER_MAJOR__": {vendor: ast.CUDA, number: "KERNPORT_CUDA_MAJOR"},
	"__CUDACC_VER_MINOR__": {vendor: ast.CUDA, number: "KERNPORT_CUDA_MINOR"},
	"__CUDACC_VER_BUILD__": {vendor: ast.CUDA, number: "KERNPORT_CUDA_BUILD"},
	"__CUDART_API_VERSION": {vendor: ast.CUDA, number: "KERNPORT_CUDA_VERSION"},
	"__CUDA_API_VERSION":   {vendor: ast.CUDA, number: "KERNPORT_CUDA_VERSION"},
	"__NVPTX__":            {vendor: ast.CUDA, device: true, platform: true},

	// clang always allows what these flags of nvcc do.
	"__CUDACC_EXTENDED_LAMBDA__":   {vendor: ast.CUDA, counterpart: "__HIPCC__"},
	"__CUDACC_RELAXED_CONSTEXPR__": {vendor: ast.CUDA, counterpart: "__HIPCC__"},

	"__HIP_PLATFORM_NVIDIA__": {vendor: ast.CUDA, platform: true},
	"__HIP_PLATFORM_NVCC__":   {vendor: ast.CUDA, platform: true},

	"__HIPCC__":              {vendor: ast.HIP, counterpart: "__CUDACC__"},
	"__HIP__":                {vendor: ast.HIP, counterpart: "__CUDACC__"},
	"__HIPCC_RTC__":          {vendor: ast.HIP, counterpart: "__CUDACC_RTC__", device: true},
	"__HIP_DEVICE_COMPILE__": {vendor: ast.HIP, counterpart: "__CUDA_ARCH__", device: true},
	"HIP_VERSION":            {vendor: ast.HIP, number: "KERNPORT_HIP_VERSION"},
	"HIP_VERSION_MAJOR":      {vendor: ast.HIP, number: "KERNPORT_HIP_MAJOR"},
	"HIP_VERSION_MINOR":      {vendor: ast.HIP, number: "KERNPORT_HIP_MINOR"},
	"HIP_VERSION_PATCH":      {vendor: ast.HIP, number: "KERNPORT_HIP_PATCH"},
	"__HIP_PLATFORM_AMD__":   {vendor: ast.HIP, platform: true},
	"__HIP_PLATFORM_HCC__":   {vendor: ast.HIP, platform: true},
	"__HCC__":                {vendor: ast.HIP, platform: true},
	"__AMDGCN__":             {vendor: ast.HIP, device: true, platform: true},
	"__AMDGPU__":             {vendor: ast.HIP, device: true, platform: true},
}

// restoredNumbers leads from version.h back to a vendor's own macro.
var restoredNumbers = map[string]string{
	"KERNPORT_CUDA_ARCH": "__CUDA_ARCH__", "KERNPORT_CUDA_VERSION": "CUDART_VERSION",
	"KERNPORT_CUDA_MAJOR": "__CUDACC_VER_MAJOR__", "KERNPORT_CUDA_MINOR": "__CUDACC_VER_MINOR__",
	"KERNPORT_CUDA_BUILD":  "__CUDACC_VER_BUILD__",
	"KERNPORT_HIP_VERSION": "HIP_VERSION", "KERNPORT_HIP_MAJOR": "HIP_VERSION_MAJOR",
	"KERNPORT_HIP_MINOR": "HIP_VERSION_MINOR", "KERNPORT_HIP_PATCH": "HIP_VERSION_PATCH",
}

func vendorMacro(name string) (compilerMacro, bool) {
	switch {
	case len(name) < len("__HIP") || name[0] != '_' && name[0] != 'C' && name[0] != 'H':
		return compilerMacro{}, false
	case strings.HasPrefix(name, "__gfx") || strings.HasPrefix(name, "__GFX"):
		return compilerMacro{vendor: ast.HIP, device: true, platform: true}, true
	case strings.HasPrefix(name, "__HIP_ARCH_HAS_"):
		return compilerMacro{vendor: ast.HIP, counterpart: "__CUDA_ARCH__", device: true}, true
	}
	m, known := compilerMacros[name]
	return m, known
}

var featureTests = rule{
	Name: "feature-tests",
	Doc: "Makes tests of the compiler, the device pass, the architecture and the toolkit's version take the branch " +
		"for a current GPU. A vendor's branch that has a sibling for the target stays as it is.",
	Targets: bothWays,
	Always:  true,
	Finish: func(p *pass) {
		p.leaveToVendor()
		p.eachWord(func(_ token.Word, text string) bool {
			_, known := vendorMacro(text)
			return known || restoredNumbers[text] != ""
		}, p.featureTest)
	},
}

func (p *pass) featureTest(i int) {
	t, name := p.Tokens.Tokens[i], p.spelling(i)
	m, _ := vendorMacro(name)
	d, _ := p.Tokens.DirectiveAt(t.Start)
	isTest := p.definesAt(i)
	switch own := restoredNumbers[name]; {
	case own != "" && compilerMacros[own].vendor == p.To:
		p.rename(t, own)
	case own != "":
		p.need("version.h", t)
	case p.To == ast.CUDA && strings.HasPrefix(name, "__HIP_PLATFORM_NV") && !p.frozenBody(t.Start):
		// Conditions on the platform are frozen, but without HIP's headers nothing defines this one.
		p.edits = append(p.edits, p.editOf(t.Span, "__CUDACC__"))
	case m.vendor == p.To, p.From == p.To, isTest && (d.Name == "define" || d.Name == "undef"):
	case m.number == "" && m.device && !isTest && p.To == ast.CUDA && (d.Name == "if" || d.Name == "elif") && m.counterpart != "" && !p.testsTruth(i, d):
		p.rename(t, "defined("+m.counterpart+")")
	case m.counterpart != "" && (m.number == "" || d.Name != "" && !p.compares(d, t.Word)):
		p.rename(t, m.counterpart)
	case m.number != "" && p.Macros.Lookup(name) == nil:
		p.rename(t, m.number)
		p.need("version.h", t)
		if !isTest {
			missing := "`" + name + "`"
			if !m.device {
				missing = m.vendor.String() + " version"
			}
			p.warn(report.FeatureTest, t, "%s has no %s; tests of it now see %s", p.To, missing, assumed(m))
		}
	}
}

// frozenBody reports whether a directive is inside frozen text, and not merely frozen itself.
func (p *pass) frozenBody(pos ast.Pos) bool {
	d, _ := p.Tokens.DirectiveAt(pos)
	span, frozen := p.frozen.at(pos)
	return frozen && d.Name != "elif" && span.Start < d.Start
}

// compares reports whether a directive uses a macro's value, and not only whether it is defined.
func (p *pass) compares(d token.Directive, word token.Word) bool {
	for i := d.First; i < d.Limit; i++ {
		if p.Tokens.Tokens[i].Word == word && !p.definesAt(i) && (d.Name == "define" || !p.testsTruth(i, d)) {
			return true
		}
	}
	return false
}

// testsTruth recognises X, !X and X > 0 in a condition.
func (p *pass) testsTruth(i int, d token.Directive) bool {
	joins := func(j int) bool {
		return j <= d.First+1 || j >= d.Limit || slices.Contains([]token.Kind{token.AndAnd, token.OrOr, token.Not}, p.kind(j))
	}
	before, after := i-1, i+1
	if after+1 < d.Limit && p.text(p.Tokens.At(after+1)) == "0" && sema.IsComparison(p.text(p.Tokens.At(after))) {
		after += 2
	}
	for p.kind(before) == token.LParen && p.kind(after) == token.RParen {
		before, after = before-1, after+1
	}
	return (joins(before) || p.kind(before) == token.LParen) && joins(after)
}

func assumed(m compilerMacro) string {
	switch {
	case m.device:
		return "800 on the device"
	case m.vendor == ast.CUDA:
		return "CUDA 12.0"
	}
	return "HIP 6.2"
}
