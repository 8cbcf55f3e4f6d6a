package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/project/review"
	"github.com/kernport/kernport/internal/report"
)

func migrateCommand() *cli.Command {
	return &cli.Command{
		Name:      "migrate",
		Usage:     "port a whole codebase with its build files, and keep the port up to date",
		ArgsUsage: "TREE",
		Description: `Translates the sources, renames them, and updates includes, CMake and Make files.
Run it again when the source changes: hand edits to the port are kept by a three-way merge.

Examples:
  kernport migrate --to hip --offload-arch gfx90a --out port src
  kernport migrate --to hip --out port --check src
  kernport migrate --to hip --in-place --verify --report port.html .
  kernport migrate --undo .`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "write the port to `DIR`, with a copy of the rest of the tree"},
			&cli.BoolFlag{Name: "in-place", Usage: "change the tree itself", DisableDefaultText: true},
			&cli.BoolFlag{Name: "undo", Usage: "restore a tree that was migrated in place", DisableDefaultText: true},
			&cli.BoolFlag{Name: "check", Usage: "write nothing, and exit 1 if the port is not up to date", DisableDefaultText: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "write nothing, and list what would change", DisableDefaultText: true},
			&cli.BoolFlag{Name: "verify", Usage: "compile each translation unit of the port", DisableDefaultText: true},
			launcherFlag(),
			&cli.StringSliceFlag{Name: "resolved", KeepSpace: true, Usage: "mark an upstream change to the port's `FILE` as merged by hand"},
			reportFlag(),
		}, planFlags()),
		Action: runMigrate,
	}
}

// exclusiveFlags lists the pairs of migrate's flags that contradict each other.
var exclusiveFlags = [][2]string{
	{"out", "in-place"}, {"check", "dry-run"}, {"verify", "check"}, {"verify", "dry-run"},
	{"undo", "out"}, {"undo", "check"}, {"undo", "verify"}, {"undo", "report"}, {"undo", "resolved"},
}

func checkMigrateUsage(c *cli.Context) error {
	given := func(name string) bool { return c.IsSet(name) && c.Value(name) != false }
	for _, pair := range exclusiveFlags {
		if given(pair[0]) && given(pair[1]) {
			return fmt.Errorf("give --%s or --%s, not both", pair[0], pair[1])
		}
	}
	switch {
	case c.NArg() != 1:
		return errors.New("name one folder to migrate")
	case given("launcher") && !given("verify"):
		return errors.New("--launcher is for the compilers that --verify runs")
	case c.IsSet("out") && c.String("out") == "":
		return errors.New("the output's name is empty")
	case !slices.ContainsFunc([]string{"out", "in-place", "undo", "check", "dry-run"}, given):
		return errors.New("say where the port goes: --out DIR or --in-place")
	}
	return nil
}

func runMigrate(c *cli.Context) error {
	if err := checkMigrateUsage(c); err != nil {
		return err
	}
	root, readOnly := c.Args().First(), c.Bool("check") || c.Bool("dry-run")
	target, err := migrate.Open(root, c.String("out"))
	if err != nil {
		return err
	}
	defer target.Close()
	if target.Unfinished() && readOnly {
		_, _ = fmt.Fprintln(c.App.ErrWriter, "kernport: the last run was cut off; run it again to end it")
		return errReported
	}
	if c.Bool("undo") {
		return undo(c, target)
	}
	options, err := planOptions(c, root)
	if err != nil {
		return err
	}
	reporter, err := newReporter(c)
	if err != nil {
		return err
	}
	saveReport, err := startReport(c, root, &options, reporter)
	if err != nil {
		return err
	}
	resumed, err := target.Resume()
	if err != nil {
		return err
	}
	options.Resolved, options.Origins = c.StringSlice("resolved"), c.Bool("verify")
	endProgress := showProgress(c, &options)
	run, err := target.Plan(options)
	if endProgress(); err != nil {
		return err
	}
	// They come before the writes, since a run in place that is resumed cannot find them again.
	for _, change := range run.Plan.Changes {
		for i, d := range change.Diagnostics {
			if !c.Bool("check") || d.Name == report.Unread.Name {
				reporter.report(change.Diagnostics[i : i+1])
			}
		}
	}
	if readOnly {
		listUpdates(c, run.Updates)
		for _, path := range run.Unmerged {
			listUpdates(c, []migrate.Update{{Verb: "waiting", Path: path}})
		}
		reporter.failed = reporter.failed || c.Bool("check") && len(run.Updates)+len(run.Unmerged) > 0
	} else if err = run.Apply(); err == nil && c.Bool("verify") {
		err = verify(c, run, options, reporter)
	}
	if reporter.report(run.Diagnostics()); err == nil {
		reporter.sumUp()
		summarize(c, run, resumed, reporter)
	}
	if err = errors.Join(err, saveReport(run.Changes())); err != nil {
		return err
	}
	return reporter.finish()
}

func undo(c *cli.Context, target *migrate.Target) error {
	reporter, err := newReporter(c)
	if err != nil {
		return err
	}
	undoing, err := target.Undo(c.Bool("dry-run"))
	if err != nil {
		return err
	}
	reporter.report(undoing.Diagnostics)
	summary := countUpdates(undoing.Updates, "the tree is as it was before the migration")
	if len(undoing.Updates) == 0 && (undoing.RunsLeft > 0 || reporter.failed) {
		summary = "nothing was undone"
	} else if undoing.RunsLeft > 0 {
		summary += "; only the runs since those edits were undone"
	}
	if c.Bool("dry-run") {
		listUpdates(c, undoing.Updates)
	} else {
		_, _ = fmt.Fprintln(c.App.Writer, summary)
	}
	return reporter.finish()
}

func listUpdates(c *cli.Context, updates []migrate.Update) {
	for _, u := range updates {
		_, _ = fmt.Fprintf(c.App.Writer, "%-7s %s\n", u.Verb, review.Visible(u.Path))
	}
}
