package openclhost

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
)

// IsProgram reports whether files that go from one dialect to another are those of OpenCL host programs.
// If the source's dialect is not given, none of them may show CUDA or HIP.
func IsProgram(paths []string, from, to ast.Dialect) bool {
	isVendors := func(path string) bool { return dialect.OfPath(path) == ast.CUDA || dialect.OfPath(path) == ast.HIP }
	if to == ast.OpenCL || from != ast.OpenCL && (from != 0 || slices.ContainsFunc(paths, isVendors)) {
		return false
	}
	found := false
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > report.MaxFileSize || dialect.OfPath(path) != 0 {
			continue
		}
		text, _ := os.ReadFile(path) // a failure is reported when it is translated
		file := token.Abridge(string(charset.Text(text)), token.Detail{})
		if from == 0 && showsVendor(file) {
			return false
		}
		if found = found || IsHost(file); found && from != 0 {
			break
		}
	}
	return found
}

// IsLoneHost is IsProgram for one text.
func IsLoneHost(path string, text []byte, from, to ast.Dialect) bool {
	if to == ast.OpenCL || from != 0 && from != ast.OpenCL || dialect.OfPath(path) != 0 || !mayBeHost(text) {
		return false
	}
	file := token.Abridge(string(text), token.Detail{})
	return IsHost(file) && (from != 0 || !showsVendor(file))
}

// mayBeHost spares most files being lexed for IsHost.
func mayBeHost(text []byte) bool {
	return slices.ContainsFunc(slices.Concat(hostWords, []string{"cl.h", "cl2.h", "CL/", "cl/", "CL.h"}), func(part string) bool {
		return bytes.Contains(text, []byte(part))
	})
}

func showsVendor(file *token.File) bool {
	return includes(file, func(i token.Include) bool { return names.IsToolkitHeader(i.Path) }) || slices.ContainsFunc(file.Words, func(word string) bool {
		return word == "__global__" || word == "__device__" || strings.HasPrefix(word, "cuda") || strings.HasPrefix(word, "hip")
	})
}
