package backend

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/kernport/kernport/compile/internal/store"
)

// HostCompiler returns the path of the machine's C++ compiler, or "".
func HostCompiler() string { return onPath([]string{cmp.Or(os.Getenv("CXX"), "g++"), "c++"}) }

// RunEnv returns the environment in which a program finds the backend's PoCL, and with a device's name the machine's drivers too.
// If every built-in that its kernels call is scalar, it gets a PoCL that builds them sooner.
func (b *Backend) RunEnv(ctx context.Context, device string, isScalar bool, scratch string) ([]string, error) {
	library := pocl.in(b.Prefix)
	if isScalar && library != "" {
		library = pocl.in(b.scalarPoCL(ctx))
	}
	if device == "" {
		if _, err := b.Path(pocl); err != nil && !b.system {
			return nil, err
		} else if library == "" {
			return nil, nil
		}
		// The library is named, since its .icd file holds the path where it was installed.
		return []string{"OCL_ICD_VENDORS=" + library}, nil
	}
	drivers := map[string][]byte{"pocl-of-kernport.icd": []byte(library + "\n")}
	paths, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors"), "*.icd"))
	for _, path := range paths {
		drivers[filepath.Base(path)], _ = os.ReadFile(path)
	}
	folder, err := store.Put("drivers", drivers, scratch)
	return []string{"OCL_ICD_VENDORS=" + folder, "KERNPORT_DEVICE=" + device}, err
}
