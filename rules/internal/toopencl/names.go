package toopencl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/lockstep"
)

var openCLNames = rule{
	Name: "opencl-names",
	Doc: "Spells types, keywords and constants as OpenCL C does, and puts an underscore after those names of yours " +
		"that it reserves. Any other name of the toolkit is an error.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteC,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Declaration) {
			p.dropRepeatedTypedef(n)
		}),
		pass.On(func(p *state, n *ast.Function) {
			if name := sema.LastName(n.Declarator.Name); p.Info.Execution(n.Specs)&ast.Kernel != 0 && p.openCLSpelling(name) != name {
				p.Warn(report.KernelInterface, n.Declarator.Name, "OpenCL reserves `%s`, so this kernel is called `%s`", name, p.openCLSpelling(name))
				if p.cl.whole() && p.openCLSpelling(name) != name+"_" {
					p.Fail(report.NoOpenCL, n.Declarator.Name, "the host would look for this kernel as `%s_`, which is taken", name)
				}
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(token.Word, string) bool { return true }, func(i int) {
			if t := p.Tokens.At(i); !p.Claimed[t.Start] && p.MayEdit(t.Start) {
				p.nameForOpenCL(i)
			}
		})
		p.shortenLongs()
	},
}

func (p *state) shortenLongs() {
	shorten := func(number ast.Span) string {
		text := p.Tokens.Text(number)
		switch first := strings.IndexAny(text, "lL'"); {
		case first < 0:
			return text
		case text[first:] == "LL" || text[first:] == "ll":
			// A table may have millions, and this makes no new string.
			return text[:first+1]
		}
		return shortLongs.Replace(text)
	}
	for _, t := range p.Tokens.Tokens {
		if t.Kind == token.Number && !p.Claimed[t.Start] {
			p.Respell(t.Span, shorten)
		}
	}
	for _, gap := range p.Tokens.Gaps {
		p.RespellGap(gap, shorten)
	}
}

// isDirectiveWord reports whether token i is a directive's name, or part of a pragma.
func (p *state) isDirectiveWord(i int) bool {
	d, ok := p.Tokens.DirectiveAt(p.Tokens.At(i).Start)
	return ok && (i == d.First+1 || d.Name == "pragma")
}

var shortLongs = strings.NewReplacer("ll", "l", "LL", "L", "'", "")

// reservedWords cannot name anything in OpenCL C.
var reservedWords = meaning.WordSet(`global local constant private generic kernel half read_only write_only read_write uniform pipe
		restrict vec_step image1d_t image2d_t image3d_t sampler_t event_t queue_t ndrange_t atomic_int atomic_uint atomic_long
		atomic_ulong atomic_float atomic_double atomic_flag memory_order memory_scope uchar ushort uint ulong`)

// reservedFunctions can be hidden by a local name, but not declared again outside functions.
var reservedFunctions = meaning.WordSet(`abs abs_diff add_sat all any barrier bitselect clamp clz cross ctz degrees distance dot fract
		hadd length mad mad24 mad_hi mad_sat max maxmag min minmag mix mul24 mul_hi nan normalize popcount pown powr prefetch
		radians rhadd rootn rotate select shuffle shuffle2 sign sincos smoothstep step sub_sat upsample isequal isless isgreater
		isnormal acospi asinpi atanpi tanpi fast_distance fast_length fast_normalize mem_fence get_global_id get_local_id
		get_group_id get_global_size get_local_size get_num_groups atomic_add atomic_sub atomic_inc atomic_dec atomic_min
		atomic_max atomic_and atomic_or atomic_xor atomic_xchg atomic_cmpxchg atomic_load atomic_store atomic_exchange`)

var hostFunctions = meaning.WordSet("fprintf assert malloc free memcpy memset memcmp clock clock64 exit abort rand strlen this")

