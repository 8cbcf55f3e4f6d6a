package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/project/config"
	"github.com/kernport/kernport/internal/project/glob"
	"github.com/kernport/kernport/internal/project/migrate"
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
		"warp-size": file.WarpSize, "strict": file.Strict, "keep-names": file.KeepNames,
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
		&cli.StringSliceFlag{Name: "offload-arch", Usage: "the `ARCH` that build files compile for, as in gfx90a or sm_80"},
		&cli.BoolFlag{Name: "keep-names", Usage: "do not rename .cu and .hip files", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "include", Usage: "translate only what matches a `PATTERN`, written as in .gitignore"},
		&cli.StringSliceFlag{Name: "exclude", Usage: "leave what matches a `PATTERN` as it is"},
		&cli.BoolFlag{Name: "no-gitignore", Usage: "take in the files that git ignores", DisableDefaultText: true},
		&cli.StringFlag{Name: "compile-commands", Usage: "take each file's -I and -D from `FILE`", DefaultText: "compile_commands.json in the tree or its build/"},
		&cli.StringFlag{Name: "hip-version", Usage: "the oldest HIP `RELEASE` to build with", DefaultText: "5.2"},
		&cli.StringFlag{Name: "cuda-version", Usage: "the oldest CUDA `RELEASE` to build with", DefaultText: "11.0"},
		&cli.StringFlag{Name: "warp-size", Value: "32", Usage: "keep warps of `32` lanes, or use native wavefronts"},
		&cli.BoolFlag{Name: "strict", Usage: "exit 1 on warnings too", DisableDefaultText: true},
		configFlag(),
		formatFlag(),
	}, sourceFlags())
}

// planOptions joins the flags with the kernport.toml of a tree. Call it before newReporter, since that file may set --strict.
func planOptions(c *cli.Context, root string) (options migrate.Options, err error) {
	file, err := readSettings(c, root)
	if err != nil {
		return options, err
	}
	options = migrate.Options{
		OffloadArch: c.StringSlice("offload-arch"), KeepNames: c.Bool("keep-names"), NoGitignore: c.Bool("no-gitignore"),
		CompileCommands: c.String("compile-commands"), Levels: file.Diagnostics,
	}
	if options.Translate, err = configuredOptions(c, file); err != nil {
		return options, err
	}
	if options.Translate.To == ast.OpenCL && (options.KeepNames || c.IsSet("offload-arch")) {
		return options, errors.New("--keep-names and --offload-arch are for CUDA and HIP: OpenCL's host code is .cpp, and runs on any device")
	}
	if !c.IsSet("offload-arch") {
		options.OffloadArch = file.OffloadArch[targetName(options.Translate)]
	}
	if options.OffloadArch, err = splitArches(options.OffloadArch, options.Translate.To); err != nil {
		return options, err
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

// archForms are loose, since a build file may be for a newer compiler than kernport knows.
var archForms = map[ast.Dialect]string{
	ast.CUDA: `^(native|(sm|compute)_\d+[a-z]?)$`,
	ast.HIP:  `^(native|gfx\d[\w-]*(:\w+[+-])*)$`,
}

// splitArches takes lists with commas apart, and refuses what is no GPU of the target's, since it goes into build files.
func splitArches(lists []string, to ast.Dialect) (arches []string, err error) {
	for _, list := range lists {
		for arch := range strings.SplitSeq(list, ",") {
			if arches = append(arches, arch); archForms[to] != "" && !regexp.MustCompile(archForms[to]).MatchString(arch) {
				return nil, fmt.Errorf("--offload-arch for %s takes a name such as %s, not %q", to, usualArch[to], arch)
			}
		}
	}
	return arches, nil
}

// usualArch serves where the user names none.
var usualArch = map[ast.Dialect]string{ast.CUDA: "sm_80", ast.HIP: "gfx90a"}

// configuredOptions is translateOptions with what only a settings file can say.
func configuredOptions(c *cli.Context, file config.File) (translate.Options, error) {
	options, err := translateOptions(c)
	options.IncludeDirs, options.Defines = slices.Concat(options.IncludeDirs, file.IncludeDirs), slices.Concat(file.Defines, options.Defines)
	options.Names = file.Names[targetName(options)]
	return options, err
}

func targetName(options translate.Options) string { return strings.ToLower(options.To.String()) }
