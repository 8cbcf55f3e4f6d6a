package deviceoveropencl

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
)

// Core is the header that comes first, after `#define KERNPORT_HIP 1` if the source is HIP.
const Core = "clcpp/core.h"

// The folders of the adapted headers.
const (
	preludeFolder = "clcpp/prelude/"
	supportFolder = "clcpp/support/"
)

//go:embed include
var embedded embed.FS

// Files returns headers with all that they include, by their paths under the support folder.
// A path that is no header of the library is left out.
func Files(paths ...string) map[string]string {
	files := map[string]string{}
	for _, name := range paths {
		gather(files, name, source)
	}
	return files
}

// Borrow adds to the result of Files the support headers that it includes.
// support gives the text of one, such as "ptx.h".
func Borrow(files map[string]string, support func(header string) string) {
	read := func(name string) string {
		if header, ok := strings.CutPrefix(name, supportFolder); ok {
			return adapted(support(header))
		}
		return source(name)
	}
	for _, name := range slices.Collect(maps.Keys(files)) {
		for _, included := range includes(name, files[name]) {
			gather(files, included, read)
		}
	}
}

func gather(files map[string]string, name string, read func(string) string) {
	if _, done := files[name]; done {
		return
	}
	text := read(name)
	if text == "" {
		return
	}
	files[name] = text
	for _, included := range includes(name, text) {
		gather(files, included, read)
	}
}

// includes returns the paths of a header's quoted includes.
func includes(name, text string) []string {
	var paths []string
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, `#include "`); ok {
			relative, _, _ := strings.Cut(rest, `"`)
			paths = append(paths, path.Join(path.Dir(name), relative))
		}
	}
	return paths
}

// source returns a header's text, or "" if there is none.
func source(name string) string {
	if header, ok := strings.CutPrefix(name, preludeFolder); ok {
		text, _ := fs.ReadFile(toolkitoverclang.Files(), header)
		return adapted(string(text))
	}
	text, _ := embedded.ReadFile("include/" + name)
	return string(text)
}

// In OpenCL, long long has 128 bits. A vendor's branch is taken only where the includer asks
// for it, whatever the program's own conditionals need defined.
var respelling = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		"long long", "long",
		// clang gives one symbol to the instances for a temporary and for a private variable.
		"const From& ", "From ", "const Value& ", "Value ",
		"__HIP__", "KERNPORT_AS_HIP", "__HIP_DEVICE_COMPILE__", "KERNPORT_AS_HIP_DEVICE",
		"__CUDA__", "KERNPORT_AS_CUDA", "__CUDACC__", "KERNPORT_AS_CUDA", "__CUDA_ARCH__", "KERNPORT_AS_CUDA",
	}
	for _, digit := range "0123456789" {
		pairs = append(pairs, string(digit)+"ull", string(digit)+"ul")
	}
	return strings.NewReplacer(pairs...)
})

// The library stands in for these.
var replacedIncludes = []string{">", `qualifiers.h"`, `_runtime.h"`}

// adapted makes a header for CUDA and HIP one for OpenCL.
func adapted(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		endsWith := func(end string) bool { return strings.HasSuffix(strings.TrimSpace(line), end) }
		if !strings.HasPrefix(line, "#include ") || !slices.ContainsFunc(replacedIncludes, endsWith) {
			kept.WriteString(respelling().Replace(line))
		}
	}
	return kept.String()
}