// openCLSpelling returns what a name that the user declares is called in the output.
func (p *state) openCLSpelling(name string) string {
	_, isVector := dialect.VectorType(name, ast.OpenCL)
	m, isMath := dialect.MathFunction(name)
	_, isConversion := dialect.VectorType(strings.TrimPrefix(strings.TrimPrefix(name, "convert_"), "as_"), ast.OpenCL)
	isFunction := reservedFunctions()[name] || isMath && m.OpenCL == name || isConversion
	global := isFunction && slices.ContainsFunc(p.Info.Global(name), func(s *sema.Symbol) bool {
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
func (p *state) hidesFunction(name string) bool {
	called := name == "barrier" || strings.HasPrefix(name, "get_") || strings.HasPrefix(name, "atomic_") ||
		slices.ContainsFunc(p.Tokens.Words, func(word string) bool {
			m, isMath := dialect.MathFunction(word)
			return isMath && m.OpenCL == name && word != name || name == "f"+word && slices.Contains(integerFunctions, word)
		})
	return called && p.Info.Locals(name) != nil
}

func (p *state) nameForOpenCL(i int) {
	t, name := p.Tokens.At(i), p.Spelling(i)
	if p.isDirectiveWord(i) {
		return
	}
	own := p.Info.Lookup(name, t.Start)
	if own != nil && own.Kind == sema.Func && !p.isOwnFunction(name, t) && p.Info.Execution(own.Specs)&ast.Kernel == 0 {
		if _, isMath := dialect.MathFunction(name); !isMath {
			p.Fail(report.NoOpenCL, t, "`%s` is a host function, so it is not in the OpenCL output", name)
		}
		return
	}
	switch {
	case p.IsMember(i) || own != nil && own.Kind == sema.Field:
		if reservedWords()[name] {
			p.Rename(t, p.openCLSpelling(name))
		}
	case p.Macros.Lookup(name) != nil:
	case own != nil && !p.repeatsBuiltin(own):
		p.Rename(t, p.openCLSpelling(name))
		if own.Kind == sema.Variable && own.IsGlobal() && p.placeOf(own) == ast.SpaceConstant && own.Declarator != nil && own.Declarator.Init == nil {
			p.Fail(report.NoOpenCL, t, "`%s` is a host variable, so it is not in the OpenCL output", name)
		}
	default:
		p.builtinForOpenCL(i)
	}
}

func (p *state) builtinForOpenCL(i int) {
	t, name := p.Tokens.At(i), p.Spelling(i)
	v, isVector := dialect.VectorType(name, ast.CUDA)
	m, isMath := dialect.MathFunction(name)
	spelling, respelled := meaning.OpenCLWordFor[name]
	_, inLibrary := deviceoveropencl.Header(name)
	switch value, _ := p.deviceMacro(name); {
	case value != "":
		p.Rename(t, value)
	case name == "long" && p.Spelling(i+1) == "double", name == "long" && p.Spelling(i+1) == "long":
		p.Remove(spans.Between(t.Start, p.Tokens.At(i+1).Start))
	case name == "double":
		p.needExtension("cl_khr_fp64", t)
	case respelled && spelling == "":
		p.RemoveWord(t.Span)
	case respelled:
		p.Rename(t, spelling)
	case meaning.FixedWidth[name] != "":
		p.Rename(t, meaning.FixedWidth[name])
	case isVector:
		p.Rename(t, p.vectorName(v, t))
	case isMath:
		// Not called here: the body of a macro that is another name for it.
		if p.Rename(t, m.OpenCL); strings.HasPrefix(m.OpenCL, "kernport_") {
			p.Need(openCLMathHeader, t)
		}
	case meaning.AlikeWords()[name], slices.Contains(integerFunctions, name), p.DefinesAt(i), p.Kind(i+1) == token.Paste:
	case name == lockstep.When:
		p.Fail(report.NoOpenCL, t, "a value whose type is not known here must be kept from threads that are not active, which takes C++")
	case p.Words[t.Word] != nil, inLibrary, textureFunction().MatchString(name), hostFunctions()[name], slices.Contains(meaning.LaunchVariables, name), name == "half",
		strings.HasPrefix(name, "__") && p.Kind(i+1) == token.LParen:
		p.Fail(report.NoOpenCL, t, "`%s` is not translated to OpenCL C", name)
	}
}

// repeatsBuiltin recognises typedef unsigned int uint, which says what OpenCL has said already.
func (p *state) repeatsBuiltin(s *sema.Symbol) bool {
	if s.Kind != sema.Alias {
		return false
	}
	t := p.Info.SymbolType(s)
	return t.IsArithmetic() && (p.openCLType(t) == s.Name || p.openCLType(t) == meaning.FixedWidth[s.Name])
}

func (p *state) dropRepeatedTypedef(n *ast.Declaration) {
	if len(n.Declarators) == 1 {
		if symbols := p.Info.Resolve(n.Declarators[0].Name); symbols != nil && symbols[0].Node == n && p.repeatsBuiltin(symbols[0]) {
			p.RemoveLine(n.Span)
		}
	}
}

var openCLScalars = map[string]string{
	"signed char": "char", "unsigned char": "uchar", "unsigned short": "ushort", "unsigned": "uint",
	"unsigned long": "ulong", "long long": "long", "unsigned long long": "ulong", "long double": "double",
}

// openCLType spells a type that has no pointers or arrays.
func (p *state) openCLType(t sema.Type) string {
	if v, isVector := p.Info.Vector(t); isVector {
		name := strings.Replace(t.Base().Name(), "longlong", "long", 1)
		if isPacked(v) {
			return "packed_" + name
		}
		return name
	}
	if scalar := openCLScalars[t.Base().Name()]; scalar != "" || t.IsArithmetic() {
		return cmp.Or(scalar, t.Base().Name())
	}
	// A struct with no name of its own goes by its typedef's.
	for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
		for _, s := range info.Members {
			if s.Kind == sema.Alias && sema.Identical(p.Info.SymbolType(s), t.Base()) {
				return p.openCLSpelling(s.Name)
			}
		}
	}
	return t.Base().Name()
}
