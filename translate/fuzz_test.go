package translate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/translate"
)

// FuzzTranslate checks that no input makes a translation between CUDA and HIP fail inside.
// Its seeds are the golden inputs, whole and cut short.
func FuzzTranslate(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/golden/*/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, goldenPrefix) {
				f.Add(file.Data)
				f.Add(file.Data[:len(file.Data)*2/3])
			}
		}
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		for name, to := range map[string]ast.Dialect{"input.cu": ast.HIP, "input.hip": ast.CUDA} {
			result, err := translate.Source(name, source, translate.Options{To: to})
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range result.Diagnostics {
				if d.Name == report.Internal.Name {
					t.Errorf("towards %s: %s", to, d.Detail())
				}
			}
		}
	})
}
