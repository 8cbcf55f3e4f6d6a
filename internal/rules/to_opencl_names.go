package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/rules/internal/lockstep"
)

var openCLNames = rule{
	Name: "opencl-names",
	Doc: "Spells types, keywords and constants as OpenCL C does, and puts an underscore after those names of yours " +
		"that it reserves. Any other name of the toolkit is an error.",
	Targets: openCL,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Declaration:
			p.dropRepeatedTypedef(n)
		case *ast.Function:
			if name := sema.LastName(n.Declarator.Name); p.Info.Execution(n.Specs)&ast.Kernel != 0 && p.openCLSpelling(name) != name {
				p.warn(report.KernelInterface, n.Declarator.Name, "OpenCL reserves `%s`, so this kernel is called `%s`", name, p.openCLSpelling(name))
				if p.cl.whole() && p.openCLSpelling(name) != name+"_" {
					p.fail(report.NoOpenCL, n.Declarator.Name, "the host would look for this kernel as `%s_`, which is taken", name)
				}
			}
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(token.Word, string) bool { return true }, func(i int) {
			if t := p.Tokens.At(i); !p.claimed[t.Start] && p.open(t.Start) {
				p.nameForOpenCL(i)
			}
		})
		p.shortenLongs()
	},
}

func (p *pass) shortenLongs() {
	for _, t := range p.Tokens.Tokens {
		if t.Kind == token.Number && strings.ContainsAny(p.text(t), "lL'") {
			p.rename(t, shortLongs.Replace(p.text(t)))
		}
	}
}

// isDirectiveWord reports whether token i is a directive's name, or part of a pragma.
func (p *pass) isDirectiveWord(i int) bool {
	d, ok := p.Tokens.DirectiveAt(p.Tokens.At(i).Start)
	return ok && (i == d.First+1 || d.Name == "pragma")
}

var shortLongs = strings.NewReplacer("ll", "l", "LL", "L", "'", "")

var fixedWidth = map[string]string{
	"int8_t": "char", "uint8_t": "uchar", "int16_t": "short", "uint16_t": "ushort",
	"int32_t": "int", "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong",
}

var openCLWordFor = map[string]string{
	"__restrict__": "restrict", "__restrict": "restrict", "__forceinline__": "inline", "__inline__": "inline",
	"__noinline__": "__attribute__((noinline))", "constexpr": "const", "nullptr": "0", "static_assert": "_Static_assert",
	"__global__": "__kernel", "__shared__": "__local", "__device__": "", "__host__": "", "register": "", "__grid_constant__": "",
	"and": "&&", "or": "||", "not": "!", "decltype": "__typeof__", "alignof": "__alignof__",
	"CUDART_INF_F": "INFINITY", "CUDART_NAN_F": "NAN", "CUDART_PI_F": "M_PI_F", "CUDART_PI": "M_PI", "CUDART_INF": "HUGE_VAL",
	"INT32_MAX": "INT_MAX", "INT32_MIN": "INT_MIN", "UINT32_MAX": "UINT_MAX", "INT64_MAX": "LONG_MAX", "INT64_MIN": "LONG_MIN",
	"UINT64_MAX": "ULONG_MAX", "LLONG_MAX": "LONG_MAX", "LLONG_MIN": "LONG_MIN", "ULLONG_MAX": "ULONG_MAX", "SIZE_MAX": "ULONG_MAX",
	"UINT64_C": "(ulong)", "INT64_C": "(long)", "UINT32_C": "(uint)", "INT32_C": "(int)",
	"UINT8_MAX": "UCHAR_MAX", "UINT16_MAX": "USHRT_MAX", "INT16_MAX": "SHRT_MAX", "INT8_MAX": "SCHAR_MAX",
}

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

