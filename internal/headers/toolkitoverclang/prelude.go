package toolkitoverclang

import (
	"embed"
	"io/fs"
	"path/filepath"

	"github.com/kernport/kernport/grammar/ast"
)

//go:embed include
var embedded embed.FS

// Files returns the include folder.
func Files() fs.FS {
	files, err := fs.Sub(embedded, "include")
	if err != nil {
		panic(err) // Sub rejects only malformed names.
	}
	return files
}

// Flags returns what clang needs to build a unit as CUDA or HIP, for the device or the host,
// once Files is written to dir. Other dialects need nothing.
func Flags(d ast.Dialect, dir string) []string {
	flags := append(HostFlags(d, dir), "-include", filepath.Join(dir, "prelude", "implicit.h"))
	switch d {
	case ast.CUDA:
		// nvcc only warns of narrowing in braces. The release selects the calls that a launch makes.
		return append(flags, "-Wno-c++11-narrowing", "-Xclang", "-target-sdk-version=12.5")
	case ast.HIP:
		// Without a release, clang leaves out its device versions of <new>, <algorithm> and <complex>.
		return append(flags, "--hip-version=5.2.0")
	default:
		return nil
	}
}

// HostFlags is Flags for any C or C++ compiler, and a unit that only calls the runtime.
func HostFlags(d ast.Dialect, dir string) []string {
	switch d {
	case ast.CUDA:
		return []string{"-isystem", dir}
	case ast.HIP:
		return []string{"-isystem", dir, "-D__HIP_PLATFORM_AMD__=1", "-D__HIP_PLATFORM_HCC__=1"}
	default:
		return nil
	}
}
