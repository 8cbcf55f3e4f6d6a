package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/kernport/kernport/compile"
)

func backendCommand() *cli.Command {
	return &cli.Command{
		Name:      "backend",
		Usage:     "install or describe the bundled compilers",
		ArgsUsage: "install | status",
		Description: `install puts clang, lld, llvm-spirv, AMD's device libraries and PoCL in your cache,
with micromamba, mamba or conda. status says what was found, and what it can build.

Examples:
  kernport backend install
  kernport backend install --with cuda
  kernport backend status`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "with", Usage: "also install `cuda`: NVIDIA's nvcc and libdevice, under NVIDIA's licence"}},
		Action: runBackend,
	}
}

func runBackend(c *cli.Context) error {
	switch action := strings.Join(c.Args().Slice(), " "); {
	case c.IsSet("with") && (c.String("with") != "cuda" || action != "install"):
		return errors.New("--with is for install, and takes only cuda")
	case action == "install":
		return install(c, c.IsSet("with"))
	case action == "status":
		return interruptible(c, func(ctx context.Context) error { return compile.WriteStatus(ctx, c.App.Writer) })
	}
	return errors.New("say `kernport backend install` or `kernport backend status`")
}

func install(c *cli.Context, withCUDA bool) error {
	return interruptible(c, func(ctx context.Context) error { return compile.Install(ctx, withCUDA, c.App.ErrWriter) })
}

// withBackend runs work. If that needs a backend and a person is there to ask, it offers the install, and tries again.
func withBackend(c *cli.Context, work func(context.Context) error) error {
	err := interruptible(c, work)
	if !errors.Is(err, compile.ErrNoBackend) || !isTerminal(c.App.Reader) || !isTerminal(c.App.ErrWriter) {
		return err
	}
	_, _ = fmt.Fprint(c.App.ErrWriter, "This needs kernport's backend: about 140 MB to download, and 570 MB in your cache. Install it now? [y/N] ")
	answer, _ := bufio.NewReader(c.App.Reader).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return err
	}
	if err := install(c, false); err != nil {
		return err
	}
	return interruptible(c, work)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
