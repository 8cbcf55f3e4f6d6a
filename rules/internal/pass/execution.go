package pass

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// ExecutionOf says where the code at a place runs. For a macro's body, that is wherever
// this file uses the macro. It is 0 if nothing is known.
func (p *Pass) ExecutionOf(pos ast.Pos) ast.Execution {
	if execution := p.Info.ExecutionAt(pos); execution != 0 {
		return execution
	}
	d, _ := p.Tokens.DirectiveAt(pos)
	if d.Name != "define" {
		return 0
	}
	if p.macroExecution == nil {
		p.macroExecution = make([]ast.Execution, len(p.Tokens.Words))
		p.EachWord(func(_ token.Word, text string) bool { return p.Macros.Lookup(text) != nil }, func(i int) {
			t := p.Tokens.At(i)
			p.macroExecution[t.Word] |= p.Info.ExecutionAt(t.Start) &^ ast.Kernel
		})
	}
	return p.macroExecution[p.Tokens.At(d.First+2).Word]
}

// MayRunOnDevice is true of device code, and of a macro in a file with device code unless only the host uses it.
func (p *Pass) MayRunOnDevice(pos ast.Pos) bool {
	execution := p.ExecutionOf(pos)
	return execution&ast.OnDevice != 0 || execution == 0 && (p.Mentions("__device__") || p.Mentions("__global__"))
}
