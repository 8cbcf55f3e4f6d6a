package hipify

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules"
)

//go:embed roc.tsv
var rocTable string

// rocLibraries holds, for each library that -roc reaches, a pattern for its CUDA names.
// cuBLASLt and the device side of cuRAND are libraries of their own, and stay with HIP's.
var rocLibraries = []struct {
	name  string
	owns  lazy.Pattern
	spare lazy.Pattern
}{
	{"blas", lazy.Regexp(`^(cublas[A-Z]|CUBLAS_)`), lazy.Regexp(`^cublasLt`)},
	{"sparse", lazy.Regexp(`^(cusparse[A-Z]|CUSPARSE_)`), lazy.Regexp(`^cusparseLt`)},
	{"rand", lazy.Regexp(`^(curand[A-Z]|CURAND_)`), lazy.Regexp(`^curandState`)},
}

var rocNames = sync.OnceValue(func() map[string]map[string]string {
	byLibrary := map[string]map[string]string{}
	for line := range strings.Lines(rocTable) {
		if cells := strings.Fields(line); line[0] != '#' {
			if byLibrary[cells[0]] == nil {
				byLibrary[cells[0]] = map[string]string{}
			}
			byLibrary[cells[0]][cells[1]] = cells[2]
		}
	}
	return byLibrary
})

// A rocUse is what -roc does to one file.
type rocUse struct {
	names map[string]string
	// keepsHIP holds each library, and whether the file has names that only HIP's has.
	keepsHIP    map[string]bool
	diagnostics []diag.Diagnostic
}

func findROC(name string, source []byte) rocUse {
	use := rocUse{names: map[string]string{}, keepsHIP: map[string]bool{}}
	if report.Unreadable(name, source) != nil {
		return use
	}
	tokens, log := token.Lex(string(source)), report.NewLog(name, string(source))
	for _, library := range rocLibraries {
		names := rocNames()[library.name]
		use.keepsHIP[library.name] = false
		owns := func(word string) bool { return library.owns().MatchString(word) && !library.spare().MatchString(word) }
		// Shared types, such as cuComplex, become those of the first library that the file uses.
		if !slices.ContainsFunc(tokens.Words, func(word string) bool { return owns(word) && names[word] != "" }) {
			continue
		}
		for _, t := range tokens.Tokens {
			switch word := tokens.Words[t.Word]; {
			case names[word] != "" && use.names[word] == "":
				use.names[word] = names[word]
			case names[word] == "" && owns(word) && isToolkitName(word):
				use.keepsHIP[library.name] = true
				log.Warning(report.ROCName, t.Span, fmt.Sprintf("`%s` has no match in roc%s", word, strings.ToUpper(library.name)))
			}
		}
	}
	use.diagnostics = log.Diagnostics()
	return use
}

// isToolkitName tells the library's names from a user's own, such as CUBLAS_CHECK.
func isToolkitName(word string) bool { return rules.Explain(word) != nil }

// includeHeaders turns includes of HIP's libraries into those of the ones beneath them.
func (use rocUse) includeHeaders(text []byte) ([]byte, error) {
	if use.keepsHIP == nil {
		return text, nil
	}
	tokens := token.Lex(string(text))
	var edits []edit.Edit
	for i, d := range tokens.Directives {
		include, _ := tokens.Include(d)
		library := strings.TrimSuffix(strings.TrimPrefix(path.Base(include.Path), "hip"), ".h")
		keepsHIP, known := use.keepsHIP[library]
		if !known || path.Base(include.Path) != "hip"+library+".h" {
			continue
		}
		header := "roc" + library + "/roc" + library + ".h"
		switch {
		case !keepsHIP:
			edits = append(edits, edit.Edit{Span: include.Span, Pieces: []edit.Piece{edit.Text(header)}})
			// The macro that was put before hipBLAS's header goes with it.
			if before := tokens.Directives[max(i-1, 0)]; tokens.Text(before.Span) == "#define HIPBLAS_V2 1" && !strings.Contains(tokens.Source, "hipblaslt") {
				edits = append(edits, edit.Edit{Span: ast.Span{Start: before.Start, End: d.Start}})
			}
		case !strings.Contains(tokens.Source, header):
			edits = append(edits, edit.Edit{Span: ast.Span{Start: d.Start, End: d.Start}, Pieces: []edit.Piece{edit.Text("#include <" + header + ">\n")}})
		}
	}
	text, _, err := edit.Apply(tokens.Source, edits, tokens.LineEnd())
	return text, err
}
