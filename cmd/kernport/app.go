package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	// exitInterrupted is what shells report for Ctrl-C.
	exitInterrupted = 130
)

// errReported ends a command with exitFailed, once its diagnostics have been written.
// Any other error is wrong usage.
var errReported = errors.New("diagnostics were reported")

// errInterrupted ends a command that a signal has stopped.
var errInterrupted = errors.New("interrupted; nothing is left half written")

func commands() []*cli.Command {
	return []*cli.Command{
		translateCommand(),
		migrateCommand(),
		diffCommand(),
		fmtCommand(),
		inspectCommand(),
		explainCommand(),
		compileCommand(),
		runCommand(),
		compareCommand(),
		backendCommand(),
		hipifyCommand(),
		completionCommand(),
	}
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &cli.App{
		Name:    "kernport",
		Usage:   "port GPU source code among CUDA, HIP and OpenCL",
		Version: version(),
		Description: `Examples:
  kernport migrate --to hip --out port --report port.html src
  kernport compare --port port src/*.cu
  kernport translate --to hip scan.cu
  kernport explain warp-width

Exit status: 0 done, 1 an error diagnostic, 2 wrong usage or a missing file or tool.`,
		Commands:                  commands(),
		Reader:                    stdin,
		Writer:                    stdout,
		ErrWriter:                 stderr,
		DisableSliceFlagSeparator: true,
		OnUsageError:              passUsageError,
		ExitErrHandler:            func(*cli.Context, error) {},
		Action:                    withoutCommand,
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = passUsageError, true
	}
	args, err := flagsFirst(app, commandFromName(args))
	if err == nil {
		err = app.Run(args)
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	}
	_, _ = fmt.Fprintln(stderr, "kernport:", err)
	if errors.Is(err, errInterrupted) {
		return exitInterrupted
	}
	return exitUsage
}

func passUsageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see `%s --help`", err, c.Command.HelpName)
}

func withoutCommand(c *cli.Context) error {
	if !c.Args().Present() {
		c.App.Writer = c.App.ErrWriter
		return errors.Join(cli.ShowAppHelp(c), errors.New("no command was given"))
	}
	return fmt.Errorf("there is no command %q; see `kernport --help`", c.Args().First())
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
