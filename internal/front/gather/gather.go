package gather

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// Untranslated is the directive that stands for a branch that is left out.
const Untranslated = "#error \"this branch is not translated: translate again with its macros defined\""

// maxInclusions bounds the files that are read into one text, since headers without guards can multiply.
const maxInclusions = 20_000

// Options say how a unit is read.
type Options struct {
	// Find returns the user's file that an #include in another names.
	Find func(include token.Include, from File) (File, bool)
	// Builtin gives the value of a macro that the compiler settles, or "" if it leaves it undefined.
	// Conditions on such macros are decided here, since another compiler will read the text.
	Builtin func(name string) (value string, known bool)
	// Defines are -D flags.
	Defines []string
	// Omit holds the branches that give way to an #error.
	Omit map[Place]bool
	// Avoids tells whether a branch that the compiler's macros take gives way to the next. It may be nil.
	Avoids func(File, *token.Branch) bool
}

type gatherer struct {
	Options
	macros *macro.State
	source strings.Builder
	runs   []run
	// open holds the files being read, and once those that need no second reading.
	open       []string
	once       map[string]bool
	asked      map[string]bool
	inclusions int
	unit       int
	// include is the place of the last #include that was followed.
	include Place
}

// Units gathers files and their includes. It is false if they are too many.
func Units(files []File, options Options) (*Text, bool) {
	g := &gatherer{Options: options, macros: macro.NewState(), once: map[string]bool{}, asked: map[string]bool{}}
	for _, define := range options.Defines {
		name, value, given := strings.Cut(define, "=")
		if !given {
			value = "1"
		}
		g.define(name, value)
	}
	g.write("", Place{File: files[0]}, false, nil)
	for g.unit = range files {
		g.read(files[g.unit], nil)
	}
	return (&Text{Source: g.source.String(), runs: g.runs}).forCompilers(), g.inclusions <= maxInclusions
}

func (g *gatherer) define(name, value string) {
	if file := token.Lex("#define " + name + " " + value); len(file.Directives) > 0 {
		g.macros.Apply(file, file.Directives[0])
	}
}

func (g *gatherer) write(text string, from Place, copied bool, idle *Branch) {
	shipped := from.File.Shipped
	if shipped {
		from, copied = g.include, false
	}
	// A lone CR and an LF of kernport's own header could come to stand together, as one line end.
	if shipped && strings.HasSuffix(g.source.String(), "\r") {
		g.source.WriteByte('\n')
	}
	g.runs = append(g.runs, run{ast.Pos(g.source.Len()), from, copied, idle, g.unit, shipped})
	g.source.WriteString(text)
}

// A reader is at one place in one inclusion of a file.
type reader struct {
	*gatherer
	File
	conditionals map[ast.Pos]*token.Conditional
	// next is the index of the first directive, and copied the first byte, that is not dealt with.
	next   int
	copied ast.Pos
}

func (g *gatherer) read(file File, idle *Branch) {
	if g.inclusions++; g.once[file.Path] || slices.Contains(g.open, file.Path) || g.inclusions > maxInclusions {
		return
	}
	g.open = append(g.open, file.Path)
	defer func() { g.open = g.open[:len(g.open)-1] }()
	source := file.Tokens.Source
	r := &reader{gatherer: g, File: file, conditionals: map[ast.Pos]*token.Conditional{}}
	r.copied = ast.Pos(len(source) - len(strings.TrimPrefix(source, token.BOM)))
	for _, c := range file.Tokens.Conditionals() {
		r.conditionals[c.Branches[0].Directive.Start] = c
	}
	for _, word := range file.Tokens.Words {
		if value, _ := g.Builtin(word); value != "" && !g.asked[word] && !g.macros.Defined(word) {
			g.asked[word] = true
			g.define(word, value)
		}
	}
	outer := g.macros.Finds
	g.macros.Finds = r.finder()
	r.through(ast.Pos(len(source)), idle)
	g.macros.Finds = outer
	if source != "" && !strings.HasSuffix(source, "\n") && !strings.HasSuffix(source, "\r") {
		g.write(file.Tokens.LineEnd(), Place{file, ast.Pos(len(source))}, false, idle)
	}
}

// finder answers __has_include for a file that asks about one of the user's headers. The system's are out of
// sight, so any other file is read as by a compiler without the operator, and takes its fallback.
func (r *reader) finder() func(token.Include) macro.Value {
	finds := func(include token.Include) bool {
		_, found := r.Find(include, r.File)
		return found
	}
	for _, operand := range macro.Queries(r.Tokens) {
		if name, ok := r.Tokens.HeaderName(ast.Span{Start: operand[0].Start, End: operand[len(operand)-1].End}); !ok || name.Quoted || finds(name) {
			return func(include token.Include) macro.Value {
				// Only a path in quotes cannot be the system's.
				if finds(include) {
					return macro.Truth(true)
				}
				return macro.Value{Known: include.Quoted}
			}
		}
	}
	return nil
}

func (r *reader) copyTo(end ast.Pos, idle *Branch) {
	if r.copied < end {
		r.write(r.Tokens.Source[r.copied:end], Place{r.File, r.copied}, true, idle)
		r.copied = end
	}
}

// skipTo passes over text, and the directives in it.
func (r *reader) skipTo(end ast.Pos) {
	for r.copied = max(r.copied, end); r.next < len(r.Tokens.Directives) && r.Tokens.Directives[r.next].Start < end; {
		r.next++
	}
}

// dropLine passes over a directive, and its line's end unless a comment comes first.
func (r *reader) dropLine(d token.Directive) {
	rest := r.Tokens.Source[d.End:]
	line := rest
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		line = rest[:end]
	}
	if !strings.Contains(line, "/*") || strings.Contains(line, "*/") {
		rest = strings.TrimPrefix(strings.TrimPrefix(rest[len(line):], "\r"), "\n")
	}
	r.skipTo(ast.Pos(len(r.Tokens.Source) - len(rest)))
}

// lineStart is where a directive's indentation starts.
func (r *reader) lineStart(pos ast.Pos) ast.Pos {
	return ast.Pos(len(strings.TrimRight(r.Tokens.Source[:pos], " \t")))
}

func (r *reader) through(end ast.Pos, idle *Branch) {
	for r.next < len(r.Tokens.Directives) && r.Tokens.Directives[r.next].Start < end {
		d := r.Tokens.Directives[r.next]
		r.next++
		r.copyTo(r.lineStart(d.Start), idle)
		if c := r.conditionals[d.Start]; c != nil {
			r.conditional(c, idle)
		} else if header, found := r.included(d); found {
			r.dropLine(d)
			r.include = Place{r.File, d.Start}
			r.read(header, idle)
		} else if d.Name == "pragma" && r.Tokens.Spelling(r.Tokens.At(d.First+2)) == "once" {
			r.dropLine(d)
			r.once[r.Path] = r.once[r.Path] || idle == nil
		} else if idle == nil {
			r.macros.Apply(r.Tokens, d)
		}
	}
	r.copyTo(r.lineStart(end), idle)
}

func (r *reader) included(d token.Directive) (File, bool) {
	include, ok := r.Tokens.Include(d)
	if macro.IsComputedInclude(r.Tokens, d) {
		include, ok = r.macros.HeaderName(r.Tokens, r.Tokens.Operands(d))
	}
	if ok {
		return r.Find(include, r.File)
	}
	return File{}, false
}
