//go:build toolchain

package names

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/toolchain"
)

// The libraries whose headers come with the compilers.
var bundled = []string{"runtime", "driver", "device", "rtc", "complex"}

// Graphics interoperation needs the headers of other SDKs.
var graphics = regexp.MustCompile(`D3D|d3d|Direct3D|EGL|Egl|CUegl|VDPAU|GL($|[^O])`)

// A probe is a program that compiles only if the tables are right about the installed release.
type probe struct {
	text    strings.Builder
	release string // an expression for the installed release
	count   int
}

// expect states that the name is declared from one release up to another, and in no other.
func (p *probe) expect(name string, since, removed release.Version) {
	p.count++
	fmt.Fprintf(&p.text, `#if %[1]s >= %[2]d && (%[3]d == 0 || %[1]s < %[3]d)
#ifndef %[4]s
namespace present%[5]d { using ::%[4]s; }
#endif
#elif defined(%[4]s)
#error %[4]s is defined
#else
namespace %[4]s {}
#endif
`, p.release, since, removed, name, p.count)
}

func (p *probe) compile(t *testing.T, compiler toolchain.Compiler, args ...string) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "probe.cu"), []byte(p.text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	compiler.Run(t, dir, append(args, "-w", "probe.cu")...)
}

func (p *probe) include(paths ...string) {
	for _, path := range paths {
		fmt.Fprintf(&p.text, "#include <%s>\n", path)
	}
}

func TestHIPNamesAreAsTheTablesSay(t *testing.T) {
	t.Parallel()
	p := probe{release: "HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR"}
	p.include("hip/hip_runtime.h", "hip/hip_ext.h")
	for _, h := range headers() {
		if h.CUDA != "" && h.HIP != "" && h.Caveat == "" && h.SinceHIP == 0 && slices.Contains(bundled, h.Library) &&
			h.HIP != "hip/hip_bf16.h" && h.HIP != "hip/hip_math_constants.h" {
			p.include(h.HIP)
		}
	}
	for name := range All() {
		switch {
		case !slices.Contains(bundled, name.Library):
		case name.CUDA == "": // its release is never asked for
		case name.HIP != "":
			p.expect(name.HIP, name.SinceHIP, 0)
		case name.Library == "device":
			// HIP spells device functions as CUDA does, so calling one missing is easy to check.
			p.expect(name.CUDA, 9999, 0)
		}
	}
	for r := range rows(fieldTable) {
		if name := r.name(); name.HIP != "" && name.SinceHIP == 0 {
			fmt.Fprintf(&p.text, "static_assert(sizeof(hipDeviceProp_t::%s) > 0);\n", name.HIP)
		}
	}
	p.compile(t, toolchain.HIPCC, "-fsyntax-only", "--cuda-device-only", "-ferror-limit=0")
}

func TestCUDANamesAreAsTheTablesSay(t *testing.T) {
	t.Parallel()
	p := probe{release: "__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__"}
	p.include("cuda.h", "nvrtc.h", "cuComplex.h", "math_constants.h", "cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h", "cuda_fp4.h", "cuda_fp6.h")
	for name := range All() {
		if name.CUDA != "" && name.HIP != "" && slices.Contains(bundled, name.Library) && !graphics.MatchString(name.CUDA) {
			p.expect(name.CUDA, name.SinceCUDA, name.RemovedCUDA)
		}
	}
	for r := range rows(fieldTable) {
		if name := r.name(); name.CUDA != "" && name.RemovedCUDA == 0 {
			fmt.Fprintf(&p.text, "static_assert(sizeof(cudaDeviceProp::%s) > 0);\n", name.CUDA)
		}
	}
	p.compile(t, toolchain.NVCC, "-ptx")
}
