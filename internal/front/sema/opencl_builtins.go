package sema

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/lazy"
)

func byWord(groups map[string]string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for value, words := range groups {
			for word := range strings.FieldsSeq(words) {
				table[word] = value
			}
		}
		return table
	})
}

// resultKinds says how the type of a built-in's result follows from those of its arguments, or names that type.
var resultKinds = byWord(map[string]string{
	"joint": "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi erf erfc " +
		"exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma log log2 log10 log1p logb mad maxmag minmag " +
		"nextafter pow powr remainder rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc divide recip " +
		"clamp degrees radians max min mix sign smoothstep step cross normalize fast_normalize bitselect " +
		"add_sat sub_sat hadd rhadd clz ctz popcount mad_hi mad_sat mad24 mul24 mul_hi rotate",
	"first":    "fract frexp ldexp lgamma_r modf pown remquo rootn sincos select to_global to_local to_private",
	"lane":     "dot length distance fast_length fast_distance",
	"unsigned": "abs abs_diff",
	"doubled":  "upsample",
	"exponent": "ilogb",
	"shuffled": "shuffle shuffle2",
	"truth": "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal " +
		"isordered isunordered signbit",
	"real": "nan",
	"int": "any all printf get_image_width get_image_height get_image_depth get_image_channel_order get_image_channel_data_type " +
		"work_group_all work_group_any sub_group_all sub_group_any",
	"uint": "get_work_dim get_fence get_sub_group_id get_sub_group_local_id get_sub_group_size get_max_sub_group_size " +
		"get_num_sub_groups get_enqueued_num_sub_groups",
	"int2":   "get_image_dim",
	"half4":  "read_imageh",
	"float4": "read_imagef",
	"int4":   "read_imagei",
	"uint4":  "read_imageui",
	"ulong": "get_global_id get_local_id get_group_id get_global_size get_local_size get_enqueued_local_size get_num_groups " +
		"get_global_offset get_global_linear_id get_local_linear_id get_image_array_size",
})

var constantShapes = byWord(map[string]string{
	"float": "MAXFLOAT HUGE_VALF INFINITY NAN FLT_MAX FLT_MIN FLT_EPSILON M_E_F M_LOG2E_F M_LOG10E_F M_LN2_F M_LN10_F " +
		"M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F M_2_SQRTPI_F M_SQRT2_F M_SQRT1_2_F",
	"double": "HUGE_VAL DBL_MAX DBL_MIN DBL_EPSILON M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI " +
		"M_2_SQRTPI M_SQRT2 M_SQRT1_2",
	"int": "true false CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN",
	"half": "HALF_MAX HALF_MIN HALF_EPSILON M_E_H M_LOG2E_H M_LOG10E_H M_LN2_H M_LN10_H M_PI_H M_PI_2_H M_PI_4_H M_1_PI_H " +
		"M_2_PI_H M_2_SQRTPI_H M_SQRT2_H M_SQRT1_2_H",
	"uint":  "UINT_MAX",
	"long":  "LONG_MAX LONG_MIN",
	"ulong": "ULONG_MAX",
})

// A Conversion is what a name such as convert_int4_sat_rte or as_float asks for.
type Conversion struct {
	To                      Shape
	Reinterprets, Saturates bool
	// Rounding is "rte", "rtz", "rtp", "rtn" or empty.
	Rounding string
}

var conversionPattern = lazy.Regexp(`^(?:convert_([a-z]+\d*)(_sat)?(?:_(rt[ezpn]))?|as_([a-z]+\d*|[a-z]+_t))$`)

// NamedConversion reads the name of a conversion function.
func NamedConversion(name string) (Conversion, bool) {
	if !strings.HasPrefix(name, "convert_") && !strings.HasPrefix(name, "as_") {
		return Conversion{}, false
	}
	parts := conversionPattern().FindStringSubmatch(name)
	if parts == nil {
		return Conversion{}, false
	}
	to := NamedShape(parts[1] + parts[4])
	if strings.HasSuffix(name, "ptr_t") || name == "as_size_t" || name == "as_ptrdiff_t" {
		to = ShapeOf(Builtin(parts[4]))
	}
	c := Conversion{To: to, Reinterprets: parts[4] != "", Saturates: parts[2] != "", Rounding: parts[3]}
	return c, c.To.Lanes > 0
}

