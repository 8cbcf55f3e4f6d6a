package rules

import (
	"slices"

	"github.com/kernport/kernport/internal/headers/support"
)

// IsSupportName reports whether a support header may provide a name under a new spelling, as
// __hip_bfloat16 for __nv_bfloat16.
func IsSupportName(name, spelling string) bool {
	return slices.ContainsFunc(support.Shims(name), func(shim support.Shim) bool { return shim.Spelling == spelling })
}
