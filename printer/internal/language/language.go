package language

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

var (
	cExtensions = strings.Fields(".cu .cuh .hip .cl .clh .clcpp .c .cc .cp .cpp .cxx .c++ .cppm .ixx .h .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .txx")
	// Extensions that C shares with other languages, such as .inc, .def and .txt, are in neither list.
	otherExtensions = strings.Fields(`.ac .adoc .am .asm .awk .bash .bat .bazel .bib .bzl .cfg .cjs .cmake .cmd .conf .cs .css .csv .cuf .d .dart
		.diff .el .env .f .f03 .f08 .f77 .f90 .f95 .fish .for .g4 .go .gradle .groovy .hs .htm .html .ini .ipynb .java .jl .js .json .jsonc .jsx
		.kt .kts .l .ld .ll .lock .log .lua .m .m4 .mak .markdown .md .mjs .mk .ml .mlir .mm .mod .ninja .nix .patch .php .pl .pm .properties
		.props .proto .ps1 .ptx .pxd .py .pyi .pyx .r .rb .rs .rst .s .sarif .scala .scss .sh .sln .spvasm .sql .sum .sv .svg .swift .tcl .td .tex
		.tf .toml .ts .tsv .tsx .v .vcxproj .vhd .vue .wgsl .xml .y .yaml .yml .zig .zsh
		.clang-format .clang-tidy .editorconfig .gitattributes .gitignore .gitmodules`)
	otherNames = strings.Fields("makefile gnumakefile cmakelists dockerfile jenkinsfile doxyfile readme license copying changelog authors _clang-format")
)

// ByName returns what a file's name tells. If it is not sure, the content must decide.
func ByName(path string) (isC, sure bool) {
	name := strings.ToLower(filepath.Base(path))
	if slices.Contains(cExtensions, filepath.Ext(name)) {
		return true, true
	}
	name = strings.TrimSuffix(name, ".in")
	stem, _, _ := strings.Cut(name, ".")
	return false, slices.Contains(otherExtensions, filepath.Ext(name)) || slices.Contains(otherNames, stem)
}

var (
	cDirective = lazy.Regexp(`^#\s*((include|include_next)\s*[<"]|(define|undef|ifdef|ifndef) +[A-Z_]|pragma\s|endif\b)`)
	directives = strings.Fields("include include_next import embed define undef if ifdef ifndef elif elifdef elifndef else endif line error warning pragma cmakedefine")
	// otherLine matches how other languages with braces start a line, and JSON's keys.
	otherLine = lazy.Regexp(`^(package [\w.:]+;?\s*$|import (\w+\.|[{*("'])|using System\b|use (\w+::|strict)|(pub )?(fn|func|function|def) \w+\s*\(|` +
		`(my|our) [$@%(]|(let|var) (mut )?\w+\s*[=:]|public (static|class|final) |[{\[\s]*"[^"]*"\s*:\s*["{\[\dtfn-])`)
)

// LinesAreC reports whether a text's lines could be C's. Those of scripts, settings and prose do not end as C's do.
func LinesAreC(file *token.File) bool {
	if strings.HasPrefix(strings.TrimPrefix(file.Source, token.BOM), "#!") {
		return false
	}
	// A directive is worth several lines, since headers may have little else that tells.
	const directiveWeight = 3
	score := 0
	for _, d := range file.Directives {
		if cDirective().MatchString(file.Text(d.Span)) {
			score += directiveWeight
		} else if !slices.Contains(directives, d.Name) {
			score--
		}
	}
	depth, first := 0, token.Token{}
	for i, t := range file.Tokens {
		if t.InDirective {
			continue
		}
		if t.StartsLine && depth == 0 || i == 0 {
			first = t
		}
		switch t.Kind {
		case token.LParen, token.LBracket:
			depth++
		case token.RParen, token.RBracket:
			depth = max(depth-1, 0)
		}
		next := file.At(i + 1)
		if next.Kind != token.None && !next.StartsLine {
			continue
		}
		switch word := file.Spelling(first); {
		case depth == 0 && otherLine().MatchString(file.Source[first.Start:min(t.End, first.Start+200)]):
			score -= directiveWeight
		case t.Kind == token.Semicolon, t.Kind == token.RBrace && file.At(i-1).Kind == token.Semicolon:
			score++
		case depth > 0, slices.Contains(joiners, t.Kind), slices.Contains(joiners, next.Kind):
		case slices.Contains(lineStarts, word) && (t.Kind != token.Colon || word != "if" && word != "for" && word != "while" && word != "else"):
		case first.Kind == token.Ident && word == strings.ToUpper(word) && (t.Kind == token.RParen || t == first):
			// A macro's use needs no semicolon.
		case first.Kind == token.Number && t.Kind == token.Number && strings.Contains(file.Source[first.Start:t.End], ","):
			// Nor does the last row of a table.
		default:
			score--
		}
	}
	return score >= 0
}

// joiners tie a line to the next, and say nothing of its language.
var joiners = []token.Kind{
	token.Comma, token.LBrace, token.RBrace, token.Assign, token.CompoundAssign, token.Star, token.Amp, token.AndAnd,
	token.OrOr, token.ShiftLeft, token.Question, token.Operator, token.Arrow, token.Scope,
}

// lineStarts begin the lines of C that go on in the next.
var lineStarts = strings.Fields("template if else for while do case default public private protected static inline extern void int float double __global__ __device__ __host__ __kernel")

// fragmentEnd ends the statements, rows or macros that a file may hold for another to include. They do not parse by themselves.
var fragmentEnd = lazy.Regexp(`[;,)][}\s]*$`)

// TreeIsC reports whether enough of a text parsed. One with C's directives, or a table of literals, need not.
func TreeIsC(file *token.File, tree *ast.File) bool {
	if slices.ContainsFunc(file.Directives, func(d token.Directive) bool { return cDirective().MatchString(file.Text(d.Span)) }) {
		return true
	}
	names := func(tokens []token.Token) (n int) {
		for _, t := range tokens {
			if t.Kind == token.Ident && !t.InDirective {
				n++
			}
		}
		return n
	}
	unparsed := 0
	ast.Walk(tree, func(node ast.Node) bool {
		if opaque, ok := node.(*ast.Opaque); ok && !fragmentEnd().MatchString(opaque.Text) {
			unparsed += names(file.Within(opaque.Span))
		}
		return true
	})
	return 2*unparsed <= names(file.Tokens)
}
