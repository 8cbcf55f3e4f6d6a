package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// A Level is what qualifies one level of an OpenCL type: the object, what it points to, and so on.
type Level struct {
	// Space is SpaceNone if none is written, or if Unsure is set.
	Space ast.Space
	// Unsure is set if a macro that is not in view, or that has several meanings, may give a space.
	Unsure          bool
	Const, Volatile bool
	// At is the place in the file In that gives the space.
	At ast.Span
	In *Info
	// Clash is a second space that is given too, and ClashAt its place.
	Clash   ast.Space
	ClashAt ast.Span
	// Maybe is a space that only some #if branches give.
	Maybe ast.Space
}

// Levels run from an object to what it points to. An array is at the level of its elements.
type Levels []Level

// At returns level i, of which nothing is known if there are not so many.
func (l Levels) At(i int) Level {
	if i < len(l) {
		return l[i]
	}
	return Level{Unsure: true}
}

func (l *Level) place(space ast.Space, at ast.Node, in *Info) {
	switch {
	case space == ast.SpaceNone:
	case l.Space == ast.SpaceNone:
		l.Space, l.At, l.In = space, at.Range(), in
	case l.Space != space:
		l.Clash, l.ClashAt = space, at.Range()
	}
}

func (l *Level) qualify(word string) {
	l.Const = l.Const || word == "const"
	l.Volatile = l.Volatile || word == "volatile"
}

// ReadOnly reports whether the level is const or in constant memory.
func (l Level) ReadOnly() bool { return l.Const || l.Space == ast.SpaceConstant }

// DeclaredLevels returns the levels of a type that is written in the file.
func (o *OpenCL) DeclaredLevels(specs []ast.Spec, derived []ast.Derivation) Levels {
	return o.levels(o.Info, specs, derived, 0)
}

func (o *OpenCL) levels(home *Info, specs []ast.Spec, derived []ast.Derivation, depth int) Levels {
	levels := Levels{{}}
	if name := TypeName(specs); name != nil && depth < maxAliases {
		levels = o.aliasLevels(home, name, depth)
	}
	levels = o.qualified(levels, home, specs)
	for _, step := range slices.Backward(derived) {
		if pointer, ok := step.(*ast.Pointer); ok {
			levels = o.qualified(slices.Insert(levels, 0, Level{}), home, pointer.Specs)
		}
	}
	return levels
}

func (o *OpenCL) aliasLevels(home *Info, name ast.Expr, depth int) Levels {
	symbols := o.under(home, nil).Resolve(name)
	symbols = filter(symbols, func(s *Symbol) bool { return s.Kind == Alias || s.Kind == MacroParameter })
	if len(symbols) == 0 || symbols[0].Kind == MacroParameter {
		return Levels{{Unsure: len(symbols) > 0}}
	}
	return o.levels(symbols[0].Info, symbols[0].Specs, symbols[0].Declarator.Derived, depth+1)
}

func (o *OpenCL) qualified(levels Levels, home *Info, specs []ast.Spec) Levels {
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.SpaceSpec:
			if s.Space != ast.SpaceNumbered {
				levels[0].place(s.Space, s, home)
			}
			levels[0].Unsure = levels[0].Unsure || s.Space == ast.SpaceNumbered
		case *ast.Keyword:
			levels[0].qualify(s.Text)
		case *ast.MacroSpec:
			levels[0].Unsure = levels[0].Unsure || o.Macros.Lookup(LastName(s.X)) == nil
			levels = o.macroLevels(levels, LastName(s.X), s, home, 0)
		case *ast.TypeName:
			levels = o.macroLevels(levels, LastName(s.Name), s, home, 0)
		}
	}
	return levels
}

