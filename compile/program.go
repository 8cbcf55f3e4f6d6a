package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/compile/internal/backend"
	"github.com/kernport/kernport/compile/internal/inputs"
	"github.com/kernport/kernport/compile/internal/stage"
	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/probes"
	"github.com/kernport/kernport/internal/translation"
)

// A Runnable is a program that is built for OpenCL.
type Runnable struct {
	Path string
	// Env holds NAME=VALUE pairs to add to its environment.
	Env []string
}

// RunOptions are the choices of ForRun beyond those of a build.
type RunOptions struct {
	// Lanes is the width of a warp: 32, the default, or 64 for HIP as on AMD's gfx9, with the limits and faults of ROCm.
	Lanes int
	// Device is the index of an OpenCL device, or part of its name. It is the backend's PoCL by default.
	Device string
	// AsHIP translates CUDA to HIP first, and builds that port.
	AsHIP bool
	// Recorded builds a program that stops at each launch, which only `kernport compare` can run.
	Recorded bool
}

// ForRun translates a CUDA or HIP program to OpenCL, and builds it in the user's cache unless
// one is there that was built from the same files, by the same tools and in the same environment.
func ForRun(ctx context.Context, paths []string, options Options, run RunOptions) (program Runnable, err error) {
	if run.Lanes != 0 && run.Lanes != 32 && run.Lanes != 64 {
		return program, fmt.Errorf("a warp has 32 or 64 lanes, not %d", run.Lanes)
	}
	err = withScratch(options, func(b *build) error {
		b.To, b.Product = ast.OpenCL, Executable
		sources, libraries, err := b.read(paths)
		if err != nil {
			return err
		}
		if run.AsHIP {
			if sources, err = b.asHIP(sources); err != nil {
				return err
			}
		}
		if run.Lanes == 64 {
			if !slices.ContainsFunc(sources, func(s *stage.Source) bool { return s.Dialect == ast.HIP }) {
				return errors.New("CUDA's warps have 32 lanes; to see a port on 64, translate it to HIP and run that")
			}
			b.Defines = append(slices.Clone(b.Defines), "KERNPORT_LANES=64", translation.ModelMacro)
		}
		if run.Recorded {
			b.Defines = append(slices.Clone(b.Defines), translation.RecordedMacro)
		}
		h, err := b.hostBuild(sources)
		if err != nil {
			return err
		}
		h.ownRandomState(libraries)
		if run.Recorded {
			if err := b.addRecorder(&h); err != nil {
				return err
			}
		}
		// The driver is prepared while the program builds.
		var preparing sync.WaitGroup
		var envErr error
		isScalar := h.hasKernels && !slices.ContainsFunc(sources, (*stage.Source).DeclaresVectors)
		preparing.Go(func() { program.Env, envErr = h.backend.RunEnv(ctx, run.Device, isScalar, b.scratch) })
		program.Path, err = b.cachedProgram(ctx, h, libraries)
		preparing.Wait()
		return cmp.Or(envErr, err, ctx.Err())
	})
	return program, err
}

// cachedProgram returns the program's path in the cache, and builds it if need be.
func (b *build) cachedProgram(ctx context.Context, h hostBuild, libraries []string) (string, error) {
	for i, library := range libraries {
		libraries[i] = absolute(library)
	}
	key := inputs.Key(slices.Concat(h.flags, h.units, libraries, h.libraries))
	program, err := store.Built("programs", key, func(path string) (list inputs.List, complete bool, err error) {
		h.prebuilt = b.prebuiltRuntimes(ctx, h)
		b.recorder = inputs.NewRecorder(b.scratch)
		for _, runtime := range h.prebuilt {
			b.recorder.Uses(runtime.Inputs, runtime.IsComplete)
		}
		if err = b.hostAll(ctx, h, libraries, path); err == nil {
			list, complete = b.recorder.Finish(libraries)
		}
		return list, complete, err
	})
	return program.Path, err
}

// asHIP returns the units of the sources' HIP port, and makes the build read that port's headers.
func (b *build) asHIP(sources []*stage.Source) ([]*stage.Source, error) {
	port, diagnostics, err := stage.PrepareProgram(sources, b.translation(ast.HIP), b.scratch)
	if b.report(diagnostics); err != nil || port == nil {
		return nil, cmp.Or(err, ErrSource)
	}
	b.From, b.IncludeDirs = ast.HIP, port.Dirs
	sources, _, err = b.read(port.Units)
	return sources, err
}

