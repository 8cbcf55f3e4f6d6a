package stringify

import (
	_ "embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
	"github.com/kernport/kernport/internal/lazy"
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

// toolkit holds the words of the bundled CUDA and HIP headers. A prefix alone would not do: cudaCheck is a user's macro.
var toolkit = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	_ = fs.WalkDir(toolkitoverclang.Files(), ".", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := fs.ReadFile(toolkitoverclang.Files(), path) // a folder has no text
		// The runtime's calls are declared once for both vendors.
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(string(text), "__KP_CALL(", " cuda"), func(c rune) bool { return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') }) {
			if hasToolkitPrefix(word) {
				words[word] = true
			}
		}
		return nil
	})
	return words
})

func hasToolkitPrefix(name string) bool {
	return strings.HasPrefix(name, "cu") || strings.HasPrefix(name, "hip") || strings.HasPrefix(name, "__") && name == strings.ToLower(name)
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
	if rest, ok := strings.CutPrefix(name, "hip"); ok && (toolkit()["cuda"+rest] || library()["cuda"+rest]) {
		return true
	}
	return isMath || isFloatMath || converts || transfer != "" || hasToolkitPrefix(name) && toolkit()[name] || families.MatchString(name)
}

// isLibraryMember is isLibraryName after a dot, an arrow, or a scope that starts with the given name.
func isLibraryMember(scope, name string) bool {
	return library()["."+name] || library()[scope+"::"] && name != strings.ToUpper(name)
}
