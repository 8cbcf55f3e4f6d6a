//go:build toolchain

package buildfile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

// sidesProbe needs no header, so that it compiles fast.
const sidesProbe = `struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, struct ihipStream_t *);
extern "C" __attribute__((global)) void kernel(float *v, volatile int *out) {
  if (v[0] != v[0]) out[0] = 11;
  if (__builtin_isinf(v[1])) out[1] = 22;
  {
#pragma clang fp contract(off)
    v[2] = v[3] * v[4] + v[5];
  }
}
#if defined(__FAST_MATH__)
extern "C" void has_fast_math() {}
#endif
`

// checkSides holds both sides' code against what an object's name says of its flags.
func checkSides(t *testing.T, name string, compile func(flags ...string) string) {
	device := compile("--cuda-device-only", "-S", "-emit-llvm")
	host := compile("--cuda-host-only", "-S", "-emit-llvm")
	for what, holds := range map[string]bool{
		"kernels test for NaN and infinity": strings.Contains(device, "store volatile i32 11") && strings.Contains(device, "store volatile i32 22"),
		"a pragma keeps a product apart":    !strings.Contains(compile("--cuda-device-only", "-S"), "v_fma"),
		"kernels are optimised as before":   strings.Contains(device, "optnone") == strings.HasPrefix(name, "debug"),
		"kernels flush denormals as before": strings.Contains(device, "preserve-sign") == strings.HasPrefix(name, "fast-kernels"),
		"host code has fast math as before": strings.Contains(host, "has_fast_math") == strings.HasPrefix(name, "fast-host"),
	} {
		if !holds {
			t.Errorf("%s: it is not so that %s", name, what)
		}
	}
}

// portSides migrates a project of testdata into a folder, with the probe as its source.
func portSides(t *testing.T, name string) string {
	all := projects(t)
	p := all[slices.IndexFunc(all, func(p project) bool { return filepath.Base(p.path) == name })]
	files, _ := p.files.migrate(p.options, false)
	files["k.hip"] = []byte(sidesProbe)
	return files.write(t)
}

var bareProbe = []string{"-nogpuinc", "-nogpulib", "-w", "-o", "-"}

func TestMakeKeepsFlagsOnTheirSide(t *testing.T) {
	t.Parallel()
	dir := portSides(t, "make-sides.txtar")
	for _, name := range strings.Fields("fast-kernels fast-host fast-host-shared fast-host-list unfused debug") {
		command := strings.Fields(toolchain.Make.Run(t, dir, "-n", "--no-print-directory", name+".o"))
		flags := command[1:slices.Index(command, "-o")]
		checkSides(t, name, func(more ...string) string {
			return toolchain.ROCm7.Run(t, dir, slices.Concat(flags, more, bareProbe)...)
		})
	}
}

func TestCMakeKeepsFlagsOnTheirSide(t *testing.T) {
	t.Parallel()
	dir := portSides(t, "cmake-sides.txtar")
	target := regexp.MustCompile(`CMakeFiles/([\w-]+)\.dir`)
	for _, buildType := range []string{"", "Debug", "RelWithDebInfo"} {
		toolchain.CMake.Run(t, dir, append(debianROCm(t), ".", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE="+buildType)...)
		text, err := os.ReadFile(filepath.Join(dir, "compile_commands.json"))
		var entries []struct{ Command string }
		if err != nil || json.Unmarshal(text, &entries) != nil || len(entries) == 0 {
			t.Fatalf("there are no commands: %v", err)
		}
		for _, entry := range entries {
			name, command := target.FindStringSubmatch(entry.Command)[1], strings.Fields(entry.Command)
			switch {
			case buildType != "" && name != "plain":
				continue
			case buildType == "RelWithDebInfo":
				name = "debug"
			case buildType == "Debug" && !slices.Contains(command, "-DTILE=16"):
				t.Errorf("the configuration's flags are lost: %s", entry.Command)
			}
			flags := command[1:slices.Index(command, "-o")]
			checkSides(t, name, func(more ...string) string {
				return toolchain.ROCm7.Run(t, dir, slices.Concat(flags, more, bareProbe, []string{"k.hip"})...)
			})
		}
	}
}
