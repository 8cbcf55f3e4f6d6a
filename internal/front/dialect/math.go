package dialect

import (
	"cmp"
	"strings"
	"sync"
)

// A Math is a function of CUDA's and HIP's device library that OpenCL C has too.
type Math struct {
	OpenCL string
	// Params and Result give the types. "real" is float or double, as the arguments
	// are; "*" is left as it is.
	Params []string
	Result string
}

// Real stands for the floating type that a function's arguments choose.
const Real = "real"

// realFunctions come in three forms: sinf for float, and sin overloaded for float and double.
// An entry is name, name=OpenCL's name, or either with its parameters after a colon.
const realFunctions = `acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs
	floor lgamma log log2 log10 log1p logb rint nearbyint=rint round rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc
	atan2:rr copysign:rr fdim:rr fmax:rr fmin:rr fmod:rr hypot:rr nextafter:rr pow:rr remainder:rr fma:rrr
	ldexp:ri scalbn=ldexp:ri frexp:r* modf:r* remquo:rr*`

// intrinsics have one form: name=OpenCL's name:parameters:result.
const intrinsics = `__expf=native_exp:f:f __exp10f=native_exp10:f:f __logf=native_log:f:f __log2f=native_log2:f:f
	__log10f=native_log10:f:f __sinf=native_sin:f:f __cosf=native_cos:f:f __tanf=native_tan:f:f __powf=native_powr:ff:f
	__fdividef=native_divide:ff:f fdividef=native_divide:ff:f __fsqrt_rn=sqrt:f:f __dsqrt_rn=sqrt:d:d
	__fmaf_rn=fma:fff:f __fma_rn=fma:ddd:d isnan=isnan:r:i isinf=isinf:r:i isfinite=isfinite:r:i signbit=signbit:r:i
	ilogb=ilogb:r:i ilogbf=ilogb:f:i __mulhi=mul_hi:ii:i __umulhi=mul_hi:uu:u __mul64hi=mul_hi:ll:l __umul64hi=mul_hi:LL:L
	__hadd=hadd:ii:i __rhadd=rhadd:ii:i __uhadd=hadd:uu:u __urhadd=rhadd:uu:u __clz=clz:i:i __popc=popcount:i:i
	umin=min:uu:u umax=max:uu:u llmin=min:ll:l llmax=max:ll:l ullmin=min:LL:L ullmax=max:LL:L
	__float_as_int=as_int:f:i __float_as_uint=as_uint:f:u __int_as_float=as_float:i:f __uint_as_float=as_float:u:f
	__double_as_longlong=as_long:d:l __longlong_as_double=as_double:l:d
	__mul24=kernport_mul24:**:i __umul24=kernport_umul24:**:u __popcll=kernport_popcll:*:i __clzll=kernport_clzll:*:i
	__ffs=kernport_ffs:*:i __ffsll=kernport_ffsll:*:i __brev=kernport_brev:*:u __saturatef=kernport_saturate:*:f
	__fmul_rn=kernport_fmul_rn:**:f __fadd_rn=kernport_fadd_rn:**:f __fsub_rn=kernport_fsub_rn:**:f
	__fdiv_rn=kernport_fdiv_rn:**:f __dmul_rn=kernport_dmul_rn:**:d __dadd_rn=kernport_dadd_rn:**:d
	__dsub_rn=kernport_dsub_rn:**:d __ddiv_rn=kernport_ddiv_rn:**:d __sad=kernport_sad:***:u __usad=kernport_usad:***:u`

var letterTypes = map[rune]string{
	'r': Real, 'f': "float", 'd': "double", 'i': "int", 'u': "unsigned", 'l': "long", 'L': "unsigned long", '*': "*",
}

func typesOf(letters string) (types []string) {
	for _, letter := range letters {
		types = append(types, letterTypes[letter])
	}
	return types
}

var mathFunctions = sync.OnceValue(func() map[string]Math {
	table := map[string]Math{}
	for entry := range strings.FieldsSeq(realFunctions) {
		names, params, given := strings.Cut(entry, ":")
		if !given {
			params = "r"
		}
		name, openCL, _ := strings.Cut(names, "=")
		openCL = cmp.Or(openCL, name)
		table[name] = Math{openCL, typesOf(params), Real}
		table[name+"f"] = Math{openCL, typesOf(strings.ReplaceAll(params, "r", "f")), "float"}
	}
	for entry := range strings.FieldsSeq(intrinsics) {
		name, rest, _ := strings.Cut(entry, "=")
		parts := strings.Split(rest, ":")
		table[name] = Math{parts[0], typesOf(parts[1]), typesOf(parts[2])[0]}
	}
	// Conversions with a rounding mode. NVIDIA's saturate.
	for mode, suffix := range map[string]string{"rn": "rte", "rz": "rtz", "ru": "rtp", "rd": "rtn"} {
		for integer, letter := range map[string]string{"int": "i", "uint": "u", "ll": "l", "ull": "L"} {
			openCL := strings.Replace(integer, "ll", "long", 1)
			for _, floating := range []string{"float", "double"} {
				table["__"+floating+"2"+integer+"_"+mode] = Math{"convert_" + openCL + "_sat_" + suffix, []string{floating}, typesOf(letter)[0]}
				table["__"+integer+"2"+floating+"_"+mode] = Math{"convert_" + floating + "_" + suffix, typesOf(letter), floating}
			}
		}
		table["__double2float_"+mode] = Math{"convert_float_" + suffix, []string{"double"}, "float"}
	}
	return table
})

// MathFunction looks a function up by its name in CUDA and HIP.
func MathFunction(name string) (Math, bool) {
	m, ok := mathFunctions()[name]
	return m, ok
}
