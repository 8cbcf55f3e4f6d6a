package openclovercuda

import (
	"embed"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

//go:embed include runtime build
var embedded embed.FS

// These are paths under the folder of support headers.
const (
	Folder = "host/"
	// API stands in for Khronos's headers, and Names goes before them where a program needs those.
	API   = Folder + "cl.h"
	Names = Folder + "names.h"
	// Kernels is what a unit of kernels includes.
	Kernels = Folder + "layer.h"
	// Launch is the support header that the layer includes.
	Launch = "opencl_launch.h"

	Make  = Folder + "opencl.mk"
	CMake = Folder + "opencl.cmake"
)

// Files returns the layer for a target, by path under the folder of support headers.
func Files(to ast.Dialect) map[string]string {
	files := map[string]string{Folder + "runtime.h": read("runtime/" + strings.ToLower(to.String()) + ".h")}
	entries, _ := embedded.ReadDir("include")
	for _, entry := range entries {
		files[Folder+dialect.Rename(entry.Name(), to)] = read("include/" + entry.Name())
	}
	return files
}

// BuildFile returns the text of Make or CMake for a target.
func BuildFile(name string, to ast.Dialect) string {
	return read("build/"+strings.ToLower(to.String())+path.Ext(name)) + "\n" + read("build/"+path.Base(name))
}

func read(name string) string {
	text, _ := embedded.ReadFile(name) // the names are this package's own
	return string(text)
}

// Owns reports whether a path is that of one of the layer's files.
func Owns(file string) bool {
	return strings.HasSuffix(path.Dir("/"+file), "/kernport/"+path.Clean(Folder))
}

var declared = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	text := read("include/names.h") + read("include/constants.h") + read("include/types.h")
	for _, name := range regexp.MustCompile(`\b(cl|CL_)\w+`).FindAllString(text, -1) {
		names[name] = true
	}
	return names
})

// Has reports whether the layer declares a function, constant or scalar type of OpenCL's.
func Has(name string) bool { return declared()[name] }
