package emitted

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// A Kind is a row of the offload-arch rule.
type Kind string

// The kinds.
const (
	Kernel   Kind = "kernel"
	Variable Kind = "device variable"
	// Function is a device function with external linkage.
	Function Kind = "device function"
)

// A Definition is something on the device that a program could use.
type Definition struct {
	Kind Kind
	Name string
	// File and Line are empty where the compiler does not tell them.
	File string
	Line int
}

// toolkitHeader matches the headers of clang and HIP, which define the device's malloc, free and abort.
var toolkitHeader = lazy.Regexp(`/(__clang_|hip/(amd|hcc)_detail/)[^/]*$`)

// Usable returns the definitions that need an offload arch, in the order of their lines.
// Functions count only as relocatable device code. Those under the folder own are kernport's.
func Usable(all []Definition, relocatable bool, own string) []Definition {
	all = slices.DeleteFunc(all, func(d Definition) bool {
		reserved := strings.HasPrefix(d.Name, "__") && d.Kind != Kernel
		reserved = reserved || d.Kind == Function && toolkitHeader().MatchString(filepath.ToSlash(d.File))
		return reserved || d.Kind == Function && !relocatable || own != "" && strings.HasPrefix(d.File, own)
	})
	slices.SortStableFunc(all, func(a, b Definition) int { return cmp.Compare(uint(a.Line-1), uint(b.Line-1)) })
	return all
}
