package dialect

import (
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

var byFlag = map[string]ast.Dialect{"cuda": ast.CUDA, "hip": ast.HIP, "opencl": ast.OpenCL}

var extensions = map[ast.Dialect]string{ast.CUDA: ".cu", ast.HIP: ".hip", ast.OpenCL: ".cl"}

// Parse reads a dialect's name as a command line gives it.
func Parse(name string) (ast.Dialect, bool) {
	d, ok := byFlag[strings.ToLower(name)]
	return d, ok
}

// OfPath returns the dialect that a file's extension belongs to, or 0.
func OfPath(path string) ast.Dialect {
	for d, extension := range extensions {
		if strings.EqualFold(filepath.Ext(path), extension) {
			return d
		}
	}
	return 0
}

// Rename returns what a file is called in the target dialect. Headers and host
// sources keep their names.
func Rename(path string, target ast.Dialect) string {
	if from := OfPath(path); from == 0 || from == target {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + extensions[target]
}
