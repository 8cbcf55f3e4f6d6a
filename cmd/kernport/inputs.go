package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/unit"
)

const standardInput = "<stdin>"

// sourceFlags say how the source is to be read.
func sourceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "from", Usage: "the source's `DIALECT`: cuda, hip or opencl", DefaultText: "detected"},
		&cli.StringSliceFlag{Name: "I", Usage: "look for includes in `DIR`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "D", Usage: "define `NAME[=VALUE]` while reading the source", KeepSpace: true},
	}
}

func dialectFlag(c *cli.Context, name string) (ast.Dialect, error) {
	d, ok := dialect.Parse(c.String(name))
	if !ok && c.IsSet(name) {
		return 0, fmt.Errorf("--%s must be cuda, hip or opencl, not %q", name, c.String(name))
	}
	return d, nil
}

// inputFiles returns the operands, once each is known to be there.
func inputFiles(c *cli.Context) ([]string, error) {
	if !c.Args().Present() {
		return nil, errors.New("no file was given; - reads standard input")
	}
	for _, path := range c.Args().Slice() {
		info, err := os.Stat(path)
		switch {
		case path == "-":
		case err != nil:
			return nil, describePathError(path, err)
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder; name the files in it", path)
		}
	}
	return c.Args().Slice(), nil
}

// readInput returns a file's name for diagnostics, and its content up to just past the size limit.
func readInput(c *cli.Context, path string) (name string, source []byte, err error) {
	if name = path; path == "-" {
		name = standardInput
		source, err = unit.Read(c.App.Reader)
	} else {
		source, err = unit.ReadFile(path)
	}
	if err != nil {
		return name, nil, describePathError(name, err)
	}
	return name, source, nil
}

func describePathError(path string, err error) error {
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
