package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/internal/project/hipify"
	"github.com/kernport/kernport/internal/release"
)

func hipifyCommand() *cli.Command {
	return &cli.Command{
		Name:            "hipify",
		Usage:           "replace hipify-perl or hipify-clang in a script",
		ArgsUsage:       "[OPTION]... FILE...",
		Description:     "`kernport hipify -help` lists the options. A link to kernport that is named hipify-perl does the same.",
		SkipFlagParsing: true,
		HideHelp:        true,
		Action:          runHipify,
	}
}

// commandFromName makes the program `kernport hipify` when it is called hipify-perl.
func commandFromName(args []string) []string {
	if len(args) > 0 && strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "hipify-perl" {
		return slices.Insert(slices.Clone(args), 1, "hipify")
	}
	return args
}

func runHipify(c *cli.Context) error {
	options, err := hipify.Parse(c.Args().Slice())
	switch {
	case err != nil:
		return fmt.Errorf("%w; see `kernport hipify -help`", err)
	case options.Help:
		_, err = io.WriteString(c.App.Writer, hipify.Usage("kernport hipify"))
		return err
	case options.Version:
		_, err = fmt.Fprintf(c.App.Writer, "HIP version %s.0\n", release.OldestHIP)
		return err
	}
	read := func(path string) (string, []byte, error) { return readInput(c, path) }
	whole, err := hipify.Run(options, hipify.Surroundings{Read: read, Out: c.App.Writer, Err: c.App.ErrWriter, Version: version()})
	if err == nil && !whole {
		return errReported
	}
	return err
}
