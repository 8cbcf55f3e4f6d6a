package backend

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/kernport/kernport/compile/internal/inputs"
	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/compile/internal/store"
)

// scalarExports is a linker's version script. It leaves out the functions with vector parameters, and what only they call.
// all and any stay, since they compare HIP's vectors.
const scalarExports = "{ global: *; _Z7_cl_all*; _Z7_cl_any*; local: *Dv[0-9]*; Sleef_*; };\n"

// scalarPoCL returns the prefix of a PoCL with no built-ins for vectors, or the backend's if none can be made.
// PoCL reads its whole library of built-ins whenever it builds kernels, which takes longer than a small build itself,
// and CUDA has only scalar ones. It looks for that file relative to its own, so the rest of the prefix is links.
func (b *Backend) scalarPoCL(ctx context.Context) string {
	library, linker := b.builtIns(), Linker.in(b.Prefix)
	if library == "" || linker == "" || b.system {
		return b.Prefix
	}
	made, err := store.Built("drivers", []string{library, scalarExports}, func(prefix string) (inputs.List, bool, error) {
		list := inputs.List{Read: map[string]string{}}
		for _, path := range []string{library, linker, pocl.in(b.Prefix)} {
			list.Read[path] = inputs.Stamp(path)
		}
		own := []string{"lib", "share", "share/pocl", "share/pocl/" + filepath.Base(library)}
		script := filepath.Join(prefix, "exports")
		err := mirror(b.Prefix, prefix, ".", own)
		if err == nil {
			err = os.WriteFile(script, []byte(scalarExports), 0o600)
		}
		if err == nil {
			_, err = process.Command{Args: []string{linker, "-shared", "--lto-emit-llvm", "--lto-newpm-passes=globaldce", "--disable-verify",
				"--version-script", script, library, "-o", filepath.Join(prefix, own[len(own)-1])}}.Output(ctx)
		}
		return list, true, err
	})
	if err != nil {
		return b.Prefix
	}
	return made.Path
}

// builtIns returns the library that PoCL is likely to choose for this processor, or "". After a wrong guess it reads a whole one.
func (b *Backend) builtIns() string {
	var suffix string
	switch {
	case cpu.X86.HasAVX512F:
		suffix = "-avx512.bc"
	case cpu.X86.HasAVX2:
		suffix = "-avx2.bc"
	}
	folder := filepath.Join(b.Prefix, "share", "pocl")
	entries, _ := os.ReadDir(folder)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), "kernel-") || !strings.HasSuffix(e.Name(), suffix)
	})
	if len(entries) != 1 {
		return ""
	}
	return filepath.Join(folder, entries[0].Name())
}

// mirror fills a folder under to with links to what it has under from. Of the paths in own, folders are mirrored in turn, and files left out.
func mirror(from, to, folder string, own []string) error {
	entries, err := os.ReadDir(filepath.Join(from, folder))
	if err == nil {
		err = os.Mkdir(filepath.Join(to, folder), 0o700)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		path := filepath.Join(folder, entries[i].Name())
		if !slices.Contains(own, filepath.ToSlash(path)) {
			err = os.Symlink(filepath.Join(from, path), filepath.Join(to, path))
		} else if entries[i].IsDir() {
			err = mirror(from, to, path, own)
		}
	}
	return err
}
