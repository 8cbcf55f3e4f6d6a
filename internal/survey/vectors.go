package survey

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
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

// HasIncluderWithVectors reports whether a unit that includes the file names a vector type, itself or in a header.
func (v *View) HasIncluderWithVectors() bool {
	return slices.ContainsFunc(v.includers(), func(n *node) bool {
		if known, ok := v.vectors.Load(n); ok {
			return known.(bool)
		}
		found := false
		n.load(func(u *unit.Unit) {
			found = NamesVectors(u.Tokens) || slices.ContainsFunc(u.Headers, func(h *unit.Header) bool { return NamesVectors(h.Tokens) })
		})
		v.vectors.Store(n, found)
		return found
	})
}
