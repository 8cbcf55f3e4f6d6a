package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/project/config"
	"github.com/kernport/kernport/internal/project/glob"
	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/translate"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "read settings from `FILE`", DefaultText: "the nearest " + config.Name}
}

// readSettings reads the kernport.toml that holds for a folder, and fills in the flags that were not given.
func readSettings(c *cli.Context, folder string) (file config.File, err error) {
	if c.IsSet("config") {
		file, err = config.Read(c.String("config"))
	} else {
		file, err = config.Find(folder)
	}
	values := map[string]any{
		"to": file.To, "hip-version": file.HIPVersion, "cuda-version": file.CUDAVersion,
		"warp-size": file.WarpSize, "strict": file.Strict, "keep-names": file.KeepNames, "single-source": file.SingleSource != nil && *file.SingleSource,
		"ignore-own-path": file.IgnoreOwnPath,
	}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if value := values[name]; value != nil && value != "" && !c.IsSet(name) {
			err = errors.Join(err, c.Set(name, fmt.Sprint(value)))
		}
	}
	return file, err
}

// planFlags are the flags that planOptions reads.
func planFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "to", Usage: "the target `DIALECT`: cuda, hip or opencl"},
		&cli.StringSliceFlag{Name: "offload-arch", Usage: "the `ARCH` that the port and its build files are for, as in gfx90a or sm_80"},
		&cli.BoolFlag{Name: "single-source", Usage: "keep the CUDA sources and build, and add a switch that builds them with HIP", DisableDefaultText: true},
		&cli.BoolFlag{Name: "keep-names", Usage: "do not rename .cu and .hip files", DisableDefaultText: true},
		&cli.BoolFlag{Name: "ignore-own-path", Usage: "also port the parts of the project that already build for HIP", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "include", Usage: "translate only what matches a `PATTERN`, written as in .gitignore"},
		&cli.StringSliceFlag{Name: "exclude", Usage: "leave what matches a `PATTERN` as it is"},
		&cli.BoolFlag{Name: "no-gitignore", Usage: "include the files that git ignores", DisableDefaultText: true},
		&cli.StringFlag{Name: "compile-commands", Usage: "take each file's -I and -D from `FILE`", DefaultText: "compile_commands.json in the tree or its build/"},
		&cli.StringFlag{Name: "hip-version", Usage: "the oldest HIP `RELEASE` to build with", DefaultText: "5.2"},
		&cli.StringFlag{Name: "cuda-version", Usage: "the oldest CUDA `RELEASE` to build with", DefaultText: "11.0"},
		&cli.StringFlag{Name: "warp-size", Value: "32", Usage: "the `WIDTH` of a warp on AMD's GPUs: 32, or native for whole wavefronts"},
		&cli.BoolFlag{Name: "strict", Usage: "exit 1 on warnings too", DisableDefaultText: true},
		configFlag(),
		formatFlag(),
	}, sourceFlags())
}

var errForCUDAAndHIP = errors.New("--keep-names and --offload-arch are for CUDA and HIP: OpenCL's host code is .cpp, and runs on any device")

// planOptions joins the flags with the kernport.toml of a tree. Call it before newReporter, since that file may set --strict.
func planOptions(c *cli.Context, root string) (options migrate.Options, err error) {
	isGiven := c.IsSet("single-source")
	file, err := readSettings(c, root)
	if err != nil {
		return options, err
	}
	options = migrate.Options{
		KeepNames: c.Bool("keep-names"), SingleSource: c.Bool("single-source"), NoGitignore: c.Bool("no-gitignore"),
		CompileCommands: c.String("compile-commands"), Levels: file.Diagnostics, IgnoreOwnPath: c.Bool("ignore-own-path"),
	}
	options.NoSingleSource = !options.SingleSource && (isGiven || file.SingleSource != nil)
	if options.Translate, err = configuredOptions(c, file); err != nil {
		return options, err
	}
	options.Translate.EveryPlace = true
	if options.Translate.To == ast.OpenCL && options.KeepNames {
		return options, errForCUDAAndHIP
	}
	patterns := func(flag string, configured []string) (glob.List, error) {
		first, fileErr := glob.Parse(cmp.Or(file.Folder, root), configured)
		second, flagErr := glob.Parse(root, c.StringSlice(flag))
		return slices.Concat(first, second), errors.Join(fileErr, flagErr)
	}
	if options.Include, err = patterns("include", file.Include); err == nil {
		options.Exclude, err = patterns("exclude", file.Exclude)
	}
	return options, err
}

// usualArch serves where the user names none.
var usualArch = map[ast.Dialect]string{ast.CUDA: "sm_80", ast.HIP: "gfx90a"}

// configuredOptions is translateOptions with what only a settings file can say.
func configuredOptions(c *cli.Context, file config.File) (translate.Options, error) {
	options, err := translateOptions(c)
	options.IncludeDirs, options.Defines = slices.Concat(options.IncludeDirs, file.IncludeDirs), slices.Concat(file.Defines, options.Defines)
	options.Names = file.Names[targetName(options)]
	for _, program := range file.Programs {
		named := translate.Program{Host: program.Host}
		for _, piece := range program.Pieces {
			named.Pieces = append(named.Pieces, translate.Piece(piece))
		}
		options.Programs = append(options.Programs, named)
	}
	arches := file.OffloadArch[targetName(options)]
	switch {
	case err != nil:
		return options, err
	case c.IsSet("offload-arch") && options.To == ast.OpenCL:
		return options, errForCUDAAndHIP
	case c.IsSet("offload-arch"):
		arches = c.StringSlice("offload-arch")
	}
	options.OffloadArch, err = translation.SplitArches(arches, options.To)
	return options, err
}

func targetName(options translate.Options) string { return strings.ToLower(options.To.String()) }
