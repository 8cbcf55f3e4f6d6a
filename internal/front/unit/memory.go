package unit

import (
	"sync"

	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

// memory is what one unit after another is read into. Memory that is used again is still in
// the processor's cache, and costs the garbage collector nothing.
type memory struct {
	tokens  token.Buffer
	nodes   parser.Nodes
	symbols sema.Symbols
}

var memories = sync.Pool{New: func() any { return new(memory) }}

// Borrow is Abridge for a caller that calls Release once it is done with the unit's tokens, tree and symbols.
func (l *Loader) Borrow(path, source string, detail token.Detail) *Unit {
	return l.load(path, source, detail, memories.Get().(*memory))
}

// BorrowAlone is Borrow for a text that has its includes in it already.
func (l *Loader) BorrowAlone(path, source string, detail token.Detail) *Unit {
	m := memories.Get().(*memory)
	return l.alone(path, m.tokens.Abridge(source, detail), m)
}

// KeepTokens lets the unit's tokens outlast its Release.
func (u *Unit) KeepTokens() { u.memory.tokens = token.Buffer{} }

// Release hands the memory of a unit on to the next.
func (u *Unit) Release() {
	u.memory.nodes.Reset()
	u.memory.symbols.Reset()
	memories.Put(u.memory)
	u.memory, u.Tokens, u.Tree, u.Info = nil, nil, nil, nil
}
