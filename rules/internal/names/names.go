package names

import (
	"embed"
	"iter"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/release"
)

// A Kind is what a name declares.
type Kind uint8

// The kinds. Other is for function-like macros, members, and names whose kind is not known.
const (
	Other Kind = iota
	Function
	Type
	Constant
)

// A Name is one entity's name in CUDA and in HIP.
type Name struct {
	CUDA, HIP string // "" when that side has none
	Library   string

	SinceHIP, SinceCUDA release.Version // 0 if in every supported release
	RemovedCUDA         release.Version // 0 if still there

	Kind   Kind
	Caveat string // one sentence, when the pair builds but differs in meaning or signature
}

// FromCUDA looks up a CUDA name.
func FromCUDA(name string) (Name, bool) { return Name{}, false }

// FromHIP returns every CUDA name with this HIP name, best first.
func FromHIP(name string) []Name { return nil }

// All yields every row.
func All() iter.Seq[Name] { return func(func(Name) bool) {} }

// Field looks up a member of cudaDeviceProp or hipDeviceProp_t that not every release of both has.
func Field(name string) (Name, bool) { return Name{}, false }

var _ embed.FS
var _ = strings.Cut
var _ sync.Once
