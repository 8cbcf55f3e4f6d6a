package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/compile"
)

func compileCommand() *cli.Command {
	return &cli.Command{
		Name:      "compile",
		Usage:     "build device code, objects or a program, with or without an SDK",
		ArgsUsage: "FILE...",
		Description: `Translates the source if --to names another dialect, and builds the result.
Device code needs only the bundled backend; CUDA and HIP objects and executables need nvcc or hipcc.

Examples:
  kernport compile --to hip --device-only --offload-arch gfx90a scan.cu
  kernport compile -S --offload-arch sm_80 -o - scan.cu
  kernport compile --offload-arch native -o scan scan.cu main.cpp
  kernport compile reduce.cl
  kernport compile --to opencl -o scan scan.cu
  kernport compile --host -- c++ -O2 scan.cpp -o scan -lOpenCL`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "build as `DIALECT`: cuda, hip or opencl", DefaultText: "the source's"},
			&cli.StringSliceFlag{Name: "offload-arch", Usage: "build for the GPU `ARCH`, such as sm_80, gfx90a or native"},
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`; - is standard output"},
			&cli.BoolFlag{Name: "c", Usage: "build objects, and do not link", DisableDefaultText: true},
			&cli.BoolFlag{Name: "S", Usage: "build the device code alone, as assembly", DisableDefaultText: true},
			&cli.BoolFlag{Name: "device-only", Usage: "build the device code alone: PTX, a code object or SPIR-V", DisableDefaultText: true},
			&cli.BoolFlag{Name: "fgpu-rdc", Usage: "build relocatable device code", DisableDefaultText: true},
			&cli.StringFlag{Name: "O", Usage: "optimise at `LEVEL`: 0, 1, 2, 3, s, z or g", DefaultText: "3; 0 for SPIR-V"},
			&cli.StringFlag{Name: "std", Aliases: []string{"cl-std"}, Usage: "the language's `VERSION`", DefaultText: "c++17 or CL3.0"},
			&cli.StringSliceFlag{Name: "cl-ext", Usage: "turn OpenCL's optional `FEATURES` on or off, as in +__opencl_c_subgroups,-cl_khr_fp64"},
			&cli.StringFlag{Name: "compiler", EnvVars: []string{"KERNPORT_COMPILER"}, Usage: "force the `CHOICE` of compiler: bundled or vendor"},
			launcherFlag(),
			&cli.BoolFlag{Name: "host", Usage: "run the host compiler's command after --, and add the compiled .clcpp kernels to its objects", DisableDefaultText: true},
			&cli.BoolFlag{Name: "v", Usage: "show the commands", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "show the commands, and run none", DisableDefaultText: true},
		}, sourceFlags()),
		Action: runCompile,
	}
}

func compileOptions(c *cli.Context) (options compile.Options, err error) {
	options = compile.Options{
		Arches: c.StringSlice("offload-arch"), Output: c.String("o"), Relocatable: c.Bool("fgpu-rdc"),
		IncludeDirs: c.StringSlice("I"), Defines: c.StringSlice("D"), CLExt: c.StringSlice("cl-ext"),
		Optimize: c.String("O"), Std: c.String("std"), Compiler: c.String("compiler"), Launcher: c.String("launcher"),
		Verbose: c.Bool("v"), DryRun: c.Bool("dry-run"), Stdout: c.App.Writer, Stderr: c.App.ErrWriter,
	}
	switch {
	case c.IsSet("o") && options.Output == "":
		return options, errors.New("the output's name is empty")
	case c.Bool("c") && c.Bool("S"):
		return options, errors.New("give -c or -S, not both")
	case c.Bool("S"):
		options.Product = compile.DeviceAssembly
	case c.Bool("device-only"):
		options.Product = compile.DeviceCode
	case c.Bool("c"):
		options.Product = compile.Object
	}
	if options.To, err = dialectFlag(c, "to"); err != nil {
		return options, err
	}
	options.From, err = dialectFlag(c, "from")
	return options, err
}

func runCompile(c *cli.Context) error {
	options, err := compileOptions(c)
	if err != nil {
		return err
	}
	if c.Bool("host") {
		return building(c, func(ctx context.Context) error { return compile.Host(ctx, c.Args().Slice(), options) })
	}
	if !c.Args().Present() || slices.Contains(c.Args().Slice(), "-") {
		return errors.New("name the files to compile; standard input is not read")
	}
	inputs, err := inputFiles(c)
	if err != nil {
		return err
	}
	return building(c, func(ctx context.Context) error {
		_, err := compile.Files(ctx, inputs, options)
		return err
	})
}

func building(c *cli.Context, work func(context.Context) error) error {
	err := withBackend(c, work)
	if errors.Is(err, compile.ErrSource) {
		return errReported
	}
	return err
}

// interruptible runs work that starts processes, and gives it the time to end them when a signal comes.
func interruptible(c *cli.Context, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func launcherFlag() cli.Flag {
	return &cli.StringFlag{Name: "launcher", Usage: "run each compiler command through `PROGRAM`, such as sccache"}
}
