package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/cmd/kernport/internal/compare"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "check that a HIP port computes the same as its CUDA program, with no GPU",
		ArgsUsage: "FILE... [-- ARGS]",
		Description: `Runs the CUDA program on 32 lanes and its port on 64, both on the CPU, and compares the device
memory at each launch, and the exit status. Give all the source files of one program.

Exit status: 0 the same, 1 different, 2 it could not run.

Examples:
  kernport compare scan.cu
  kernport compare --port ../port -Iinclude main.cu kernels.cu -- input.dat 10`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "port", Usage: "take the port from the same relative paths under `DIR`", DefaultText: "kernport's own translation"},
			&cli.Float64Flag{Name: "tolerance", Usage: "let floats differ by this `FRACTION` of their magnitude", DefaultText: "1e-4 for float, 1e-9 for double"},
			&cli.DurationFlag{Name: "timeout", Value: 5 * time.Minute, Usage: "stop a program that takes this `TIME` for one launch, or between two"},
			&cli.StringFlag{Name: "format", Value: "text", Usage: "the `FORMAT` of the result: text or json"},
			&cli.StringFlag{Name: "std", Usage: "the `VERSION` of the host's C++", DefaultText: "c++17"},
			&cli.BoolFlag{Name: "v", Usage: "show the commands", DisableDefaultText: true},
			&cli.StringSliceFlag{Name: argumentFlag, Hidden: true, KeepSpace: true},
		}, sourceFlags()),
		Action: runCompare,
	}
}

func compareOptions(c *cli.Context) (options compare.Options, err error) {
	options = compare.Options{Port: c.String("port"), Args: c.StringSlice(argumentFlag), Tolerance: -1, Timeout: c.Duration("timeout"), Stdin: c.App.Reader}
	if c.IsSet("tolerance") {
		if options.Tolerance = c.Float64("tolerance"); !(options.Tolerance >= 0) {
			return options, errors.New("--tolerance takes a number that is not negative, such as 1e-3")
		}
	}
	if options.Timeout <= 0 {
		return options, errors.New("--timeout takes a time above zero, such as 90s")
	} else if c.IsSet("port") && options.Port == "" {
		return options, errors.New("the port's folder has an empty name")
	}
	options.Build, err = compileOptions(c)
	return options, err
}

func runCompare(c *cli.Context) error {
	diagnostics, err := newReporter(c)
	if err != nil {
		return err
	}
	options, err := compareOptions(c)
	if err != nil {
		return err
	}
	inputs, err := programFiles(c)
	if err != nil {
		return err
	}
	var result *compare.Result
	err = withBackend(c, func(ctx context.Context) (err error) {
		defer showLaunches(c, &options)()
		result, err = compare.Programs(ctx, inputs, options)
		return err
	})
	if err != nil {
		return err
	}
	if diagnostics.json {
		err = writeJSON(c.App.Writer, result)
	} else {
		diagnostics.report(result.Diagnostics)
		_, err = io.WriteString(c.App.Writer, result.Text(options.Tolerance))
	}
	switch {
	case err != nil:
		return fmt.Errorf("writing the result: %w", err)
	case result.Verdict == compare.Different:
		return errReported
	case result.Verdict == compare.Failed:
		return fmt.Errorf("could not compare: %w", result.Failure)
	}
	return nil
}
