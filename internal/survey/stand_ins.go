package survey

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// UnbuiltStandIns returns the names by which an include declares the toolkit's types for other
// compilers, as in `#ifndef __CUDACC__ struct float4 {...};`. They must not hide the real types.
func (v *View) UnbuiltStandIns(h *unit.Header) []ast.Span {
	type text struct {
		path   string
		length int
	}
	key := text{h.Path, len(h.Tokens.Source)}
	found, known := v.standIns.Load(key)
	if !known {
		found, _ = v.standIns.LoadOrStore(key, findStandIns(h.Tokens))
	}
	return slices.DeleteFunc(slices.Clone(found.([]ast.Span)), func(name ast.Span) bool { return v.IsBuilt(h.Path, name.Start) })
}

func findStandIns(file *token.File) (found []ast.Span) {
	if file.Find("struct") == 0 && file.Find("typedef") == 0 && file.Find("using") == 0 {
		return nil
	}
	for i, t := range file.Tokens {
		if t.Kind != token.Ident || t.InDirective {
			continue
		}
		switch before, after := file.At(i-1).Kind, file.At(i+1).Kind; {
		case after == token.Semicolon && (before == token.RBrace || before == token.Ident),
			after == token.LBrace && (file.Spelling(file.At(i-1)) == "struct" || before == token.RParen),
			after == token.Assign && file.Spelling(file.At(i-1)) == "using":
			name := file.Spelling(t)
			if _, isVector := dialect.VectorType(name, ast.CUDA); isVector || slices.Contains(otherTypes, name) {
				found = append(found, t.Span)
			}
		}
	}
	return found
}

var otherTypes = []string{"dim3", "__half", "__half2", "half", "half2"}
