//go:build toolchain

package hipify

import (
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

func TestLaunchesAsCallsCompile(t *testing.T) {
	toolchain.HIPCC.Run(t, ".", "-fsyntax-only", golden)
}
