package meaning

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
	"github.com/kernport/kernport/rules/internal/pass"
)

// FixedWidth gives OpenCL's name for each integer type of <stdint.h>.
var FixedWidth = map[string]string{
	"int8_t": "char", "uint8_t": "uchar", "int16_t": "short", "uint16_t": "ushort",
	"int32_t": "int", "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong",
}

// OpenCLWordFor gives OpenCL C's spelling of keywords and constants. An empty one removes the word.
var OpenCLWordFor = map[string]string{
	"__restrict__": "restrict", "__restrict": "restrict", "__forceinline__": "inline", "__inline__": "inline",
	"__noinline__": "__attribute__((noinline))", "constexpr": "const", "nullptr": "0", "static_assert": "_Static_assert",
	"__global__": pass.Spelled(ast.OpenCL, pass.Execution(ast.Kernel)), "__shared__": pass.Spelled(ast.OpenCL, pass.Space(ast.SpaceShared)),
	"__device__": "", "__host__": "", "register": "", "__grid_constant__": "",
	"and": "&&", "or": "||", "not": "!", "decltype": "__typeof__", "alignof": "__alignof__",
	"CUDART_INF_F": "INFINITY", "CUDART_NAN_F": "NAN", "CUDART_PI_F": "M_PI_F", "CUDART_PI": "M_PI", "CUDART_INF": "HUGE_VAL",
	"INT32_MAX": "INT_MAX", "INT32_MIN": "INT_MIN", "UINT32_MAX": "UINT_MAX", "INT64_MAX": "LONG_MAX", "INT64_MIN": "LONG_MIN",
	"UINT64_MAX": "ULONG_MAX", "LLONG_MAX": "LONG_MAX", "LLONG_MIN": "LONG_MIN", "ULLONG_MAX": "ULONG_MAX", "SIZE_MAX": "ULONG_MAX",
	"UINT64_C": "(ulong)", "INT64_C": "(long)", "UINT32_C": "(uint)", "INT32_C": "(int)",
	"UINT8_MAX": "UCHAR_MAX", "UINT16_MAX": "USHRT_MAX", "INT16_MAX": "SHRT_MAX", "INT8_MAX": "SCHAR_MAX",
}

// WordSet returns a set of the words in a text, which is built when it is first used.
func WordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

// AlikeWords mean the same in both languages, beside C's own keywords.
var AlikeWords = WordSet(`true false NULL size_t ptrdiff_t intptr_t uintptr_t printf INFINITY NAN HUGE_VAL HUGE_VALF M_PI M_E
		M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 M_LN2 M_LN10 M_LOG2E M_LOG10E FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX
		DBL_MIN DBL_EPSILON INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX CHAR_BIT CHAR_MAX UCHAR_MAX SHRT_MAX SHRT_MIN
		USHRT_MAX __FILE__ __LINE__ __func__ __builtin_expect __builtin_unreachable __builtin_assume __VA_ARGS__ _Pragma defined
		if for while switch return sizeof __attribute__ int float double char short long unsigned bool void uint uchar ushort ulong`)

// IsKnownToOpenCL reports whether kernport knows what a name that the user does not declare is.
func IsKnownToOpenCL(p *pass.Pass, name string) bool {
	_, isMath := dialect.MathFunction(name)
	_, isVector := dialect.VectorType(strings.TrimPrefix(name, "make_"), ast.CUDA)
	_, respelled := OpenCLWordFor[name]
	_, inLibrary := deviceoveropencl.Header(name)
	return isMath || isVector || respelled || inLibrary || AlikeWords()[name] || FixedWidth[name] != "" ||
		p.WordOf(name) != nil || strings.HasPrefix(name, "__") || slices.Contains(LaunchVariables, name) || strings.HasSuffix(name, "_cast")
}

// LaunchVariables are the built-in variables of a kernel, with the type of most of them.
var LaunchVariables = strings.Fields("threadIdx blockIdx blockDim gridDim warpSize dim3")
