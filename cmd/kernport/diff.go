package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/kernport/kernport/internal/project/git"
	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/project/review"
	"github.com/kernport/kernport/internal/save"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show what a migration would change, and change nothing",
		ArgsUsage: "PATH...",
		Description: `Prints a patch that git apply and patch -p1 accept. In a git repository its paths start
from the root, as git's own do, so git apply works in a subfolder too.

Examples:
  kernport diff --to hip . | git apply
  kernport diff --to hip --only semantic --side-by-side src/scan.cu
  kernport diff --to hip --stat --report port.html .`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "side-by-side", Usage: "show the two versions in columns", DisableDefaultText: true},
			&cli.BoolFlag{Name: "stat", Usage: "only count the lines that change", DisableDefaultText: true},
			&cli.StringFlag{Name: "only", Usage: "with `semantic`, hide plain renames"},
			&cli.BoolFlag{Name: "relative", Usage: "write paths relative to the folder given, or else the working folder, even in a repository", DisableDefaultText: true},
			&cli.BoolFlag{Name: "exit-code", Usage: "exit 1 if there is a change to show", DisableDefaultText: true},
			&cli.StringFlag{Name: "color", Value: "auto", Usage: "`WHEN` to colour: auto, always or never"},
			reportFlag(),
		}, planFlags()),
		Action: runDiff,
	}
}

func newPrinter(c *cli.Context) (*review.Printer, error) {
	const usualWidth = 130
	p := &review.Printer{Semantic: c.IsSet("only"), Terminal: isTerminal(c.App.Writer)}
	switch color := c.String("color"); {
	case p.Semantic && c.String("only") != "semantic":
		return nil, fmt.Errorf("--only takes semantic, not %q", c.String("only"))
	case !slices.Contains([]string{"auto", "always", "never"}, color):
		return nil, fmt.Errorf("--color must be auto, always or never, not %q", color)
	case c.Bool("side-by-side") && c.Bool("stat"):
		return nil, errors.New("give --side-by-side or --stat, not both")
	case c.Bool("side-by-side"):
		p.Layout = review.SideBySide
	case c.Bool("stat"):
		p.Layout = review.Stat
	}
	p.Color = c.String("color") == "always" || c.String("color") == "auto" && p.Terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if p.Width, _ = strconv.Atoi(os.Getenv("COLUMNS")); p.Width <= 0 && p.Terminal {
		p.Width, _, _ = term.GetSize(int(c.App.Writer.(*os.File).Fd()))
	}
	if p.Width <= 0 {
		p.Width = usualWidth
	}
	return p, nil
}

func runDiff(c *cli.Context) error {
	printer, err := newPrinter(c)
	if err != nil {
		return err
	}
	if !c.Args().Present() {
		return errors.New("name a folder or some files")
	}
	root, only, err := migrate.RootOf(c.Args().Slice())
	if err != nil {
		return err
	}
	options, err := planOptions(c, root)
	if err != nil {
		return err
	}
	options.Only, options.Edits = only, printer.Semantic
	if !c.Bool("relative") {
		printer.Prefix = git.Prefix(root)
	}
	reporter, err := newReporter(c)
	if err != nil {
		return err
	}
	saveReport, err := startReport(c, root, &options, reporter)
	if err != nil {
		return err
	}
	endProgress := showProgress(c, &options)
	plan, err := migrate.NewPlan(root, options)
	if endProgress(); err != nil {
		return err
	}
	_, _ = fmt.Fprint(c.App.ErrWriter, describeOwnPaths(c, plan)+describeMode(c, plan))
	if err := saveReport(plan.Changes); err != nil {
		return err
	}
	differs, err := printChanges(c, printer, plan.Changes, reporter)
	if err != nil {
		return err
	}
	for _, change := range plan.Changes {
		reporter.report(change.Diagnostics)
	}
	reporter.sumUp()
	reporter.failed = reporter.failed || differs && c.Bool("exit-code")
	return reporter.finish()
}

func printChanges(c *cli.Context, printer *review.Printer, changes []migrate.Change, reporter *reporter) (differs bool, err error) {
	out := bufio.NewWriter(c.App.Writer)
	printer.Out = out
	for _, change := range changes {
		if reporter.guard(change, func() { err = printer.Print(change) }); err != nil {
			return false, err
		}
	}
	if differs, err = printer.Finish(); err != nil {
		return false, err
	}
	return differs, out.Flush()
}

func reportFlag() cli.Flag {
	return &cli.StringFlag{Name: "report", Usage: "write a report to `FILE`: .html, .json or .sarif"}
}

// startReport checks --report before any work is done, and returns the function that writes it.
func startReport(c *cli.Context, root string, options *migrate.Options, reporter *reporter) (write func([]migrate.Change) error, err error) {
	if !c.IsSet("report") {
		return func([]migrate.Change) error { return nil }, nil
	}
	if root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	options.Edits = true
	report, err := review.NewReport(c.String("report"), review.Run{
		Title: filepath.Base(root), Prefix: git.Prefix(root), To: options.Translate.To, Version: version(), Access: save.NewSources(root).Access(root),
	})
	if err == nil {
		err = report.Check(options.Databases(root)...)
	}
	return func(changes []migrate.Change) error {
		for _, change := range changes {
			reporter.guard(change, func() { report.Add(change) })
		}
		return report.Save()
	}, err
}
