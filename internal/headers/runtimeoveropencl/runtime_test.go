//go:build toolchain

package runtimeoveropencl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kernport/kernport/internal/toolchain"
)

var (
	strict      = []string{"-Wall", "-Wextra", "-Werror", "-I."}
	vendorFlags = map[string][]string{"cuda": nil, "hip": {"-DHIP", "-DKERNPORT_LANES=64"}}
)

// A device is an environment, and a command that runs the program on it.
type device struct {
	name    string
	env     []string
	wrapper []string
}

var (
	pocl     = device{name: "pocl"}
	fine     = device{name: "fine", env: []string{"SHARING=fine"}}
	coarse   = device{name: "coarse", env: []string{"SHARING=coarse"}}
	buffers  = device{name: "buffers", env: []string{"SHARING=none"}}
	oclgrind = device{name: "oclgrind", env: []string{"ROUNDS=1000"}, wrapper: []string{"oclgrind", "--check-api", "--data-races"}}
)

func (d device) with(env ...string) device {
	d.env = slices.Concat(d.env, env)
	return d
}

// A program is testdata's cases, built for one vendor's names.
type program struct{ path, backend, cache string }

func contents(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func build(t testing.TB, vendor, cache string, flags ...string) program {
	t.Helper()
	dir, backend := supportFolder(t), toolchain.Clang.Prefix(t)
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	library := contents(t, "../support/cuda-over-opencl-c/cl_symbols.h")
	write(t, dir, "cl_symbols.h", library)
	write(t, dir, "cl_symbols.inc", `R"kernport(`+library+`)kernport"`)
	write(t, dir, "symbols.inc", `R"kernport(`+contents(t, "testdata/symbols.cl")+`)kernport"`)
	toolchain.Clang.Run(t, dir, "--target=spir64", "-x", "clcpp", "-cl-std=CLC++2021", "-O0", "-Wall", "-Werror", "-emit-llvm", "-c",
		"-include", "cl_symbols.h", "symbols.cl", "-o", "symbols.bc")
	if out, err := exec.Command(filepath.Join(backend, "bin", "llvm-spirv-19"), filepath.Join(dir, "symbols.bc")).CombinedOutput(); err != nil {
		t.Fatalf("llvm-spirv: %v\n%s", err, out)
	}
	var numbers strings.Builder
	for _, b := range []byte(contents(t, filepath.Join(dir, "symbols.spv"))) {
		fmt.Fprintf(&numbers, "%d,", b)
	}
	write(t, dir, "spirv.inc", numbers.String())

	lib := filepath.Join(backend, "lib")
	toolchain.Host.Run(t, dir, slices.Concat(strict, vendorFlags[vendor], flags, []string{
		openCLHeaders(t), "main.cpp", "launches.cpp", "memory.cpp", "symbols.cpp", "-o", "cases",
		"-L", lib, "-Wl,-rpath," + lib, "-lOpenCL",
	})...)
	return program{filepath.Join(dir, "cases"), backend, cache}
}

// run returns all that some cases print, and the exit status.
func (p program) run(t testing.TB, d device, cases string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	args := slices.Concat(d.wrapper, []string{p.path}, strings.Fields(cases))
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{
		"OCL_ICD_VENDORS=" + filepath.Join(p.backend, "etc", "OpenCL", "vendors"), "POCL_CACHE_DIR=" + p.cache, "KERNPORT_DEVICE=",
	}, d.env)
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%v: run ./task tools", err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

const (
	onAnyDevice = "copies pitched bad_memory host_memory pools properties launches bad_launches kernel_queries constants"
	onPoCL      = onAnyDevice + " variables much_shared"
	withSVM     = onPoCL + " stored_pointers unaligned_pointer streams held_stream threads"
)

// Each row is a device, the cases to run, a pattern for all that they print, and the exit status.
var runs = []struct {
	device      device
	cases, want string
	status      int
}{
	{pocl, withSVM + " variable_pointers stored_host_pointer", "", 0},
	{fine, withSVM, "", 0},
	{coarse, withSVM, "", 0},
	{buffers, onPoCL, "", 0},
	{oclgrind, onAnyDevice + " unaligned_pointer streams", "", 0},
	{pocl.with("SPIRV=1"), "variables variable_pointers", "", 0},
	{coarse.with("SPIRV=1"), "variables", "", 0},
	{pocl, "printing", "host 1\ndevice 2\nhost 3\ndevice 4\n", 0},
	{oclgrind, "printing", "host 1\ndevice 2\nhost 3\ndevice 4\n", 0},
	{pocl, "random_numbers", "", 0},
	{pocl, "windows_lines", "line 2\n", 0},
	{pocl.with("GLOBAL_OBJECT=1"), "global_object", "after main 6\n", 0},

	{pocl.with("POCL_DEVICES=cpu cpu"), "device_count two_devices", "2 0\n", 0},
	{pocl.with("POCL_DEVICES=cpu cpu", "KERNPORT_DEVICE=1"), "device_count copies", "1 0\n", 0},
	{oclgrind.with("KERNPORT_DEVICE=SIMUL"), "device_count", "1 0\n", 0},
	{pocl.with("KERNPORT_DEVICE=5"), "copies", "device 0: .+\nkernport: KERNPORT_DEVICE=5 is not .+", 1},
	{pocl.with("POCL_DEVICES=none"), "device_count copies", "0 100\nkernport: no OpenCL device was found.+", 1},

	{pocl.with("PATH=/absent"), "launches", ".*kernport: .+ PoCL needs the linker ld on PATH\n", 1},
	{pocl, "broken_kernel", ".*kernels of user.cu do not build.+user.cu:41:.+undeclared.+", 1},
	{pocl, "wrong_size", "kernport: k does not take argument 1, of 8 bytes.+", 1},
	{pocl, "wrong_count", "kernport: k has 0 parameters on the device, and is given 1 .+", 1},
	{pocl, "written_constant", "kernport: the host writes to table.+", 1},
	{pocl, "other_layout", "kernport: the variable narrow has 4 bytes on the host and 2 on the device\n", 1},
	{coarse, "variable_pointers", "kernport: scale may use the address of the variable counter.+", 1},
	{coarse, "stored_host_pointer", "kernport: follow may follow a stored pointer to host memory.+", 1},
	{buffers, "unaligned_pointer", "kernport: scale is given a pointer 12 bytes into .+shared virtual memory.+", 1},
	{oclgrind, "needs_much", "kernport: .+user.cu.+shared virtual memory.+generic pointers.+program-scope variables.+for device variables.+", 1},
	{oclgrind.with("SPIRV=1"), "variables", "kernport: .+SPIR-V.+", 1},
	{oclgrind, "much_shared", "kernport: reverse needs 65536 bytes of local memory, and Oclgrind Simulator has 32768\n", 1},
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	for _, vendor := range []string{"cuda", "hip"} {
		t.Run(vendor, func(t *testing.T) {
			p := build(t, vendor, cache, "lesser_device.cpp")
			for _, run := range runs {
				out, status := p.run(t, run.device, run.cases)
				if status != run.status || !regexp.MustCompile("^(?s:"+run.want+")$").MatchString(out) {
					t.Errorf("on %s %v, %s exits with %d and prints:\n%s", run.device.name, run.device.env, run.cases, status, out)
				}
			}
		})
	}
}

func TestHostCodeKeepsItsNames(t *testing.T) {
	t.Parallel()
	for _, vendor := range []string{"cuda", "hip"} {
		dir := supportFolder(t)
		write(t, dir, "names.cpp", everyInclude(vendor)+contents(t, "testdata/names.cpp"))
		// Builds often define these on the command line.
		flags := slices.Concat(strict, []string{openCLHeaders(t), "-DN=1", "-DM=1", "-DK=1", "-DT=float", "-DA=1", "-DB=1", "names.cpp"})
		toolchain.Host.Execute(t, dir, flags...)
		toolchain.Clang.Run(t, dir, append(flags, "-std=c++17", "-fsyntax-only")...)
	}
}

func BenchmarkLaunch(b *testing.B) {
	p := build(b, "cuda", b.TempDir(), "-O2")
	for b.Loop() {
		out, _ := p.run(b, pocl, "launch_cost")
		ratio, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
		if err != nil {
			b.Fatal(out)
		}
		b.ReportMetric(ratio, "launch/enqueue")
	}
}

// everyInclude is a unit that includes all of a vendor's headers.
func everyInclude(vendor string) (unit string) {
	for _, include := range slices.Sorted(maps.Keys(headers)) {
		if name, _ := Header(include); strings.HasPrefix(include, "hip/") == (vendor == "hip") {
			unit += "#include \"" + name + "\"\n"
		}
	}
	return unit
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func supportFolder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range everyFile() {
		write(t, dir, name, text)
	}
	return dir
}

func openCLHeaders(t testing.TB) string {
	return "-idirafter" + filepath.Join(toolchain.Clang.Prefix(t), "include")
}