// addRecorder also asks for debug information, which gives the types of kernels' arguments, and for zeros in
// variables that the program never sets. At a high address, no ordinary number looks like a pointer.
func (b *build) addRecorder(h *hostBuild) error {
	folder, err := store.Put("include", map[string][]byte{"kernport_recorder.h": probes.Recorder}, b.scratch)
	h.flags = append(h.flags, "-idirafter", folder, "-gdwarf-4", "-fno-var-tracking", "-ftrivial-auto-var-init=zero", "-fPIE")
	h.libraries = append(h.libraries, "-pie")
	return err
}

// A hostBuild is a translated program with the parts of its command line.
type hostBuild struct {
	backend                 *backend.Backend
	flags, units, libraries []string
	// sources gives the user's file for each unit.
	sources []string
	// runtimes and hasKernels are those of a stage.Program, if this build made the translation.
	runtimes   map[string]string
	hasKernels bool
	// prebuilt holds the runtimes that the cache has for this build, by their headers.
	prebuilt map[string]store.Product
}

// ownRandomState lets an executable's threads call rand() while the driver builds, unless a shared library may use that too.
func (h *hostBuild) ownRandomState(libraries []string) {
	if !slices.ContainsFunc(libraries, func(path string) bool { return filepath.Ext(path) == ".so" }) {
		h.flags = append(h.flags, "-DKERNPORT_OWN_RANDOM")
	}
}

func (b *build) hostBuild(sources []*stage.Source) (h hostBuild, err error) {
	if i := slices.IndexFunc(sources, func(s *stage.Source) bool { return s.Dialect == ast.OpenCL }); i >= 0 {
		return h, fmt.Errorf("%s holds OpenCL kernels and no program; give the CUDA or HIP sources", sources[i].Name)
	}
	std, err := b.std(ast.CUDA)
	if err != nil {
		return h, err
	}
	if h.backend, err = backend.Find(); err != nil {
		return h, err
	}
	compiler := backend.HostCompiler()
	if compiler == "" {
		return h, errors.New("host code needs a C++ compiler: install g++, or set CXX")
	}
	// The runtime needs C++17.
	h.flags = []string{compiler, "-std=" + max(strings.Replace(std, "gnu", "c", 1), "c++17"), "-O" + cmp.Or(b.Optimize, "2"), "-pthread", "-Wno-narrowing", "-Wno-unused-result"}
	for _, define := range b.Defines {
		h.flags = append(h.flags, "-D"+define)
	}
	if slices.ContainsFunc(sources, func(s *stage.Source) bool { return s.Includes("omp.h", b.Defines) }) {
		h.flags, h.libraries = append(h.flags, "-fopenmp"), []string{"-fopenmp"}
	}
	dirs := b.IncludeDirs
	if slices.ContainsFunc(sources, (*stage.Source).IsHostCodeForOpenCL) || sources == nil {
		for _, s := range sources {
			copied, err := s.Recoded(b.scratch)
			if err != nil {
				return h, err
			}
			h.units, h.sources = append(h.units, copied.Path), append(h.sources, s.Name)
			for _, dir := range copied.QuoteDirs {
				h.flags = append(h.flags, "-I"+dir)
			}
		}
	} else {
		program, diagnostics, err := stage.PrepareProgram(sources, b.translation(ast.OpenCL), b.scratch)
		if b.report(diagnostics); err != nil || program == nil {
			return h, cmp.Or(err, ErrSource)
		}
		h.units, h.sources, dirs = program.Units, program.Sources, program.Dirs
		h.runtimes, h.hasKernels = program.Runtimes, program.HasKernels
	}
	for _, dir := range dirs {
		h.flags = append(h.flags, "-I"+absolute(dir))
	}
	lib := filepath.Join(h.backend.Prefix, "lib")
	h.flags = append(h.flags, "-idirafter", filepath.Join(h.backend.Prefix, "include"))
	h.libraries = append(h.libraries, "-L"+lib, "-Xlinker", "-rpath", "-Xlinker", lib, "-lOpenCL")
	return h, nil
}