var transferPattern = lazy.Regexp(`^(?:(vload|vstore)(2|3|4|8|16)|(vloada?_half)(2|3|4|8|16)?|(vstorea?_half)(2|3|4|8|16)?(_rt[ezpn])?)$`)

// NamedTransfer reads a name such as vload4 or vstore_half2_rtz, and returns it without its number of lanes.
func NamedTransfer(name string) (stem string, lanes int) {
	if !strings.HasPrefix(name, "vload") && !strings.HasPrefix(name, "vstore") {
		return "", 0
	}
	parts := transferPattern().FindStringSubmatch(name)
	if parts == nil {
		return "", 0
	}
	lanes, _ = strconv.Atoi(parts[2] + parts[4] + parts[6])
	return parts[1] + parts[3] + parts[5] + parts[7], max(lanes, 1)
}

// Gentype returns the type that a built-in works in: that of its vector argument, or else
// the common one of its scalars, which are not promoted if they agree.
func (o *OpenCL) Gentype(args []ast.Expr) Type { return o.gentype(o.typesOf(args)) }

func (t *Typer) gentype(args []Type) (result Type) {
	for i, next := range args {
		switch {
		case i == 0:
			result = next
		case ShapeOf(next) != ShapeOf(result):
			result = t.joint(result, next)
		default:
			result.Varies = result.Varies || next.Varies
		}
	}
	return result
}

func (t *Typer) typeOfOpenCLBuiltin(name string, args []Type) Type {
	if c, ok := NamedConversion(name); ok {
		return c.To.Type()
	}
	kind := resultKinds()[strings.TrimPrefix(strings.TrimPrefix(name, "native_"), "half_")]
	fixed := NamedShape(kind)
	if len(args) == 0 {
		return fixed.Type()
	}
	first, last := args[0], args[len(args)-1]
	switch {
	case name == "read_imagef" && strings.HasSuffix(first.Base().Name(), "_depth_t"):
		return Builtin("float")
	case name == "get_image_dim" && first.Is("image3d_t"):
		return Builtin("int4")
	case fixed.Lanes > 0:
		return fixed.Type()
	case slices.ContainsFunc([]string{"reduce", "scan", "broadcast", "shuffle"}, func(stem string) bool { return strings.Contains(name, "_group_"+stem) }):
		return first
	}
	if stem, lanes := NamedTransfer(name); stem == "vload" {
		return reshaped(last.Elem(), func(s *Shape) { s.Lanes = lanes })
	} else if strings.HasPrefix(stem, "vload") {
		return Shape{"float", lanes}.Type()
	}
	switch kind {
	case "real":
		return reshaped(first, func(s *Shape) { s.Element = map[int]string{16: "half", 32: "float", 64: "double"}[s.Bits()] })
	case "joint":
		return t.gentype(args)
	case "first":
		return first
	case "lane":
		return reshaped(first, func(s *Shape) { s.Lanes = 1 })
	case "unsigned":
		return reshaped(first, func(s *Shape) { s.Element = "u" + signedElements[s.Bits()] })
	case "doubled":
		return reshaped(first, func(s *Shape) {
			s.Element = strings.TrimSuffix(s.Element, signedElements[s.Bits()]) + signedElements[2*s.Bits()]
		})
	case "exponent":
		return reshaped(first, func(s *Shape) { s.Element = "int" })
	case "shuffled":
		return reshaped(first, func(s *Shape) { s.Lanes = ShapeOf(last).Lanes })
	case "truth":
		return t.truthOf(t.gentype(args))
	}
	if strings.HasPrefix(name, "atom") && first.Elem().IsArithmetic() {
		return first.Elem()
	}
	return Type{}
}