var (
	// reservedWords cannot name anything in OpenCL C.
	reservedWords = wordSet(`global local constant private generic kernel half read_only write_only read_write uniform pipe
		restrict vec_step image1d_t image2d_t image3d_t sampler_t event_t queue_t ndrange_t atomic_int atomic_uint atomic_long
		atomic_ulong atomic_float atomic_double atomic_flag memory_order memory_scope uchar ushort uint ulong`)
	// reservedFunctions can be hidden by a local name, but not declared again outside functions.
	reservedFunctions = wordSet(`abs abs_diff add_sat all any barrier bitselect clamp clz cross ctz degrees distance dot fract
		hadd length mad mad24 mad_hi mad_sat max maxmag min minmag mix mul24 mul_hi nan normalize popcount pown powr prefetch
		radians rhadd rootn rotate select shuffle shuffle2 sign sincos smoothstep step sub_sat upsample isequal isless isgreater
		isnormal acospi asinpi atanpi tanpi fast_distance fast_length fast_normalize mem_fence get_global_id get_local_id
		get_group_id get_global_size get_local_size get_num_groups atomic_add atomic_sub atomic_inc atomic_dec atomic_min
		atomic_max atomic_and atomic_or atomic_xor atomic_xchg atomic_cmpxchg atomic_load atomic_store atomic_exchange`)
	// alikeWords mean the same in both languages, beside C's own keywords.
	alikeWords = wordSet(`true false NULL size_t ptrdiff_t intptr_t uintptr_t printf INFINITY NAN HUGE_VAL HUGE_VALF M_PI M_E
		M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 M_LN2 M_LN10 M_LOG2E M_LOG10E FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX
		DBL_MIN DBL_EPSILON INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX CHAR_BIT CHAR_MAX UCHAR_MAX SHRT_MAX SHRT_MIN
		USHRT_MAX __FILE__ __LINE__ __func__ __builtin_expect __builtin_unreachable __builtin_assume __VA_ARGS__ _Pragma defined
		if for while switch return sizeof __attribute__ int float double char short long unsigned bool void uint uchar ushort ulong`)
	hostFunctions = wordSet("fprintf assert malloc free memcpy memset memcmp clock clock64 exit abort rand strlen this")
)

// isKnownToOpenCL reports whether kernport knows what a name that the user does not declare is.
func (p *pass) isKnownToOpenCL(name string) bool {
	_, isMath := dialect.MathFunction(name)
	_, isVector := dialect.VectorType(strings.TrimPrefix(name, "make_"), ast.CUDA)
	_, respelled := openCLWordFor[name]
	_, inLibrary := deviceoveropencl.Header(name)
	return isMath || isVector || respelled || inLibrary || alikeWords()[name] || fixedWidth[name] != "" || rewrittenFunctions[name] != nil ||
		p.wordOf(name) != nil || strings.HasPrefix(name, "__") || slices.Contains(launchVariables, name) || strings.HasSuffix(name, "_cast")
}

var launchVariables = strings.Fields("threadIdx blockIdx blockDim gridDim warpSize dim3")

// openCLSpelling returns what a name that the user declares is called in the output.
func (p *pass) openCLSpelling(name string) string {
	_, isVector := dialect.VectorType(name, ast.OpenCL)
	m, isMath := dialect.MathFunction(name)
	isFunction := reservedFunctions()[name] || isMath && m.OpenCL == name
	global := isFunction && slices.ContainsFunc(p.Info.Qualified("", name), func(s *sema.Symbol) bool {
		return s.Kind != sema.Func || p.Info.Execution(s.Specs)&(ast.OnDevice|ast.Kernel) != 0
	})
	if reservedWords()[name] || isVector || global || isFunction && p.hidesFunction(name) {
		return p.unusedName(name + "_")
	}
	return name
}

// isReservedForKernel is openCLSpelling's test for a kernel's name, which needs no view of the kernels' file.
func isReservedForKernel(name string) bool {
	_, isVector := dialect.VectorType(name, ast.OpenCL)
	m, isMath := dialect.MathFunction(name)
	return reservedWords()[name] || reservedFunctions()[name] || isVector || isMath && m.OpenCL == name
}

// hidesFunction reports whether a local of a name would hide a function that the output calls.
func (p *pass) hidesFunction(name string) bool {
	called := name == "barrier" || strings.HasPrefix(name, "get_") || strings.HasPrefix(name, "atomic_") ||
		slices.ContainsFunc(p.Tokens.Words, func(word string) bool {
			m, isMath := dialect.MathFunction(word)
			return isMath && m.OpenCL == name && word != name || name == "f"+word && slices.Contains(integerFunctions, word)
		})
	return called && p.Info.Locals(name) != nil
}

