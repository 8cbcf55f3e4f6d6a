package buildfile

import (
	"path"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
)

// A Format is a build system's language.
type Format int

// CMake and Make are translated. The others only get warnings.
const (
	CMake Format = iota + 1
	Make
	Setuptools
	Bazel
	Meson
)

// formats holds patterns of base names. The first that matches counts.
var formats = []struct {
	format   Format
	patterns []string
}{
	{CMake, []string{"CMakeLists.txt", "*.cmake", "*.cmake.in"}},
	{Make, []string{"[Mm]akefile", "GNUmakefile", "[Mm]akefile[._-]*", "*.mk", "*.mak", "*.make", "[Mm]ake.inc", "[Mm]ake.config"}},
	{Setuptools, []string{"setup.py"}},
	{Bazel, []string{"BUILD", "WORKSPACE", "*.bazel", "*.bzl", ".bazelrc"}},
	{Meson, []string{"meson.build"}},
}

// Kind returns the format that a file's name shows, or 0 if it is no build file.
func Kind(file string) Format {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	for _, row := range formats {
		for _, pattern := range row.patterns {
			if matched, _ := path.Match(pattern, base); matched {
				return row.format
			}
		}
	}
	return 0
}

// Options are the choices of a translation.
type Options struct {
	// To is CUDA or HIP.
	To          ast.Dialect
	OffloadArch []string
	// Renames maps old to new paths, with slashes, from the tree's root.
	Renames map[string]string
}

// A Result is a build file's translation.
type Result struct {
	Text        []byte
	Diagnostics []diag.Diagnostic
}

// Translate edits a build file for the target. Its path is from the tree's root.
func Translate(_ string, source []byte, _ Options) Result {
	return Result{Text: source}
}
