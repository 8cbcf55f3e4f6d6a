package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var fromCLFeatures = rule{
	Name: "from-opencl-features",
	Doc: "Settles OpenCL's version and feature macros, so that each #if takes the branch that it took there, " +
		"and translates #pragma OPENCL.",
	Targets: bothWays,
	Sources: openCL,
	Start: onOpenCL(func(c *fromCL) {
		c.findDeadBranches()
		c.silenceRetired()
		c.eachWord(func(_ token.Word, text string) bool { return c.featureValue(text) != "" }, c.settleFeature)
		for _, d := range c.Tokens.Directives {
			if d.Name == "pragma" && c.spelling(d.First+2) == "OPENCL" {
				c.translatePragma(d)
			}
		}
	}),
}

// clFeatures gives the macros that OpenCL C defines and the targets do not. Those of
// the targets' compilers are 0, since the source was not built with them.
var clFeatures = inWords(map[string]string{
	"1": "cl_khr_fp64 cl_khr_fp16 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics " +
		"cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics " +
		"cl_khr_int64_base_atomics cl_khr_int64_extended_atomics __opencl_c_fp64 __opencl_c_int64 " +
		"__opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_atomic_order_acq_rel " +
		"__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __ENDIAN_LITTLE__ " +
		"__IMAGE_SUPPORT__ __opencl_c_images __opencl_c_read_write_images __opencl_c_3d_image_writes cl_khr_3d_image_writes " +
		"cl_khr_depth_images __opencl_c_work_group_collective_functions __opencl_c_subgroups cl_khr_subgroups " +
		"cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative",
	"100": "CL_VERSION_1_0", "110": "CL_VERSION_1_1", "120": "CL_VERSION_1_2", "200": "CL_VERSION_2_0", "300": "CL_VERSION_3_0",
	"0": "__CUDACC__ __CUDA_ARCH__ __NVCC__ __HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__",
})

var (
	clVersionMacros = []string{"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"}
	clVersions      = map[dialect.CLStd]string{dialect.CL12: "120", dialect.CL20: "200", dialect.CL30: "300"}
	// clAbsentFeatures start the names of the features that are not in clFeatures, which stay undefined.
	clAbsentFeatures = strings.Fields("cl_khr_ cl_ext_ cl_amd_ cl_intel_ cl_nv_ cl_arm_ __opencl_c_")
	clCompilerMacros = map[ast.Dialect]string{ast.CUDA: "__CUDACC__", ast.HIP: "__HIPCC__"}
)

func (c *fromCL) featureValue(name string) string {
	if slices.Contains(clVersionMacros, name) {
		return clVersions[c.CLStd]
	}
	if value := clFeatures[name]; value != "" && c.Macros.Lookup(name) == nil {
		return value
	}
	return ""
}

// findDeadBranches leaves alone the code under a plain test that the translation fails.
func (c *fromCL) findDeadBranches() {
	dead := []ast.Span(c.frozen)
	for _, conditional := range c.Tokens.Conditionals() {
		taken := false
		for _, branch := range conditional.Branches {
			holds, known := c.plainTest(branch.Directive)
			if taken || known && !holds {
				dead = append(dead, branch.Body)
			}
			taken = taken || known && holds
		}
	}
	c.frozen = merged(dead)
}

// plainTest evaluates a directive that only asks whether one feature is defined.
func (c *fromCL) plainTest(d token.Directive) (holds, known bool) {
	negated, name := d.Name == "ifndef", ""
	for _, t := range c.Tokens.Operands(d) {
		switch text := c.Tokens.Spelling(t); {
		case t.Kind == token.Not:
			negated = !negated
		case t.Kind == token.LParen, t.Kind == token.RParen, text == "defined":
		case t.Kind == token.Ident && name == "":
			name = text
		default:
			return false, false
		}
	}
	value := c.featureValue(name)
	absent := c.Macros.Lookup(name) == nil && slices.ContainsFunc(clAbsentFeatures, func(start string) bool { return strings.HasPrefix(name, start) })
	return (value != "" && value != "0") != negated, value != "" || absent
}

func (c *fromCL) settleFeature(i int) {
	name, at := c.spelling(i), c.Tokens.At(i).Span
	value := c.featureValue(name)
	d, _ := c.Tokens.DirectiveAt(at.Start)
	first := i - 1
	if c.kind(first) == token.LParen {
		first--
	}
	asksIfDefined := d.Name == "ifdef" || d.Name == "ifndef"
	truth := value != "0"
	switch {
	case d.Name == "pragma", d.Name == "undef", d.Name == "define" && i == d.First+2:
	case (asksIfDefined || c.spelling(first) == "defined") && slices.Contains(clVersionMacros, name):
		c.rename(at, clCompilerMacros[c.To])
	case asksIfDefined:
		c.replace(between(c.Tokens.At(d.First+1).Start, at.End), "if "+settled(truth == (d.Name == "ifdef"), d.Name+" "+name))
	case c.spelling(first) == "defined":
		c.replace(between(c.Tokens.At(first).Start, c.Tokens.At(2*i-first-1).End), settled(truth, name))
	case strings.HasPrefix(name, "CL_VERSION_"):
		c.rename(at, value)
	default:
		c.rename(at, value+" /* "+name+" */")
	}
}

func settled(truth bool, was string) string {
	if truth {
		return "1 /* " + was + " */"
	}
	return "0 /* " + was + " */"
}

func (c *fromCL) translatePragma(d token.Directive) {
	for _, t := range c.Tokens.Operands(d) {
		c.claimed[t.Start] = true
	}
	code := between(d.Start, c.Tokens.At(d.Limit-1).End)
	contraction, off := c.spelling(d.First+3) == "FP_CONTRACT", c.spelling(d.First+4) == "OFF"
	switch {
	case contraction && c.To == ast.HIP && off:
		c.replace(code, "#pragma clang fp contract(off)")
	case contraction && c.To == ast.HIP:
		c.replace(code, "#pragma clang fp contract(on)")
	default:
		if c.removeLine(code); contraction && off {
			c.warn(report.Differs, code, "CUDA has no pragma that keeps a multiplication and an addition from being fused")
			c.advise(code, "compile this file with -fmad=false")
		}
	}
}