func (p *pass) nameForOpenCL(i int) {
	t, name := p.Tokens.At(i), p.spelling(i)
	if p.isDirectiveWord(i) {
		return
	}
	own := p.Info.Lookup(name, t.Start)
	if own != nil && own.Kind == sema.Func && !p.isOwnFunction(name, t) && p.Info.Execution(own.Specs)&ast.Kernel == 0 {
		if _, isMath := dialect.MathFunction(name); !isMath {
			p.fail(report.NoOpenCL, t, "`%s` is a host function, so it is not in the OpenCL output", name)
		}
		return
	}
	switch {
	case p.isMember(i) || own != nil && own.Kind == sema.Field:
		if reservedWords()[name] {
			p.rename(t, p.openCLSpelling(name))
		}
	case p.Macros.Lookup(name) != nil:
	case own != nil && !p.repeatsBuiltin(own):
		p.rename(t, p.openCLSpelling(name))
		if own.Kind == sema.Variable && own.IsGlobal() && p.placeOf(own) == ast.SpaceConstant && own.Declarator != nil && own.Declarator.Init == nil {
			p.fail(report.NoOpenCL, t, "`%s` is a host variable, so it is not in the OpenCL output", name)
		}
	default:
		p.builtinForOpenCL(i)
	}
}

func (p *pass) builtinForOpenCL(i int) {
	t, name := p.Tokens.At(i), p.spelling(i)
	v, isVector := dialect.VectorType(name, ast.CUDA)
	m, isMath := dialect.MathFunction(name)
	spelling, respelled := openCLWordFor[name]
	_, inLibrary := deviceoveropencl.Header(name)
	switch value, _ := p.deviceMacro(name); {
	case value != "":
		p.rename(t, value)
	case name == "long" && p.spelling(i+1) == "double", name == "long" && p.spelling(i+1) == "long":
		p.remove(between(t.Start, p.Tokens.At(i+1).Start))
	case name == "double":
		p.needExtension("cl_khr_fp64", t)
	case respelled && spelling == "":
		p.removeWord(t.Span)
	case respelled:
		p.rename(t, spelling)
	case fixedWidth[name] != "":
		p.rename(t, fixedWidth[name])
	case isVector:
		p.rename(t, p.vectorName(v, t))
	case isMath:
		// Not called here: the body of a macro that is another name for it.
		if p.rename(t, m.OpenCL); strings.HasPrefix(m.OpenCL, "kernport_") {
			p.need(openCLMathHeader, t)
		}
	case alikeWords()[name], slices.Contains(integerFunctions, name), p.definesAt(i), p.kind(i+1) == token.Paste:
	case name == lockstep.When:
		p.fail(report.NoOpenCL, t, "a value whose type is not known here must be kept from threads that are not active, which takes C++")
	case p.words[t.Word] != nil, inLibrary, hostFunctions()[name], slices.Contains(launchVariables, name), name == "half",
		strings.HasPrefix(name, "__") && p.kind(i+1) == token.LParen:
		p.fail(report.NoOpenCL, t, "`%s` is not translated to OpenCL C", name)
	}
}

// repeatsBuiltin recognises typedef unsigned int uint, which says what OpenCL has said already.
func (p *pass) repeatsBuiltin(s *sema.Symbol) bool {
	if s.Kind != sema.Alias {
		return false
	}
	t := p.Info.SymbolType(s)
	return t.IsArithmetic() && (p.openCLType(t) == s.Name || p.openCLType(t) == fixedWidth[s.Name])
}

func (p *pass) dropRepeatedTypedef(n *ast.Declaration) {
	if len(n.Declarators) == 1 {
		if symbols := p.Info.Resolve(n.Declarators[0].Name); symbols != nil && symbols[0].Node == n && p.repeatsBuiltin(symbols[0]) {
			p.removeLine(n.Span)
		}
	}
}

var openCLScalars = map[string]string{
	"signed char": "char", "unsigned char": "uchar", "unsigned short": "ushort", "unsigned": "uint",
	"unsigned long": "ulong", "long long": "long", "unsigned long long": "ulong", "long double": "double",
}

// openCLType spells a type that has no pointers or arrays.
func (p *pass) openCLType(t sema.Type) string {
	if v, isVector := p.Info.Vector(t); isVector {
		name := strings.Replace(t.Base, "longlong", "long", 1)
		if isPacked(v) {
			return "packed_" + name
		}
		return name
	}
	if scalar := openCLScalars[t.Base]; scalar != "" || t.IsArithmetic() {
		return cmp.Or(scalar, t.Base)
	}
	// A struct with no name of its own goes by its typedef's.
	for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
		for _, s := range info.Members {
			if s.Kind == sema.Alias && t.Base != "" && p.Info.SymbolType(s).Is(t.Base) {
				return p.openCLSpelling(s.Name)
			}
		}
	}
	return t.Base
}
