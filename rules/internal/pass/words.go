package pass

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/survey"
)

// MentionsVectors reports whether the file or its includes name a vector type, or one of HIP's complex types.
func (p *Pass) MentionsVectors() bool {
	if p.vectors == nil {
		found := p.AnyFile(survey.NamesVectors)
		p.vectors = &found
	}
	return *p.vectors
}

// A Word is what the tables know of one identifier.
type Word struct {
	// Rows lists its counterparts in the target, best first.
	Rows  []names.Name
	Shims []support.Shim
	// Vendor is the dialect that alone has this name, if one does.
	Vendor ast.Dialect
}

func lookUpWords(file *token.File, to ast.Dialect) []*Word {
	words := make([]*Word, len(file.Words))
	for i, text := range file.Words {
		if len(text) > 2 {
			words[i] = LookUp(text, to)
		}
	}
	return words
}

// LookUp returns nil for a name that no table has.
func LookUp(name string, to ast.Dialect) *Word {
	cuda, inCUDA := names.FromCUDA(name)
	hip, shims := names.FromHIP(name), support.Shims(name)
	if !inCUDA && hip == nil && shims == nil {
		return nil
	}
	w := &Word{Vendor: names.Vendor(name)}
	for _, shim := range shims {
		if shim.Target == to {
			w.Shims = append(w.Shims, shim)
		}
	}
	if to == ast.CUDA {
		w.Rows = hip
	} else if inCUDA && to == ast.HIP {
		w.Rows = []names.Name{cuda}
	}
	return w
}

// WordOf returns what the tables know of a name, or nil.
func (p *Pass) WordOf(name string) *Word {
	if w := p.Tokens.Find(name); w != 0 {
		return p.Words[w]
	}
	return LookUp(name, p.To)
}

// VendorOf returns the dialect that a token shows, if any.
func (p *Pass) VendorOf(t token.Token) ast.Dialect {
	if w := p.Words[t.Word]; w != nil {
		return w.Vendor
	}
	if name := p.Tokens.Words[t.Word]; name != "" && name[0]|0x20 == 'h' && names.HIPMacros[name] != "" {
		return ast.HIP
	}
	return 0
}

// Counterpart returns a row's name in the target, or "".
func (p *Pass) Counterpart(row names.Name) string {
	if p.To == ast.HIP {
		return row.HIP
	}
	return row.CUDA
}
