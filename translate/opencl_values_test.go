//go:build toolchain

package translate_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/translate"
)

const openCLValues = "../testdata/opencl-values"

// TestOpenCLKeepsValues runs the kernels of testdata/opencl-values before and after translation.
func TestOpenCLKeepsValues(t *testing.T) {
	paths, err := filepath.Glob(openCLValues + "/*.cl")
	if err != nil || paths == nil {
		t.Fatalf("no kernels: %v", err)
	}
	useBackend(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := newProbe(t, readText(t, path), 64)
			want := p.native()
			for way, got := range p.translated() {
				for i, value := range want {
					if got[i] != value {
						t.Errorf("out[%d] = %d %s, and %d on PoCL", i, got[i], way, value)
					}
				}
			}
			p.compileForGPUs()
		})
	}
}

// imageFormats has the order, type and size of a pixel for each image of images/probe.cl.
var imageFormats = [][3]int{
	{0x10b5, 0x10d2, 4}, {0x10b6, 0x10d2, 4}, {0x10b0, 0x10de, 4}, {0x10b5, 0x10d1, 8}, {0x10b5, 0x10de, 16},
	{0x10b5, 0x10d3, 8}, {0x10b5, 0x10d0, 4}, {0x10b5, 0x10d8, 8}, {0x10b5, 0x10da, 4},
}

func TestOpenCLImagesKeepValues(t *testing.T) {
	const perItem = 512
	useBackend(t)
	p := newProbe(t, readText(t, openCLValues+"/images/probe.cl"), 64*perItem)
	p.formats = imageFormats
	want := p.native()
	for way, got := range p.translated() {
		reported := map[int]bool{}
		for i := range want {
			x, y := math.Float32frombits(uint32(got[i])), math.Float32frombits(uint32(want[i]))
			if color := i % perItem / 4; !(math.Abs(float64(x-y)) < 1e-4) && !reported[color] {
				reported[color] = true
				t.Errorf("color %d of item %d has %g in lane %d %s, and %g on PoCL", color, i/perItem, x, i%4, way, y)
			}
		}
	}
	p.compileForGPUs()
}

func useBackend(t *testing.T) {
	t.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(t))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A probe is a kernel of that name in a folder with its translations and their drivers.
type probe struct {
	*testing.T
	dir     string
	count   int
	formats [][3]int
}

func newProbe(t *testing.T, source string, count int) *probe {
	p := &probe{T: t, dir: t.TempDir(), count: count}
	p.write("probe.cl", []byte(source))
	for _, to := range []ast.Dialect{ast.CUDA, ast.HIP} {
		result, err := translate.Source("probe.cl", []byte(source), translate.Options{To: to})
		if err != nil || result.Failed() {
			t.Fatalf("translating to %s: %v %v", to, err, result.Diagnostics)
		}
		for _, file := range append(result.Files, result.Support...) {
			p.write(file.Path, file.Text)
		}
	}
	for _, name := range []string{"round_trip.cu", "arguments.h"} {
		p.write(name, []byte(readText(t, openCLValues+"/mock/"+name)))
	}
	return p
}

func (p *probe) write(name string, text []byte) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p *probe) native() []int {
	var formats []string
	for _, f := range p.formats {
		formats = append(formats, fmt.Sprintf("%#x,%#x", f[0], f[1]))
	}
	return toolchain.ProbeMany(p, p.dir, "probe.cl", "CL3.0", p.count, formats...)
}

// translated returns the values that the CUDA gives, in each way of running it.
func (p *probe) translated() map[string][]int {
	defines := []string{"COUNT=" + strconv.Itoa(p.count)}
	if p.formats != nil {
		defines = append(defines, "FORMATS="+strings.NewReplacer("[", "", "]", "", " ", ",").Replace(fmt.Sprint(p.formats)))
	}
	args := []string{"mock/main.cpp", "-Imock", `-DKERNEL="` + p.dir + `/probe.cu"`, "-std=c++20", "-funsigned-char",
		"-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"}
	for _, define := range defines {
		args = append(args, "-D"+define)
	}
	values := map[string][]int{"as host C++": p.numbers(toolchain.Host.Execute(p, openCLValues, args...))}

	var messages strings.Builder
	options := compile.Options{Defines: defines, Optimize: "0", Stderr: &messages, Report: func(all []diag.Diagnostic) { fmt.Fprint(&messages, all) }}
	program, err := compile.ForRun(p.Context(), []string{filepath.Join(p.dir, "round_trip.cu")}, options, compile.RunOptions{})
	if err != nil {
		p.Errorf("building the round trip: %v\n%s", err, &messages)
		return values
	}
	run := exec.Command(program.Path)
	run.Env, run.Stderr = append(os.Environ(), program.Env...), &messages
	out, err := run.Output()
	if err != nil {
		p.Errorf("running the round trip: %v\n%s", err, &messages)
		return values
	}
	values["by the round trip"] = p.numbers(string(out))
	return values
}

func (p *probe) numbers(printed string) (values []int) {
	for field := range strings.FieldsSeq(printed) {
		value, err := strconv.Atoi(field)
		if err != nil {
			p.Fatalf("the kernel printed %.400s", printed)
		}
		values = append(values, value)
	}
	if len(values) != p.count {
		p.Fatalf("the kernel gave %d values, not %d", len(values), p.count)
	}
	return values
}

func (p *probe) compileForGPUs() {
	toolchain.NVCC.Run(p, p.dir, "-ptx", "probe.cu")
	toolchain.HIPCC.Run(p, p.dir, "-std=c++11", "-fsyntax-only", "--cuda-device-only", "probe.hip")
}
