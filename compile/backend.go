package compile

import (
	"context"
	"fmt"
	"io"

	"github.com/kernport/kernport/compile/internal/backend"
)

// Install puts the bundled backend in the user's cache with micromamba, mamba or conda, and with
// it NVIDIA's nvcc and libdevice if withCUDA is set. It shows its progress on out. It may be
// cancelled, and may run twice at once; what is there already is left as it is.
func Install(ctx context.Context, withCUDA bool, out io.Writer) error {
	if err := backend.LLVM.Install(ctx, out); err != nil || !withCUDA {
		return err
	}
	return backend.CUDA.Install(ctx, out)
}

// WriteStatus describes, for people, the backend, the host's and the vendors' compilers, the
// targets that can be built, and the OpenCL devices. The error says why no backend can be used.
func WriteStatus(ctx context.Context, out io.Writer) error {
	facts, failure := backend.Status(ctx)
	for _, fact := range facts {
		if _, err := fmt.Fprintf(out, "%-15s%s\n", fact.Name, fact.Value); err != nil {
			return err
		}
	}
	return failure
}