// macroLevels applies a macro that stands for qualifiers, a type and stars.
func (o *OpenCL) macroLevels(levels Levels, name string, at ast.Node, home *Info, depth int) Levels {
	var result Levels
	for _, def := range o.Macros.Lookup(name) {
		if len(def.Body) == 0 || depth == maxMacroDepth/2 {
			continue
		}
		applied := slices.Clone(levels)
		for _, t := range def.Body {
			if word := def.File.Spelling(t); t.Kind == token.Star {
				applied = slices.Insert(applied, 0, Level{})
			} else if t.Kind != token.Ident {
				break
			} else {
				applied[0].qualify(word)
				applied[0].place(dialect.Space(word, ast.OpenCL), at, home)
				applied = o.macroLevels(applied, word, at, home, depth+1)
			}
		}
		if result == nil {
			result = applied
		}
		for i := range result {
			if other := applied.At(i).Space; other != result[i].Space {
				result[i].Maybe = slices.Max([]ast.Space{placing(result[i].Space), placing(other), result[i].Maybe})
				result[i].Space, result[i].Unsure = ast.SpaceNone, true
			}
		}
	}
	if result == nil {
		return levels
	}
	return result
}

// placing drops the spaces that say nothing in CUDA and HIP.
func placing(space ast.Space) ast.Space {
	if space == ast.SpacePrivate || space == ast.SpaceGeneric {
		return ast.SpaceNone
	}
	return space
}

// SymbolLevels returns the levels of a variable's type, or of a function's result.
func (o *OpenCL) SymbolLevels(s *Symbol) Levels {
	if s == nil || s.Declarator == nil {
		return nil
	}
	levels := o.levels(s.Info, s.Specs, s.Declarator.Derived, 0)
	if s.Kind == Parameter && o.SymbolType(s).IsArray() {
		levels = slices.Insert(levels, 0, Level{})
	}
	if automatic := s.Local && !HasKeyword(s.Specs, "static") && !HasKeyword(s.Specs, "extern"); automatic && !levels[0].Unsure && levels[0].Space == ast.SpaceNone {
		levels[0].place(ast.SpacePrivate, s.Span, s.Info)
	}
	return levels
}

// LevelsOf returns the levels of an expression's type, as far as they can be told.
func (o *OpenCL) LevelsOf(x ast.Expr) Levels {
	if _, chains := x.(*ast.Unary); !chains {
		return o.findLevels(x)
	}
	levels, known := o.unaryLevels[x]
	if !known {
		levels = o.findLevels(x)
		o.unaryLevels[x] = levels
	}
	return slices.Clone(levels)
}

func (o *OpenCL) findLevels(x ast.Expr) Levels {
	value := func(pointee Levels) Levels { return append(Levels{{Unsure: true}}, pointee...) }
	switch x := x.(type) {
	case *ast.Ident:
		if found := o.Overloads(x.Name, x.Start); len(found) == 1 && !found[0].isRedeclared() {
			return o.SymbolLevels(found[0])
		}
	case *ast.Paren:
		return o.LevelsOf(x.X)
	case *ast.Cast:
		return o.DeclaredLevels(x.Type.Specs, x.Type.Derived)
	case *ast.Call:
		return o.LevelsOf(x.Fun)
	case *ast.Index:
		return o.Pointee(x.X)
	case *ast.Member:
		owner := o.LevelsOf(x.X)
		if x.Arrow {
			owner = o.Pointee(x.X)
		}
		if field := o.SymbolLevels(o.FieldOf(x)); field != nil {
			return append(Levels{owner.At(0)}, field[1:]...)
		}
		return Levels{owner.At(0)}
	case *ast.Unary:
		switch x.Op {
		case "*":
			return o.Pointee(x.X)
		case "&":
			return value(o.LevelsOf(x.X))
		case "++", "--":
			return value(o.Pointee(x.X))
		}
	case *ast.Binary:
		for _, side := range []ast.Expr{x.X, x.Y} {
			if (x.Op == "+" || x.Op == "-") && o.TypeOf(side).IsDerived() {
				return value(o.Pointee(side))
			}
		}
	}
	return nil
}

// Pointee returns the levels of what a pointer points to, or of an array's elements.
func (o *OpenCL) Pointee(x ast.Expr) Levels {
	levels := o.LevelsOf(x)
	decayed := false
	switch bare := Bare(x).(type) {
	case *ast.Ident:
		s := o.Lookup(bare.Name, bare.Start)
		decayed = s != nil && s.Kind == Parameter
	case *ast.Binary, *ast.Conditional:
		decayed = true
	}
	if len(levels) == 0 || !decayed && (o.TypeOf(x).IsArray() || o.Shape(x).IsVector()) {
		return levels
	}
	return levels[1:]
}
