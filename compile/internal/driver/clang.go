package driver

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/backend"
	"github.com/kernport/kernport/compile/internal/emitted"
	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/probes"
	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
)

// Clang is the bundled compiler of CUDA and HIP, with kernport's headers in place of an SDK's.
type Clang struct {
	backend *backend.Backend
	dialect ast.Dialect
	headers string
}

// NewClang writes the headers out, if this is the first time.
func NewClang(b *backend.Backend, d ast.Dialect, scratch string) (*Clang, error) {
	files, source := map[string][]byte{}, toolkitoverclang.Files()
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.FromSlash(path)], err = fs.ReadFile(source, path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	headers, err := store.Put("include", files, scratch)
	return &Clang{b, d, headers}, err
}

var (
	languages = map[ast.Dialect]string{ast.CUDA: "cuda", ast.HIP: "hip"}
	// An SDK that happens to be installed must not change the result, or draw a warning about its version.
	isolation = map[ast.Dialect][]string{
		ast.CUDA: {"--cuda-path-ignore-env", "-Wno-unknown-cuda-version", "-nogpulib"},
		ast.HIP:  {"--no-gpu-bundle-output"},
	}
	// PTX 7.8 loads on CUDA 11.8's driver; these arches came later.
	laterPTX = map[arch.Arch]string{"sm_90a": "+ptx80"}
)

const hostOnly = "--cuda-host-only"

func (c *Clang) line(j Job, a arch.Arch, output string, more ...string) Line {
	return slices.Concat(
		[]string{c.backend.Clang, "-x", languages[c.dialect], "--offload-arch=" + string(a), "-nogpuinc", "-fno-crash-diagnostics"},
		[]string{"-std=" + cmp.Or(j.Std, defaultStd), "-O" + cmp.Or(j.Optimize, defaultOptimize)},
		isolation[c.dialect], when(c.dialect == ast.CUDA && !slices.Contains(more, hostOnly), "--cuda-feature="+cmp.Or(laterPTX[a], "+ptx78")),
		when(j.Relocatable, "-fgpu-rdc"), toolkitoverclang.Flags(c.dialect, c.headers),
		j.includes(), each("-D", j.Defines), more, []string{j.Path, "-o", output})
}

// Device implements Compiler. NVIDIA's device code is always PTX.
func (c *Clang) Device(j Job, a arch.Arch, assembly bool, output string) ([]Line, error) {
	if c.dialect == ast.CUDA {
		library := c.backend.Libdevice()
		math := when(library != "", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library)
		return []Line{c.line(j, a, output, append(math, "--cuda-device-only", "-S")...)}, nil
	}
	libraries, err := amdFlags(c.backend, !assembly && !j.Relocatable)
	return []Line{c.line(j, a, output, append(libraries, "--cuda-device-only", stop(assembly))...)}, err
}

func amdFlags(b *backend.Backend, links bool) ([]string, error) {
	library, err := b.Path(backend.DeviceLibs)
	flags := []string{"--rocm-device-lib-path=" + filepath.Dir(library)}
	if err != nil || !links {
		return flags, err
	}
	linker, err := b.Path(backend.Linker)
	return append(flags, "-B"+filepath.Dir(linker)), err
}

// surveyFlags keep every definition, with its name and line. The build that follows gives the warnings.
func surveyFlags(scratch string) ([]string, error) {
	mark := filepath.Join(scratch, "mark.h")
	return []string{"--cuda-device-only", "-nogpulib", "-S", "-emit-llvm", "-O0", "-g", "-w", "-include", mark},
		os.WriteFile(mark, probes.Mark, 0o666)
}

// Survey implements Offloader.
func (c *Clang) Survey(j Job, a arch.Arch, output string) (Line, func(string) []emitted.Definition, error) {
	flags, err := surveyFlags(j.Scratch)
	read := func(text string) []emitted.Definition {
		return emitted.Usable(emitted.FromIR(text), j.Relocatable, c.headers)
	}
	return c.line(j, a, output, append(flags, "-fkeep-persistent-storage-variables")...), read, err
}

// Object implements Offloader. It builds the host's side alone, whatever the arches.
func (c *Clang) Object(j Job, _ []arch.Arch, output string) (Line, error) {
	j.Relocatable = false
	return c.line(j, arch.Example[c.dialect], output, hostOnly, "-nogpulib", "-c"), nil
}
