package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/compile"
)

// argumentFlag carries what follows -- on the command line of run and compare.
const argumentFlag = "argument"

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run a CUDA or HIP program through OpenCL, with or without a GPU",
		ArgsUsage: "FILE... [-- ARGS]",
		Description: `Translates the program to OpenCL, builds it unless the cache has it, and runs it on the
backend's PoCL. The output and the exit status are the program's.

Examples:
  kernport run saxpy.cu
  kernport run -DSIZE=64 main.cu kernels.cu -- input.dat 10
  kernport run --lanes 64 scan.hip`,
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "lanes", Value: 32, Usage: "the `NUMBER` of lanes in HIP's wavefronts: 32, or 64 for a model of AMD's gfx9"},
			&cli.StringFlag{Name: "device", Usage: "run on the OpenCL `DEVICE` with this index, or with this in its name"},
			&cli.StringFlag{Name: "std", Usage: "the `VERSION` of the host's C++", DefaultText: "c++17"},
			&cli.BoolFlag{Name: "v", Usage: "show the commands", DisableDefaultText: true},
			&cli.StringSliceFlag{Name: argumentFlag, Hidden: true, KeepSpace: true},
		}, sourceFlags()),
		Action: runProgram,
	}
}

func programFiles(c *cli.Context) ([]string, error) {
	if !c.Args().Present() || slices.Contains(c.Args().Slice(), "-") {
		return nil, errors.New("name the program's source files; standard input is the program's")
	}
	return inputFiles(c)
}

func runProgram(c *cli.Context) error {
	options, err := compileOptions(c)
	if err != nil {
		return err
	}
	inputs, err := programFiles(c)
	if err != nil {
		return err
	}
	var program compile.Runnable
	err = building(c, func(ctx context.Context) (err error) {
		program, err = compile.ForRun(ctx, inputs, options, compile.RunOptions{Lanes: c.Int("lanes"), Device: c.String("device")})
		return err
	})
	if err != nil {
		return err
	}
	for _, pair := range program.Env {
		name, value, _ := strings.Cut(pair, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return become(program.Path, c.StringSlice(argumentFlag))
}
