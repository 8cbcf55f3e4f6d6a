package sema

import (
	"sort"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// A Function is a function's definition or a lambda.
type Function struct {
	ast.Span
	Symbol     *Symbol
	Definition *ast.Function
	Lambda     *ast.Lambda
	Template   bool
	// Declared is the execution space that its own specifiers give, if any.
	Declared ast.Execution
	Outer    *Function
}

// FunctionAt returns the innermost function that holds pos, or nil.
func (in *Info) FunctionAt(pos ast.Pos) *Function {
	i := sort.Search(len(in.Functions), func(i int) bool { return in.Functions[i].Start > pos })
	if i == 0 {
		return nil
	}
	f := in.Functions[i-1]
	for f != nil && !f.Contains(pos) {
		f = f.Outer
	}
	return f
}

// ExecutionAt says where the code at pos runs. It is 0 outside functions.
func (in *Info) ExecutionAt(pos ast.Pos) ast.Execution { return in.Runs(in.FunctionAt(pos)) }

// Runs says where a function runs. A kernel has OnDevice too.
func (in *Info) Runs(f *Function) ast.Execution {
	if f == nil {
		return 0
	}
	execution := f.Declared
	if execution == 0 && f.Lambda != nil && f.Outer != nil {
		return in.Runs(f.Outer) &^ ast.Kernel
	}
	if execution == 0 && f.Symbol != nil && !f.Symbol.Local && !f.Symbol.IsGlobal() {
		// A member defined outside its class need not repeat its specifiers.
		for _, declared := range in.declaredIn(f.Symbol.Scope, f.Symbol.Name) {
			if _, isPrototype := declared.Node.(*ast.Declaration); isPrototype {
				execution |= in.Execution(declared.Specs)
			}
		}
	}
	switch {
	case execution&ast.Kernel != 0, in.Dialect == ast.OpenCL:
		return execution | ast.OnDevice
	case execution == 0:
		return ast.OnHost
	}
	return execution
}

// Execution reads the execution space in specifiers, through macros.
func (in *Info) Execution(specs []ast.Spec) (execution ast.Execution) {
	for _, spec := range specs {
		if s, ok := spec.(*ast.ExecutionSpec); ok {
			execution |= s.Execution
		}
	}
	in.MacroWords(specs, func(word string) { execution |= dialect.Execution(word, in.Dialect) })
	return execution
}

// MacroWords calls visit for each identifier that the macros among specifiers
// stand for, in any of their definitions.
func (in *Info) MacroWords(specs []ast.Spec, visit func(word string)) {
	for _, spec := range specs {
		if name := possibleMacro(spec); name != "" {
			budget := macroWordBudget
			in.macroWords(name, in.Macros.Lookup(name), &budget, visit)
		}
	}
}

// HasHostDefinition reports whether a specifier is a macro that names the device in some definitions, but not in all.
func (in *Info) HasHostDefinition(spec ast.Spec) bool {
	name, onDevice := possibleMacro(spec), 0
	defs := in.Macros.Lookup(name)
	for i := range defs {
		var execution ast.Execution
		budget := macroWordBudget
		in.macroWords(name, defs[i:i+1], &budget, func(word string) { execution |= dialect.Execution(word, in.Dialect) })
		if execution&ast.OnDevice != 0 {
			onDevice++
		}
	}
	return 0 < onDevice && onDevice < len(defs)
}

// possibleMacro returns the name in a specifier that may be a macro's use, or "".
func possibleMacro(spec ast.Spec) string {
	var use ast.Expr
	switch s := spec.(type) {
	case *ast.MacroSpec:
		use = s.X
	case *ast.TypeName:
		use = s.Name
	}
	if call, ok := use.(*ast.Call); ok {
		use = call.Fun
	}
	if id, ok := use.(*ast.Ident); ok {
		return id.Name
	}
	return ""
}

const macroWordBudget = 64

func (in *Info) macroWords(name string, defs []*macro.Definition, budget *int, visit func(string)) {
	for _, def := range defs {
		for _, t := range def.Body {
			if word := def.File.Spelling(t); t.Kind == token.Ident && word != name && *budget > 0 {
				*budget--
				visit(word)
				in.macroWords(word, in.Macros.Lookup(word), budget, visit)
			}
		}
	}
}
