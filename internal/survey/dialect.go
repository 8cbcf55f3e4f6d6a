package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
)

// IncludeVendor returns the dialect whose header a directive includes, if any.
func IncludeVendor(file *token.File, d token.Directive) ast.Dialect {
	include, ok := file.Include(d)
	if !ok {
		return 0
	}
	_, inCUDA := names.HeaderFromCUDA(include.Path)
	_, inHIP := names.HeaderFromHIP(include.Path)
	switch {
	case inCUDA && !inHIP:
		return ast.CUDA
	case inHIP && !inCUDA:
		return ast.HIP
	}
	return 0
}

// CompilerTests returns the conditionals that ask which compiler reads them, and so show no dialect.
func CompilerTests(file *token.File) spans.Set {
	namesCompiler := func(t token.Token) bool {
		m, known := names.VendorMacro(file.Words[t.Word])
		return known && !m.Device && m.Number == ""
	}
	var found []ast.Span
	for _, c := range file.Conditionals() {
		if slices.ContainsFunc(c.Branches, func(b *token.Branch) bool { return slices.ContainsFunc(file.Operands(b.Directive), namesCompiler) }) {
			found = append(found, spans.Between(c.Branches[0].Directive.Start, c.Branches[len(c.Branches)-1].Body.End))
		}
	}
	return spans.Merge(found)
}

var (
	cudaWords   = strings.Fields("__global__ __device__ __shared__ threadIdx")
	openCLWords = strings.Fields("__kernel __global __local __constant get_global_id get_local_id CLK_LOCAL_MEM_FENCE")
)

// IsOpenCL tells OpenCL C by its extension, or by its keywords in a file that has none of CUDA's.
func IsOpenCL(path string, file *token.File) bool {
	has := func(word string) bool { return file.Find(word) != 0 }
	if d := dialect.OfPath(path); d != 0 && d != ast.OpenCL || slices.ContainsFunc(cudaWords, has) && d == 0 {
		return false
	} else if d == ast.OpenCL {
		return true
	}
	// Host code may hold kernels in a macro that makes a string of them.
	return slices.ContainsFunc(openCLWords, func(word string) bool { return usesUnqualified(file, word) }) &&
		!has("clCreateProgramWithSource") && !has("cl_program")
}

// usesUnqualified leaves out members, such as SYCL's item.get_local_id(0).
func usesUnqualified(file *token.File, name string) bool {
	word := file.Find(name)
	for i := 0; word != 0 && i < len(file.Tokens); i++ {
		if before := file.At(i - 1).Kind; file.Tokens[i].Word == word && before != token.Dot && before != token.Arrow && before != token.Scope {
			return true
		}
	}
	return false
}

// DialectOfIncludes returns the one dialect whose headers a file includes under any compiler, or 0.
func DialectOfIncludes(file *token.File) ast.Dialect {
	var seen []ast.Dialect
	portable := CompilerTests(file)
	for _, d := range file.Directives {
		if vendor := IncludeVendor(file, d); vendor != 0 && !slices.Contains(seen, vendor) && !portable.Has(d.Start) {
			seen = append(seen, vendor)
		}
	}
	if len(seen) != 1 {
		return 0
	}
	return seen[0]
}

// PrevailingDialect is the one whose headers most of the first inputs include. It serves a file that shows none.
func (s *Survey) PrevailingDialect() ast.Dialect { return s.prevailing() }

func (s *Survey) findPrevailingDialect() ast.Dialect {
	const enough = 16
	votes := map[ast.Dialect]int{}
	for _, in := range s.inputs {
		if votes[ast.CUDA]+votes[ast.HIP] == enough {
			break
		}
		in.peek(func(source string) { votes[DialectOfIncludes(token.Abridge(source, token.Detail{}))]++ })
	}
	if votes[ast.HIP] > votes[ast.CUDA] {
		return ast.HIP
	}
	return ast.CUDA
}
