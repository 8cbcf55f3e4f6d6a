package compile

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/inputs"
	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/internal/headers/runtimeoveropencl"
	"github.com/kernport/kernport/internal/lazy"
)

// A prebuilt runtime is a folder with the runtime's entries in an object, and the rest as GCC's precompiled header.
// The header that this stands for is empty. So if GCC refuses it, as it does when a -D flag names a word in it,
// the unit compiles the whole runtime from its own include.
const (
	runtimeHeader = "runtime.h"
	runtimeObject = "runtime.o"
)

// configuresHeaders matches the macros that are meant for the runtime or the system's headers.
var configuresHeaders = lazy.Regexp(`^-D(_|KERNPORT_|CL_|NDEBUG\b)`)

// prebuiltRuntimes returns those that the units can use, by their headers. A unit without one compiles the runtime
// itself, and that build reports whatever went wrong here.
func (b *build) prebuiltRuntimes(ctx context.Context, h hostBuild) map[string]store.Product {
	if !h.hasKernels || b.DryRun {
		return nil
	}
	// Programs share a runtime, whatever their own folders and macros.
	var flags, dirs []string
	for _, flag := range h.flags {
		if dir, ok := strings.CutPrefix(flag, "-I"); ok {
			dirs = append(dirs, dir)
		} else if !strings.HasPrefix(flag, "-D") || configuresHeaders().MatchString(flag) {
			flags = append(flags, flag)
		}
	}
	if stderr := b.Stderr; !b.Verbose {
		b.Stderr = io.Discard
		defer func() { b.Stderr = stderr }()
	}
	prebuilt := map[string]store.Product{}
	for _, header := range slices.Compact(slices.Sorted(maps.Values(h.runtimes))) {
		if header == "" {
			continue
		}
		runtime, err := store.Built("runtimes", inputs.Key(append([]string{header}, flags...)), func(folder string) (inputs.List, bool, error) {
			return b.buildRuntime(ctx, header, flags, folder)
		})
		if err == nil && inputs.Stamp(filepath.Join(runtime.Path, runtimeObject)) != "" && !runtime.Inputs.IsHiddenBy(dirs) {
			prebuilt[header] = runtime
		}
	}
	return prebuilt
}

// buildRuntime leaves the folder empty for a compiler other than GCC.
func (b *build) buildRuntime(ctx context.Context, header string, flags []string, folder string) (list inputs.List, complete bool, err error) {
	files := map[string][]byte{}
	for name, text := range runtimeoveropencl.Files(header, runtimeoveropencl.DeclaredEntries) {
		files[name] = []byte(text)
	}
	root, err := store.Put("include", files, b.scratch)
	if err == nil {
		err = os.Mkdir(folder, 0o700)
	}
	if err != nil {
		return list, false, err
	}
	b.recorder = inputs.NewRecorder(b.scratch)
	if b.recorder.AskCompiler(ctx, flags, "c++") {
		// The object is not optimised: its time is small beside the driver's, and it builds in a third of the time.
		for _, rest := range [][]string{
			{"-DKERNPORT_DEFINE_ENTRIES", "-O0", "-g0", "-x", "c++", "-c", filepath.Join(root, header), "-o", filepath.Join(folder, runtimeObject)},
			{"-x", "c++-header", "-include", filepath.Join(root, runtimeoveropencl.DeclaredEntries), filepath.Join(root, header), "-o", filepath.Join(folder, runtimeHeader+".gch")},
		} {
			if err := b.run(ctx, slices.Concat(flags, b.recorder.DependencyFlags(b.temporary(".d")), rest), ""); err != nil {
				return list, false, err
			}
		}
	}
	list, complete = b.recorder.Finish(nil)
	return list, complete, os.WriteFile(filepath.Join(folder, runtimeHeader), nil, 0o600)
}
