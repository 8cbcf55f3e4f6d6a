package token

import "github.com/kernport/kernport/grammar/ast"

// A Conditional is an #if with its #elif and #else branches.
type Conditional struct {
	Branches []*Branch
	// Parent is the branch that holds it, or nil.
	Parent *Branch
}

// A Branch is the text that one directive of a Conditional controls.
type Branch struct {
	Directive Directive
	Body      ast.Span
	// Tokens[First:Limit] are its tokens, nested directives included.
	First, Limit int
	// It is Of.Branches[Index].
	Of    *Conditional
	Index int
}

// Conditionals returns the file's conditionals in order of their #if.
// One that is never closed runs to the end of the file. The caller must not change them.
func (f *File) Conditionals() []*Conditional {
	f.findConditionals.Do(func() { f.conditionals = f.readConditionals() })
	return f.conditionals
}

func (f *File) readConditionals() []*Conditional {
	var all []*Conditional
	var current *Branch
	open := func(c *Conditional, d Directive) {
		body := ast.Span{Start: d.End, End: ast.Pos(len(f.Source))}
		current = &Branch{Directive: d, Body: body, First: d.Limit, Limit: len(f.Tokens), Of: c, Index: len(c.Branches)}
		c.Branches = append(c.Branches, current)
	}
	for _, d := range f.Directives {
		switch d.Name {
		case "if", "ifdef", "ifndef":
			all = append(all, &Conditional{Parent: current})
			open(all[len(all)-1], d)
		case "elif", "elifdef", "elifndef", "else", "endif":
			if current == nil {
				continue
			}
			current.Body.End, current.Limit = d.Start, d.First
			if d.Name == "endif" {
				current = current.Of.Parent
			} else {
				open(current.Of, d)
			}
		}
	}
	return all
}

// Disabled reports whether a branch is switched off with #if 0.
func (f *File) Disabled(b *Branch) bool {
	operands := f.Operands(b.Directive)
	return len(operands) == 1 && (f.Spelling(operands[0]) == "0" || f.Spelling(operands[0]) == "false")
}
