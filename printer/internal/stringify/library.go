package stringify

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/lazy"
	toolkit "github.com/kernport/kernport/internal/names"
)

//go:embed library.txt
var libraryText string

var library = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(libraryText) {
		if !strings.HasPrefix(line, "#") {
			for word := range strings.FieldsSeq(line) {
				words[word] = true
			}
		}
	}
	return words
})

// isToolkitName knows CUDA, HIP and their libraries. A prefix alone would not do: cudaCheck is a user's macro.
func isToolkitName(name string) bool {
	rows := toolkit.FromHIP(name)
	if row, ok := toolkit.FromCUDA(name); ok {
		rows = []toolkit.Name{row}
	}
	return len(rows) > 0 && (rows[0].Kind == toolkit.Function || rows[0].Kind == toolkit.Type) && !strings.Contains(name, "assert")
}

var families = lazy.Regexp(`^(__(builtin|atomic|sync|hip_atomic|scoped_atomic|nv_atomic)_\w+|_mm\d*_\w+|(native|half|sub_group|work_group)_[a-z_\d]+|` +
	`(read|write)_image(f|h|i|ui)|u?int(8|16|32|64|ptr)_t|(make_|cl_)?(u?(char|short|int|long|longlong)|half|float|double)(1|2|3|4|8|16)?|` +
	`__h(add|sub|mul|div|fma|neg|abs|min|max|eq|ne|lt|le|gt|ge)2?(_rn|_sat)?|__(u?(int|ll|short)|half2?|float|double)(2|_as_)\w+|__[fd](add|sub|mul|div|maf?|rcp|r?sqrt)_r[nzud])$`)

// isLibraryName reports whether the language, its library or a GPU toolkit owns a name, and makes no string with it.
func isLibraryName(name string) bool {
	if library()[name] || dialect.ResultOf(name) != "" || sema.AtomicFamily(name) != 0 {
		return true
	}
	_, isMath := dialect.MathFunction(name)
	_, isFloatMath := dialect.MathFunction(strings.TrimSuffix(name, "f"))
	_, converts := sema.NamedConversion(name)
	transfer, _ := sema.NamedTransfer(name)
	return isMath || isFloatMath || converts || transfer != "" || isToolkitName(name) || families().MatchString(name)
}

// isLibraryMember is isLibraryName after a dot, an arrow, or a scope that starts with the given name.
func isLibraryMember(scope, name string) bool {
	return library()["."+name] || library()[scope+"::"] && name != strings.ToUpper(name)
}
