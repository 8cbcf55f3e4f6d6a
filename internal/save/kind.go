package save

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// A Kind tells the sources that a run reads from what it makes. The zero Kind is for a run that makes no source, such as a build.
type Kind struct {
	// Input is the path of the file that is translated.
	Input    string
	From, To ast.Dialect
}

var (
	sourceExtensions  = strings.Fields(".c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .inl .inc .ipp .tpp .tcc .txx")
	productExtensions = strings.Fields(".ptx .s .ll .spvasm .html .htm .json .sarif")
	headerDialects    = map[string]ast.Dialect{".cuh": ast.CUDA, ".clcpp": ast.OpenCL}

	sourceCue = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(include[ \t]*["<]|define \w|pragma once)|\b__(global__|device__|kernel)\b`)
	wordsOf   = map[ast.Dialect]lazy.Pattern{
		ast.CUDA:   lazy.Regexp(`^(cuda($|[A-Z_])|cu([A-Z]|blas|fft|rand|sparse|solver|dnn))`),
		ast.HIP:    lazy.Regexp(`^hip($|[A-Z_]|blas|fft|rand|sparse|solver|cub)`),
		ast.OpenCL: lazy.Regexp(`^(__kernel|get_(global|local)_id|cl_program)$`),
	}
)

// NoSource is MayReplace for an output that the user named: it reports whether a file is plainly not a source of the run's kind.
// A source is, if it is in the target's dialect and the input is not.
func (k Kind) NoSource(path string, text []byte) bool {
	extension := strings.ToLower(filepath.Ext(path))
	named := dialect.OfPath(path)
	if named == 0 {
		named = headerDialects[extension]
	}
	hasSourceName := named != 0 || slices.Contains(sourceExtensions, extension)
	isLikeInput := extension != "" && strings.EqualFold(filepath.Ext(k.Input), extension)
	if !hasSourceName && (slices.Contains(productExtensions, extension) || !isText(text) || !isLikeInput && !sourceCue().Match(charset.Text(text))) {
		return true
	}
	if k.From == k.To || !isText(text) || named != 0 && (named != k.To || isLikeInput) {
		return false
	}
	words := token.Abridge(string(charset.Text(text)), token.Detail{}).Words
	hasFrom, hasTo := wordsOf[k.From] != nil && slices.ContainsFunc(words, wordsOf[k.From]().MatchString), slices.ContainsFunc(words, wordsOf[k.To]().MatchString)
	if named == k.To {
		return hasTo || !hasFrom
	}
	return hasTo && !hasFrom
}

// NoText is MayReplace for a binary under the name that compilers give it, such as a.out.
func NoText(_ string, text []byte) bool { return !isText(text) }

// AnyText is MayReplace for a file that the command knows in its own way, as hipify does by its record.
func AnyText(string, []byte) bool { return true }

func isText(text []byte) bool { return bytes.IndexByte(charset.Text(text), 0) < 0 }
