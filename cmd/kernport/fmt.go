package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/save"
	"github.com/kernport/kernport/printer"
)

func fmtCommand() *cli.Command {
	return &cli.Command{
		Name:      "fmt",
		Usage:     "format source files",
		ArgsUsage: "FILE...",
		Description: `Writes to standard output unless -w, -l or -d is given. - reads standard input.
The style is that of the nearest .clang-format, or else LLVM's.

Examples:
  kernport fmt scan.cu
  kernport fmt -w src/*.cu src/*.cl
  kernport fmt -d src/*.hip | git apply`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "w", Usage: "rewrite the files in place", DisableDefaultText: true},
			&cli.BoolFlag{Name: "l", Usage: "list the files that would change", DisableDefaultText: true},
			&cli.BoolFlag{Name: "d", Usage: "show the changes as a unified diff", DisableDefaultText: true},
			&cli.StringFlag{Name: "from", Usage: "the source's `DIALECT`, if its extension does not show it"},
			&cli.StringSliceFlag{Name: "I", Usage: "look for includes in `DIR`, to learn which calls are macros", KeepSpace: true},
			formatFlag(),
		},
		Action: runFmt,
	}
}

func runFmt(c *cli.Context) error {
	from, err := dialectFlag(c, "from")
	if err != nil {
		return err
	}
	reporter, err := newReporter(c)
	if err != nil {
		return err
	}
	inputs, err := inputFiles(c)
	switch {
	case err != nil:
		return err
	case c.Bool("w") && (c.Bool("l") || c.Bool("d")), c.Bool("l") && c.Bool("d"):
		return errors.New("give only one of -w, -l and -d")
	case c.Bool("w") && slices.Contains(inputs, "-"):
		return errors.New("-w cannot rewrite standard input")
	}
	// A bad .clang-format is found before any file is rewritten.
	styles := map[string]printer.Style{}
	for _, path := range inputs {
		if _, found := styles[filepath.Dir(path)]; !found {
			if styles[filepath.Dir(path)], err = printer.FindStyle(path); err != nil {
				return err
			}
		}
	}
	headers := printer.NewHeaders(c.StringSlice("I")...)
	for _, path := range inputs {
		err := formatFile(c, path, printer.Config{Dialect: from, Style: styles[filepath.Dir(path)], Headers: headers})
		if refusal, ok := errors.AsType[*printer.Error](err); ok {
			reporter.report([]diag.Diagnostic{refusal.Diagnostic})
		} else if err != nil {
			return err
		}
	}
	return reporter.finish()
}

func formatFile(c *cli.Context, path string, config printer.Config) error {
	name, source, err := readInput(c, path)
	if err != nil {
		return err
	}
	formatted, err := printer.Format(name, source, config)
	switch unchanged := bytes.Equal(source, formatted); {
	case err != nil:
	case !c.Bool("w") && !c.Bool("l") && !c.Bool("d"):
		_, err = c.App.Writer.Write(formatted)
	case unchanged:
	case c.Bool("w"):
		err = save.Write(save.Output{Path: path, Text: formatted, InPlace: true})
	case c.Bool("l"):
		_, err = fmt.Fprintln(c.App.Writer, name)
	default:
		_, err = c.App.Writer.Write(diff.Unified(patchPath(name), source, formatted))
	}
	return err
}

// patchPath names a file as a patch must: from the current folder if it is under it, with no ./ or leading /.
func patchPath(path string) string {
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
}
