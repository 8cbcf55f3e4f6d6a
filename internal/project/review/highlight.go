package review

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// A class is a kind of text, and a letter that the page's style sheet knows.
type class = byte

const (
	comment   class = 'c'
	directive class = 'd'
	gpuWord   class = 'g'
	keyword   class = 'k'
	number    class = 'n'
	quoted    class = 's'
)

var wordClasses = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for word := range strings.FieldsSeq(`alignas alignof asm auto bool break case catch char class const const_cast
		constexpr continue decltype default delete do double dynamic_cast else enum explicit extern false float for
		friend goto if inline int long mutable namespace new noexcept nullptr operator override private protected public
		register reinterpret_cast return short signed sizeof static static_assert static_cast struct switch template
		this throw true try typedef typename union unsigned using virtual void volatile while`) {
		classes[word] = keyword
	}
	for _, word := range append(dialect.Keywords(ast.CUDA), "threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize") {
		classes[word] = gpuWord
	}
	return classes
})

// buildSyntax has a group for each of buildClasses. It serves CMake, Make and scripts alike.
var (
	buildSyntax  = lazy.Regexp(`(?m)(#.*)|("(?:[^"\\\n]|\\.)*")|(\$[({]\w+[)}]|\$[@<^])|^[ \t]*(\w+)\(`)
	buildClasses = []class{comment, quoted, directive, keyword}
)

func isBuildFile(name string) bool {
	name = strings.ToLower(path.Base(name))
	return strings.Contains(name, "makefile") || strings.HasPrefix(name, "make.") ||
		slices.Contains([]string{"", ".txt", ".cmake", ".mk", ".mak", ".py", ".sh", ".build", ".bazel", ".bzl"}, path.Ext(name))
}

// highlight returns the class of each byte of a file, or 0 for plain text.
func highlight(name string, text []byte) []class {
	classes := make([]class, len(text))
	paint := func(start, end int, c class) {
		for i := start; i < end; i++ {
			classes[i] = c
		}
	}
	if isBuildFile(name) {
		for _, match := range buildSyntax().FindAllSubmatchIndex(text, -1) {
			for i, c := range buildClasses {
				paint(match[2*i+2], match[2*i+3], c)
			}
		}
		return classes
	}
	tokens := token.Lex(string(text))
	for _, t := range tokens.Tokens {
		switch t.Kind {
		case token.Ident:
			paint(int(t.Start), int(t.End), wordClasses()[tokens.Spelling(t)])
		case token.Number:
			paint(int(t.Start), int(t.End), number)
		case token.String, token.Char:
			paint(int(t.Start), int(t.End), quoted)
		}
	}
	for _, d := range tokens.Directives {
		paint(int(d.Start), int(tokens.Tokens[min(d.First+1, d.Limit-1)].End), directive)
		if include, ok := tokens.Include(d); ok {
			paint(int(include.Span.Start)-1, int(include.Span.End)+1, quoted)
		}
	}
	for _, span := range tokens.Comments {
		paint(int(span.Start), int(span.End), comment)
	}
	return classes
}
