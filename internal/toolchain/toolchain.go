package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// A Compiler is a program with the flags that every test passes to it.
type Compiler struct {
	program  string
	variable string
	// folder is where under .tools it is installed.
	folder string
	flags  []string
}

// The compilers that check kernport's output.
var (
	NVCC  = Compiler{"nvcc", "NVCC", "cuda", []string{"-x", "cu", "-std=c++17", "-arch=sm_80"}}
	HIPCC = Compiler{"hipcc", "HIPCC", "", []string{"-x", "hip", "-std=c++17", "--offload-arch=gfx90a"}}
	PTXAS = Compiler{"ptxas", "PTXAS", "cuda", nil}
	CMake = Compiler{"cmake", "CMAKE", "cmake", nil}
	Make  = Compiler{"make", "GNUMAKE", "", nil}
	Host  = Compiler{"g++", "CXX", "", []string{"-std=c++17"}}
	Clang = Compiler{"clang-19", "CLANG", "backend", nil}
)

// Try runs the compiler in dir and returns what it printed.
func (c Compiler) Try(t testing.TB, dir string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.Command(c.path(t), slices.Concat(c.flags, args)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Run is Try for a compilation that must succeed.
func (c Compiler) Run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := c.Try(t, dir, args...)
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", c.program, args, err, out)
	}
	return out
}

// Execute builds a program, runs it, and returns what it printed. It must exit 0.
func (c Compiler) Execute(t testing.TB, dir string, args ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	c.Run(t, dir, slices.Concat(args, []string{"-o", program})...)
	out, err := exec.Command(program).CombinedOutput()
	if err != nil {
		t.Fatalf("the program built from %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (c Compiler) path(t testing.TB) string {
	t.Helper()
	if chosen := os.Getenv(c.variable); chosen != "" {
		return chosen
	}
	installed := filepath.Join(tools(), c.folder, "bin", c.program)
	for _, candidate := range []string{installed, c.program} {
		if found, err := exec.LookPath(candidate); err == nil {
			return found
		}
	}
	t.Fatalf("%s is not installed: run ./task tools, or set $%s", c.program, c.variable)
	return ""
}

func tools() string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(self), "..", "..", ".tools")
}
