package runtimeoveropencl

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// `go test -tags toolchain ./internal/headers/runtimeoveropencl -run TestNames -update` writes this from the headers.
//
//go:embed names.txt
var namesText string

var sortedNames = sync.OnceValue(func() []string { return strings.Fields(namesText) })

// Has reports whether a CUDA or HIP function, type, constant or macro works in host code.
func Has(name string) bool {
	_, found := slices.BinarySearch(sortedNames(), name)
	return found
}
