package deviceoveropencl

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/kernport/kernport/internal/headers/includes"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
)

// Core is the header that comes first, after `#define KERNPORT_HIP 1` if the source is HIP.
const Core = Folder + "core.h"

// Folder holds the library, under the folder of support headers.
const Folder = "clcpp/"

//go:embed include
var embedded embed.FS

// Files returns headers with all that they include, by their paths under the support folder.
// A path that is no header of the library is left out.
func Files(paths ...string) map[string]string { return includes.Reader(read).Files(paths...) }

func read(name string) string {
	if header, ok := strings.CutPrefix(name, Folder+"prelude/"); ok {
		text, _ := fs.ReadFile(toolkitoverclang.Files(), header)
		return includes.Without(string(text), isProvided)
	}
	if header, ok := strings.CutPrefix(name, Folder+"support/"); ok {
		return includes.Without(support.Text(header), isProvided)
	}
	// The copy that OpenCL C output gets has lines around it for embedding, so C++ needs its own.
	if header, ok := strings.CutPrefix(name, Folder); ok && strings.HasPrefix(header, "cl_") {
		return support.Text(header)
	}
	text, _ := embedded.ReadFile("include/" + name)
	return string(text)
}

// isProvided picks the includes that OpenCL lacks and this library stands in for: the system's and the runtime's.
func isProvided(name string, quoted bool) bool {
	return !quoted || strings.HasSuffix(name, "qualifiers.h") || strings.HasSuffix(name, "_runtime.h")
}
