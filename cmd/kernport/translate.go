package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/internal/save"
	"github.com/kernport/kernport/translate"
)

func translateCommand() *cli.Command {
	return &cli.Command{
		Name:      "translate",
		Usage:     "translate files to another dialect",
		ArgsUsage: "FILE...",
		Description: `Writes to standard output unless -o or --out-dir is given. - reads standard input.
Code that cannot be translated is reported at its line, and the rest is still written.

Examples:
  kernport translate --to hip scan.cu
  kernport translate --to hip -o scan.hip --hip-version 6.2 scan.cu
  kernport translate --to cuda --out-dir port -Iinclude src/*.hip include/*.h`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "the target `DIALECT`: cuda, hip or opencl"},
			&cli.StringFlag{Name: "o", Usage: "write to `FILE`, and support headers to kernport/ beside it"},
			&cli.StringFlag{Name: "out-dir", Usage: "write under `DIR`, keeping relative paths"},
			&cli.StringSliceFlag{Name: "offload-arch", Usage: "the GPU `ARCH` that the output is for, as in gfx942", DefaultText: "any"},
			&cli.StringFlag{Name: "hip-version", Usage: "the oldest HIP `RELEASE` to build with", DefaultText: "5.2"},
			&cli.StringFlag{Name: "cuda-version", Usage: "the oldest CUDA `RELEASE` to build with", DefaultText: "11.0"},
			&cli.StringFlag{Name: "cl-std", Usage: "the `VERSION` of OpenCL C to write: CL1.2, CL2.0 or CL3.0", DefaultText: "CL3.0"},
			&cli.StringSliceFlag{Name: "cl-ext", Usage: "turn OpenCL's optional `FEATURES` on or off, as in +__opencl_c_subgroups,-cl_khr_fp64"},
			&cli.StringFlag{Name: "warp-size", Value: "32", Usage: "the `WIDTH` of a warp on AMD's GPUs: 32, or native for whole wavefronts"},
			&cli.BoolFlag{Name: "pretty", Usage: "format the output as fmt does", DisableDefaultText: true},
			&cli.BoolFlag{Name: "strict", Usage: "exit 1 on warnings too", DisableDefaultText: true},
			configFlag(),
			formatFlag(),
		}, sourceFlags()),
		Action: runTranslate,
	}
}

func translateOptions(c *cli.Context) (options translate.Options, err error) {
	options = translate.Options{
		HIPVersion: c.String("hip-version"), CUDAVersion: c.String("cuda-version"), CLStd: c.String("cl-std"), CLExt: c.StringSlice("cl-ext"),
		NativeWarp: c.String("warp-size") == "native", IncludeDirs: c.StringSlice("I"), Defines: c.StringSlice("D"),
		Pretty: c.Bool("pretty"),
	}
	if !c.IsSet("to") {
		return options, errors.New("say which dialect to translate to, as in --to hip")
	}
	if !options.NativeWarp && c.String("warp-size") != "32" {
		return options, fmt.Errorf("--warp-size must be 32 or native, not %q", c.String("warp-size"))
	}
	if options.To, err = dialectFlag(c, "to"); err != nil {
		return options, err
	}
	options.From, err = dialectFlag(c, "from")
	return options, err
}

func runTranslate(c *cli.Context) error {
	settings, err := readSettings(c, filepath.Dir(c.Args().First()))
	if err != nil {
		return err
	}
	options, err := configuredOptions(c, settings)
	if err != nil {
		return err
	}
	reporter, err := newReporter(c)
	if err != nil {
		return err
	}
	reporter.levels = settings.Diagnostics
	inputs, err := inputFiles(c)
	if err != nil {
		return err
	}
	switch {
	case c.IsSet("o") && c.IsSet("out-dir"):
		return errors.New("give -o or --out-dir, not both")
	case c.IsSet("o") && c.String("o") == "", c.IsSet("out-dir") && c.String("out-dir") == "":
		return errors.New("the output's name is empty")
	case c.IsSet("out-dir"):
		err = translateToFolder(inputs, c.String("out-dir"), options, reporter)
	case c.IsSet("o") && c.String("o") != "-":
		err = translateToFile(c, inputs, options, reporter)
	default:
		err = translateToOutput(c, inputs, options, reporter)
	}
	if err != nil {
		return err
	}
	return reporter.finish()
}

func translateToOutput(c *cli.Context, inputs []string, options translate.Options, reporter *reporter) error {
	for _, path := range inputs {
		name, source, err := readInput(c, path)
		if err != nil {
			return err
		}
		result, err := translate.Standalone(name, source, options)
		if err != nil {
			return err
		}
		for _, file := range result.Files {
			if _, err := c.App.Writer.Write(file.Text); err != nil {
				return err
			}
		}
		reporter.report(result.Diagnostics)
	}
	return nil
}

func translateToFile(c *cli.Context, inputs []string, options translate.Options, reporter *reporter) error {
	output := c.String("o")
	if len(inputs) > 1 {
		return errors.New("-o takes one input; use --out-dir for several")
	}
	name, source, err := readInput(c, inputs[0])
	if err != nil {
		return err
	}
	translateOne := translate.Source
	if save.IsDevice(output) {
		translateOne = translate.Standalone
	}
	result, err := translateOne(name, source, options)
	if err != nil {
		return err
	}
	if reporter.report(result.Diagnostics); result.Files == nil {
		return nil
	}
	batch, kind := save.NewBatch(inputs...), save.Kind{Input: name, From: result.From, To: options.To}
	batch.RecordIn(filepath.Dir(output), output)
	if err := addFiles(batch, filepath.Dir(output), result.Support, save.Access{}); err != nil {
		return err
	}
	access := save.NewSources(".").Access(result.Reads...)
	if err := batch.Add(save.Output{Path: output, Text: result.Files[0].Text, Access: access, MayReplace: kind.NoSource}); err != nil {
		return err
	}
	return batch.Commit()
}

func translateToFolder(inputs []string, folder string, options translate.Options, reporter *reporter) error {
	if slices.Contains(inputs, "-") {
		return errors.New("standard input has no name to keep under --out-dir; use -o")
	}
	set, err := translate.NewSet(inputs, options)
	if err != nil {
		return err
	}
	outputs := set.Outputs()
	for i, path := range outputs {
		outputs[i] = filepath.Join(folder, filepath.FromSlash(path))
	}
	batch, sources, written := save.NewBatch(inputs...), save.NewSources("."), map[string]bool{}
	batch.RecordIn(folder, outputs...)
	for result := range set.Results() {
		reporter.report(result.Diagnostics)
		support := slices.DeleteFunc(result.Support, func(f translate.File) bool { return written[f.Path] })
		for _, file := range support {
			written[file.Path] = true
		}
		if err := addFiles(batch, folder, support, save.Access{}); err != nil {
			return err
		}
		if err := addFiles(batch, folder, result.Files, sources.Access(result.Reads...)); err != nil {
			return err
		}
	}
	return batch.Commit()
}

func addFiles(batch *save.Batch, folder string, files []translate.File, access save.Access) error {
	for _, file := range files {
		if err := batch.Add(save.Output{Path: filepath.Join(folder, filepath.FromSlash(file.Path)), Text: file.Text, Access: access}); err != nil {
			return err
		}
	}
	return nil
}
