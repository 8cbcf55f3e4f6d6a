package pass

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// EachWord calls visit with the index of every identifier whose text want accepts.
// Directives that hold no code are passed over.
func (p *Pass) EachWord(want func(word token.Word, text string) bool, visit func(i int)) {
	var wanted []bool
	for word, text := range p.Tokens.Words {
		if word != 0 && want(token.Word(word), text) {
			if wanted == nil {
				wanted = make([]bool, len(p.Tokens.Words))
			}
			wanted[word] = true
		}
	}
	if wanted != nil {
		p.eachOf(wanted, visit)
	}
}

func (p *Pass) eachOf(wanted []bool, visit func(i int)) {
	tokens := p.Tokens.Tokens
	for i := range tokens {
		if t := &tokens[i]; wanted[t.Word] && (!t.InDirective || p.HoldsCode(t.Start)) {
			visit(i)
		}
	}
}

// A useIndex gives the tokens of each word, once enough have been asked for to pay for it.
type useIndex struct {
	scans  int
	byWord [][]int32
}

// EachUse is eachWord for one name.
func (p *Pass) EachUse(name string, visit func(i int)) {
	const scansBeforeIndex = 8
	word := p.Tokens.Find(name)
	if word == 0 {
		return
	}
	if p.useIndex.scans++; p.useIndex.scans <= scansBeforeIndex {
		wanted := make([]bool, len(p.Tokens.Words))
		wanted[word] = true
		p.eachOf(wanted, visit)
		return
	}
	if p.useIndex.byWord == nil {
		byWord := make([][]int32, len(p.Tokens.Words))
		p.EachWord(func(token.Word, string) bool { return true }, func(i int) {
			w := p.Tokens.Tokens[i].Word
			byWord[w] = append(byWord[w], int32(i))
		})
		p.useIndex.byWord = byWord
	}
	for _, i := range p.useIndex.byWord[word] {
		visit(int(i))
	}
}

var proseDirectives = []string{"include", "include_next", "error", "warning", "line"}

// HoldsCode reports whether the directive at a place holds code, and not a path or a message.
func (p *Pass) HoldsCode(pos ast.Pos) bool {
	d, _ := p.Tokens.DirectiveAt(pos)
	return !slices.Contains(proseDirectives, d.Name)
}
