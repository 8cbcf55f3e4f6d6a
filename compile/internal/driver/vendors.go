package driver

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/emitted"
	"github.com/kernport/kernport/internal/lazy"
)

var plainDefine = lazy.Regexp(`^\w+(=[\w./+-]*)?$`)

// vendorDefines puts in a header the macros that nvcc and hipcc would split at commas, or hand to a shell.
func (f Flags) vendorDefines() (flags []string, err error) {
	var text strings.Builder
	for _, define := range f.Defines {
		if plainDefine().MatchString(define) {
			flags = append(flags, "-D"+define)
		} else if name, value, given := strings.Cut(define, "="); given {
			text.WriteString("#define " + name + " " + value + "\n")
		} else {
			text.WriteString("#define " + name + " 1\n")
		}
	}
	if text.Len() == 0 {
		return flags, nil
	}
	header := filepath.Join(f.Scratch, "defines.h")
	return append(flags, "-include", header), os.WriteFile(header, []byte(text.String()), 0o666)
}

// NVCC is NVIDIA's compiler, by its path.
type NVCC string

// nvcc's -O is for the host, and takes only a number.
var nvccLevels = map[string]string{"s": "2", "z": "2", "g": "1", "": defaultOptimize}

func (c NVCC) line(j Job, output string, more ...string) (Line, error) {
	defines, err := j.vendorDefines()
	return slices.Concat(
		[]string{string(c), "-x", "cu", "-std=" + strings.Replace(cmp.Or(j.Std, defaultStd), "gnu", "c", 1), "-O" + cmp.Or(nvccLevels[j.Optimize], j.Optimize)},
		when(j.Relocatable, "-rdc=true"), each("-I", j.Dirs), each("-I", j.QuoteDirs), defines, more, []string{j.Path, "-o", output}), err
}

// gencodes asks for each arch's binary, and for its PTX, which later GPUs can run.
func gencodes(arches []arch.Arch) (flags []string) {
	for _, a := range arches {
		virtual := strings.Replace(string(a), "sm_", "compute_", 1)
		flags = append(flags, "-gencode=arch="+virtual+",code="+string(a), "-gencode=arch="+virtual+",code="+virtual)
	}
	return flags
}

// Device implements Compiler.
func (c NVCC) Device(j Job, a arch.Arch, _ bool, output string) ([]Line, error) {
	line, err := c.line(j, output, "-arch="+string(a), "-ptx")
	return []Line{line}, err
}

// Survey implements Offloader.
func (c NVCC) Survey(j Job, a arch.Arch, output string) (Line, func(string) []emitted.Definition, error) {
	asked := j.Relocatable
	// Without it, nvcc makes a definition of an extern variable's declaration.
	j.Relocatable = true
	line, err := c.line(j, output, "-arch="+string(a), "-ptx", "-G", "-w")
	return line, func(text string) []emitted.Definition { return emitted.Usable(emitted.FromPTX(text), asked, "") }, err
}

// Object implements Offloader.
func (c NVCC) Object(j Job, arches []arch.Arch, output string) (Line, error) {
	return c.line(j, output, append(gencodes(arches), "-c")...)
}

// Link implements Linker.
func (c NVCC) Link(f Flags, arches []arch.Arch, inputs []string, output string) Line {
	return slices.Concat([]string{string(c)}, gencodes(arches), when(f.Relocatable, "-rdc=true"), inputs, []string{"-o", output})
}

// HIPCC is AMD's compiler, by its path.
type HIPCC string

// offloadArches always names one: given none, hipcc asks the driver, and fails loudly if there is none.
func offloadArches(arches []arch.Arch) (flags []string) {
	for _, a := range arches {
		flags = append(flags, "--offload-arch="+string(a))
	}
	if flags == nil {
		return []string{"--offload-arch=gfx90a"}
	}
	return flags
}

func (c HIPCC) line(j Job, arches []arch.Arch, output string, more ...string) (Line, error) {
	defines, err := j.vendorDefines()
	return slices.Concat(
		[]string{string(c), "-x", "hip", "-std=" + cmp.Or(j.Std, defaultStd), "-O" + cmp.Or(j.Optimize, defaultOptimize)},
		[]string{"-fno-crash-diagnostics", "-Wno-unused-command-line-argument"},
		offloadArches(arches), when(j.Relocatable, "-fgpu-rdc"), j.includes(), defines, more, []string{j.Path, "-o", output}), err
}

// Device implements Compiler.
func (c HIPCC) Device(j Job, a arch.Arch, assembly bool, output string) ([]Line, error) {
	line, err := c.line(j, []arch.Arch{a}, output, "--cuda-device-only", "--no-gpu-bundle-output", stop(assembly))
	return []Line{line}, err
}

// Survey implements Offloader.
func (c HIPCC) Survey(j Job, a arch.Arch, output string) (Line, func(string) []emitted.Definition, error) {
	flags, err := surveyFlags(j.Scratch)
	if err != nil {
		return nil, nil, err
	}
	// The clang of HIP 5 has no gentler way to keep the static variables that nothing uses.
	line, err := c.line(j, []arch.Arch{a}, output, slices.Concat([]string{"-include", "hip/hip_runtime.h", "-Xclang", "-femit-all-decls"}, flags)...)
	return line, func(text string) []emitted.Definition { return emitted.Usable(emitted.FromIR(text), j.Relocatable, "") }, err
}

// Object implements Offloader.
func (c HIPCC) Object(j Job, arches []arch.Arch, output string) (Line, error) {
	return c.line(j, arches, output, append(when(arches == nil && !j.Relocatable, "--cuda-host-only"), "-c")...)
}

// Link implements Linker.
func (c HIPCC) Link(f Flags, arches []arch.Arch, inputs []string, output string) Line {
	return slices.Concat([]string{string(c), "-Wno-unused-command-line-argument"}, offloadArches(arches),
		// The object in which it wraps relocatable device code would otherwise make the stack executable.
		when(f.Relocatable, "-fgpu-rdc", "--hip-link", "-Wl,-z,noexecstack"), inputs, []string{"-o", output})
}
