package backend

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/grammar/ast"
)

// ErrMissing means that no whole backend was found, and that installing one would help.
var ErrMissing = errors.New("run `kernport backend install`")

// A Backend is a clang, with the tools and libraries around it.
type Backend struct {
	// Prefix holds bin and lib. Origin says how it was found.
	Prefix, Origin string
	Clang          string
	// system is set if its parts may be anywhere on the machine.
	system bool
}

// A Part is something that only some targets need.
type Part struct {
	Name string
	// programs are names in bin, and files are patterns under the prefix, the best first.
	programs, files []string
	// elsewhere holds patterns for a system's own LLVM.
	elsewhere []string
}

// The parts.
var (
	clang        = Part{Name: "clang", programs: []string{"clang-19", "clang-20", "clang-21", "clang-18", "clang-17", "clang"}}
	Linker       = Part{Name: "lld", programs: []string{"ld.lld", "ld.lld-19"}}
	SPIRV        = Part{Name: "llvm-spirv", programs: []string{"llvm-spirv-19", "llvm-spirv"}}
	Disassembler = Part{Name: "spirv-dis", programs: []string{"spirv-dis"}}
	DeviceLibs   = Part{
		Name: "AMD's device libraries", files: []string{"lib/amdgcn/bitcode/ocml.bc", "amdgcn/bitcode/ocml.bc"},
		elsewhere: []string{"/opt/rocm/amdgcn/bitcode/ocml.bc", "/usr/lib/*/amdgcn/bitcode/ocml.bc"},
	}
	pocl      = Part{Name: "PoCL", files: []string{"lib/libpocl.so.2"}}
	libdevice = Part{Name: "libdevice", files: []string{"nvvm/libdevice/libdevice.10.bc", "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"}}
)

// Find looks in $KERNPORT_BACKEND, beside the program, in the user's cache, and on PATH.
func Find() (*Backend, error) {
	if prefix := os.Getenv("KERNPORT_BACKEND"); prefix != "" {
		if b := at(prefix, "$KERNPORT_BACKEND"); b != nil {
			return b, nil
		}
		return nil, fmt.Errorf("KERNPORT_BACKEND is %s, which has no bin/clang-19; correct it, or unset it", prefix)
	}
	if program, err := os.Executable(); err == nil {
		if program, err = filepath.EvalSymlinks(program); err == nil {
			if b := at(filepath.Join(filepath.Dir(program), "backend"), "beside kernport"); b != nil {
				return b, nil
			}
		}
	}
	if prefix, err := LLVM.prefix(); err == nil && exists(prefix) {
		if !LLVM.whole(prefix) {
			return nil, fmt.Errorf("the backend in %s is half installed; %w", prefix, ErrMissing)
		}
		return at(prefix, "the user's cache"), nil
	}
	if path := onPath(clang.programs); path != "" {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, err
		}
		return &Backend{Prefix: filepath.Dir(filepath.Dir(resolved)), Origin: "the system's clang", Clang: path, system: true}, nil
	}
	return nil, fmt.Errorf("no backend was found; %w", ErrMissing)
}

func at(prefix, origin string) *Backend {
	prefix, err := filepath.Abs(prefix)
	if err != nil || clang.in(prefix) == "" {
		return nil
	}
	return &Backend{Prefix: prefix, Origin: origin, Clang: clang.in(prefix)}
}

func (p Part) in(prefix string) string {
	for _, name := range p.programs {
		if path, err := exec.LookPath(filepath.Join(prefix, "bin", name)); err == nil {
			return path
		}
	}
	for _, name := range p.files {
		if path := filepath.Join(prefix, filepath.FromSlash(name)); exists(path) {
			return path
		}
	}
	return ""
}

func onPath(programs []string) string {
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Path returns where a part is.
func (b *Backend) Path(p Part) (string, error) {
	if path := p.in(b.Prefix); path != "" {
		return path, nil
	}
	if !b.system {
		return "", fmt.Errorf("the backend in %s (%s) is half installed: it lacks %s; replace it with the one that `kernport backend install` makes",
			b.Prefix, b.Origin, p.Name)
	}
	if path := onPath(p.programs); path != "" {
		return path, nil
	}
	for _, pattern := range p.elsewhere {
		if paths, _ := filepath.Glob(pattern); paths != nil {
			return paths[0], nil
		}
	}
	return "", fmt.Errorf("%s comes without %s; %w", b.Clang, p.Name, ErrMissing)
}

// Libdevice returns NVIDIA's math library, from the backend or from nvcc's toolkit, or "".
func (b *Backend) Libdevice() string {
	prefixes := []string{b.Prefix}
	if nvcc, err := Vendor(ast.CUDA, b); err == nil && nvcc != "" {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(nvcc)))
		if resolved, err := filepath.EvalSymlinks(nvcc); err == nil {
			prefixes = append(prefixes, filepath.Dir(filepath.Dir(resolved)))
		}
	}
	for _, prefix := range prefixes {
		if path := libdevice.in(prefix); path != "" {
			return path
		}
	}
	return ""
}

// vendors says where each vendor's compiler may be.
var vendors = map[ast.Dialect]struct{ program, home string }{
	ast.CUDA: {"nvcc", "CUDA_PATH"},
	ast.HIP:  {"hipcc", "ROCM_PATH"},
}

// VendorName returns "nvcc" or "hipcc".
func VendorName(d ast.Dialect) string { return vendors[d].program }

// Vendor returns the path of a dialect's own compiler, or "" if there is none. The backend may be nil.
func Vendor(d ast.Dialect, b *Backend) (string, error) {
	vendor, known := vendors[d]
	if !known {
		return "", nil
	}
	variable, part := strings.ToUpper(vendor.program), Part{programs: []string{vendor.program}}
	if chosen := os.Getenv(variable); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s is %s, which cannot be run; correct it, or unset it", variable, chosen)
		}
		return path, nil
	}
	if path := onPath(part.programs); path != "" {
		return path, nil
	}
	prefixes := []string{os.Getenv(vendor.home)}
	if b != nil && !b.system {
		prefixes = append(prefixes, b.Prefix)
	}
	if prefix, err := CUDA.prefix(); err == nil && CUDA.whole(prefix) {
		prefixes = append(prefixes, prefix)
	}
	for _, prefix := range prefixes {
		if path := part.in(prefix); prefix != "" && path != "" {
			return path, nil
		}
	}
	return "", nil
}

func (b Bundle) prefix() (string, error) {
	cache, err := store.Cache()
	return filepath.Join(cache, b.Name), err
}
