package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
)

// NamesVectors reports whether a file names one of CUDA's and HIP's vector types, or one of HIP's complex types.
var NamesVectors = token.HasWord(func(word string) bool {
	if last := word[len(word)-1]; last > '4' && last != 'x' {
		return false
	}
	_, isVector := dialect.VectorType(word, ast.CUDA)
	return isVector || strings.HasPrefix(word, "hip") && strings.HasSuffix(word, "Complex")
})

// IsIncluded reports whether another input includes the file, and so may instantiate its templates.
func (v *View) IsIncluded() bool { return len(v.includers()) > 0 }

func (v *View) includers() []*node {
	if readers := v.readers(); !v.alone {
		self := v.graph().files[v.file.Absolute]
		return slices.DeleteFunc(slices.Clone(readers), func(n *node) bool { return n == self })
	}
	return nil
}

// NamedTypes says which of the toolkit's types some units name, themselves or in a header.
type NamedTypes struct {
	Vectors, Halves, HalfPairs bool
	// CUDAComparisons is set if one of them HasCUDAComparisons.
	CUDAComparisons bool
}

func (a NamedTypes) with(b NamedTypes) NamedTypes {
	return NamedTypes{a.Vectors || b.Vectors, a.Halves || b.Halves, a.HalfPairs || b.HalfPairs, a.CUDAComparisons || b.CUDAComparisons}
}

// NamesHalfPairs reports whether a file names the type of a pair of halves.
var NamesHalfPairs = token.HasOneOf([]string{"half2", "__half2"})

// namesHalves leaves out the word half, which is often a variable, and goes by the header that declares it.
var namesHalves = token.HasOneOf([]string{"half2", "__half", "__half2", "hip_fp16", "cuda_fp16"})

// HasCUDAComparisons reports whether a HIP file has the support header that gives comparisons of halves CUDA's meaning.
var HasCUDAComparisons = token.Remembered(func(file *token.File) bool {
	return file.Find("KERNPORT_HALF_COMPARISONS_H") != 0 || slices.ContainsFunc(file.Directives, func(d token.Directive) bool {
		include, ok := file.Include(d)
		return ok && support.Included(include.Path) == "half_comparisons.h"
	})
})

// NamedByIncluders is for the units that include the file.
func (v *View) NamedByIncluders() (all NamedTypes) {
	for _, n := range v.includers() {
		known, isKnown := v.named.Load(n)
		if !isKnown {
			var found NamedTypes
			n.load(func(u *unit.Unit) {
				for _, f := range filesOf(u) {
					found = found.with(NamedTypes{NamesVectors(f.File), namesHalves(f.File), NamesHalfPairs(f.File), HasCUDAComparisons(f.File)})
				}
			})
			known, _ = v.named.LoadOrStore(n, found)
		}
		all = all.with(known.(NamedTypes))
	}
	return all
}
