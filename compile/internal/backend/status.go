package backend

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/probes"
)

// A Fact is one line of a status.
type Fact struct{ Name, Value string }

// Status tries what was found. The error says why no backend can be used; the facts hold either way.
func Status(ctx context.Context) ([]Fact, error) {
	scratch, err := os.MkdirTemp("", "kernport")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	facts := []Fact{{"backend", "none"}}
	b, err := Find()
	if b != nil {
		facts[0].Value = fmt.Sprintf("%s (%s)", b.Prefix, b.Origin)
		var version string
		if version, err = (process.Command{Args: []string{b.Clang, "--version"}}).Output(ctx); err != nil {
			err = fmt.Errorf("%s does not run (%w): %s", b.Clang, err, firstLine(version))
		} else {
			version, _, _ = strings.Cut(firstLine(version), " (")
			facts = append(append(facts, Fact{"clang", version}), b.abilities(ctx, scratch)...)
		}
	}
	for _, d := range []ast.Dialect{ast.CUDA, ast.HIP} {
		path, failure := Vendor(d, b)
		if failure != nil {
			path = failure.Error()
		}
		facts = append(facts, Fact{VendorName(d), cmp.Or(path, "none: "+d.String()+" objects and executables cannot be built")})
	}
	return facts, cmp.Or(ctx.Err(), err)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func (b *Backend) abilities(ctx context.Context, scratch string) []Fact {
	source, object := filepath.Join(scratch, "devices.cpp"), filepath.Join(scratch, "devices.o")
	lister := filepath.Join(scratch, "devices")
	cxx := HostCompiler()
	err := os.WriteFile(source, probes.Devices, 0o666)
	if err == nil {
		_, err = process.Command{Args: []string{b.Clang, "-c", source, "-o", object}}.Output(ctx)
	}
	hasHeaders := err == nil
	if hasHeaders && cxx != "" {
		_, err = process.Command{Args: []string{cxx, object, "-ldl", "-o", lister}}.Output(ctx)
	}
	host, devices := cxx, []string{"not known: listing them needs a host C++ toolchain"}
	if err != nil || cxx == "" {
		host = "none that works: install g++"
	} else {
		devices = b.devices(ctx, lister)
	}
	builds := func(yes string, needsHeaders bool, parts ...Part) string {
		for _, part := range parts {
			if _, err := b.Path(part); err != nil {
				return "no: it lacks " + part.Name
			}
		}
		if needsHeaders && !hasHeaders {
			return "no: it needs the host's C++ headers"
		}
		return yes
	}
	ptx := "yes: " + arch.Range(ast.CUDA)
	if b.Libdevice() == "" {
		ptx += ", but math calls need `kernport backend install --with cuda`"
	}
	facts := []Fact{
		{"host C++", host},
		{"PTX", builds(ptx, true)},
		{"AMDGPU", builds("yes: "+arch.Range(ast.HIP), true, Linker, DeviceLibs)},
		{"SPIR-V", builds("yes", false, SPIRV)},
	}
	for _, device := range devices {
		facts = append(facts, Fact{"OpenCL device", device})
	}
	return facts
}

// devices lists those of the system's drivers, and then those of the backend's PoCL.
func (b *Backend) devices(ctx context.Context, lister string) (devices []string) {
	own := filepath.Join(b.Prefix, "lib", "libOpenCL.so.1")
	commands := []process.Command{
		{Args: []string{lister, "libOpenCL.so.1", "/System/Library/Frameworks/OpenCL.framework/OpenCL"}},
		{Args: []string{lister, own}, Env: []string{"OCL_ICD_VENDORS=" + cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")}},
	}
	if library := pocl.in(b.Prefix); library != "" {
		// The library is named, since its .icd file holds the path where it was installed.
		commands = append(commands, process.Command{Args: []string{lister, own}, Env: []string{"OCL_ICD_VENDORS=" + library}})
	}
	for _, command := range commands {
		out, _ := command.Output(ctx)
		earlier := slices.Clone(devices)
		for line := range strings.Lines(out) {
			if device, ok := strings.CutPrefix(strings.TrimSpace(line), "device: "); ok && !slices.Contains(earlier, device) {
				devices = append(devices, device)
			}
		}
	}
	if devices == nil {
		return []string{"none"}
	}
	return devices
}