// object compiles one unit. C stays C, as it does under nvcc.
func (b *build) object(ctx context.Context, h hostBuild, unit, output string) error {
	defer b.workOn(h.sources[slices.Index(h.units, unit)])()
	flags, language := h.flags, "c++"
	if filepath.Ext(unit) == ".c" {
		flags, language = slices.Concat(flags[:1], []string{"-x", "c"}, flags[2:]), "c"
	}
	b.recorder.AskCompiler(ctx, flags, language)
	if runtime, ok := h.prebuilt[h.runtimes[unit]]; ok && language == "c++" {
		flags = append(slices.Clone(flags), "-include", filepath.Join(runtime.Path, runtimeHeader))
	}
	return b.host(ctx, slices.Concat(flags, b.recorder.DependencyFlags(b.temporary(".d")), []string{"-c", unit, "-o", output}))
}

func (b *build) hostAll(ctx context.Context, h hostBuild, libraries []string, output string) error {
	line := []string{h.flags[0], "-pthread"}
	for _, unit := range h.units {
		line = append(line, b.temporary(".o"))
		if err := b.object(ctx, h, unit, line[len(line)-1]); err != nil {
			return err
		}
	}
	// These come last, so that a unit which has compiled the runtime for itself keeps its own.
	for _, header := range slices.Sorted(maps.Keys(h.prebuilt)) {
		line = append(line, filepath.Join(h.prebuilt[header].Path, runtimeObject))
	}
	for _, library := range libraries {
		line = append(line, absolute(library))
	}
	return b.run(ctx, slices.Concat(line, h.libraries, b.recorder.LinkerFlags(filepath.Join(h.backend.Prefix, "lib")), []string{"-o", output}), "")
}

// isProgramForOpenCL reports whether the build is of host code that runs kernels through OpenCL.
func (b *build) isProgramForOpenCL(sources []*stage.Source) bool {
	return b.Product < DeviceCode && (slices.ContainsFunc(sources, (*stage.Source).IsHostCodeForOpenCL) ||
		b.To == ast.OpenCL && !slices.ContainsFunc(sources, func(s *stage.Source) bool { return s.Dialect == ast.OpenCL }))
}

// programForOpenCL builds objects or an executable that hold their kernels.
func (b *build) programForOpenCL(ctx context.Context, paths []string, sources []*stage.Source, libraries []string) error {
	if b.Product == Object && len(sources) > 1 && b.Output != "" {
		return errors.New("-o takes one input, unless an executable is linked")
	}
	b.outputs = []output{{path: cmp.Or(b.Output, "a.out"), made: b.temporary(""), executable: true}}
	h, err := b.hostBuild(sources)
	if err != nil {
		return err
	}
	if b.Product == Object {
		b.outputs = nil
		for _, unit := range h.units {
			stem, _, _ := strings.Cut(filepath.Base(unit), ".cu.")
			b.outputs = append(b.outputs, output{path: cmp.Or(b.Output, strings.TrimSuffix(stem, filepath.Ext(stem))+".o"), made: b.temporary(".o")})
		}
	}
	if err = b.checkOutputs(paths); err == nil && b.Product == Executable {
		h.ownRandomState(libraries)
		return b.hostAll(ctx, h, libraries, b.outputs[0].made)
	}
	for i := 0; i < len(h.units) && err == nil; i++ {
		err = b.object(ctx, h, h.units[i], b.outputs[i].made)
	}
	return err
}

// cxxKernels builds C++ kernels alone. Which instances there are shows only in the host's object.
func (b *build) cxxKernels(ctx context.Context, u *unit) error {
	if u.arches != nil || u.product == DeviceAssembly {
		return fmt.Errorf("the kernels of %s are C++, which builds for OpenCL only as binary SPIR-V", u.source.Name)
	}
	h, err := b.hostBuild([]*stage.Source{u.source})
	if err != nil {
		return err
	}
	object, kernels := b.temporary(".o"), strings.TrimSuffix(h.units[0], filepath.Ext(h.units[0]))+".clcpp"
	if err := b.run(ctx, slices.Concat(h.flags, []string{"-DKERNPORT_UNIT=0", "-c", h.units[0], "-o", object}), b.Launcher); err != nil {
		return err
	}
	return b.kernelsFor(ctx, object, kernels, h.flags, u.made[0])
}
