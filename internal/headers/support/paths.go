package support

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsHeader reports whether a path is that of one of the headers that kernport writes.
func IsHeader(path string) bool { return Included(path) != "" }

// ProvidesName reports whether a support header may provide a name under a new spelling, as
// __hip_bfloat16 for __nv_bfloat16.
func ProvidesName(name, spelling string) bool {
	return slices.ContainsFunc(Shims(name), func(shim Shim) bool { return shim.Spelling == spelling })
}

// RuntimeFolder holds the runtime over OpenCL, under Folder.
const RuntimeFolder = "opencl/"

// IsForOpenCL reports whether a path is that of a support header of OpenCL output.
func IsForOpenCL(name string) bool {
	_, inside, found := strings.Cut("/"+filepath.ToSlash(name), "/"+Folder+"/")
	for found && strings.Contains(inside, Folder+"/") {
		_, inside, _ = strings.Cut(inside, Folder+"/")
	}
	return found && (strings.HasPrefix(inside, RuntimeFolder) || strings.HasPrefix(inside, "clcpp/") || strings.HasPrefix(inside, "cl_"))
}
