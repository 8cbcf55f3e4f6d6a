package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/project/config"
	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/project/review"
	"github.com/kernport/kernport/internal/report"
)

func formatFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Value: "text", Usage: "the `FORMAT` of diagnostics: text or json"}
}

// A reporter writes diagnostics to standard error, and works out the exit status.
type reporter struct {
	out          io.Writer
	json, strict bool
	held         []diag.Diagnostic
	failed       bool
	// levels are those of kernport.toml.
	levels           config.Levels
	errors, warnings int
}

func newReporter(c *cli.Context) (*reporter, error) {
	format := c.String("format")
	if format != "" && format != "text" && format != "json" {
		return nil, fmt.Errorf("--format must be text or json, not %q", format)
	}
	return &reporter{out: c.App.ErrWriter, json: format == "json", strict: c.Bool("strict"), held: []diag.Diagnostic{}}, nil
}

func (r *reporter) report(diagnostics []diag.Diagnostic) {
	for _, d := range r.levels.Apply(diagnostics) {
		if d.Severity == diag.Error {
			r.errors++
		} else {
			r.warnings++
		}
		r.failed = r.failed || r.strict || d.Severity == diag.Error
		if r.held = append(r.held, d); !r.json && !d.Repeat {
			_, _ = io.WriteString(r.out, d.Detail())
		}
	}
}

// sumUp ends the text with the causes, if there is more than one place to look at.
func (r *reporter) sumUp() {
	if !r.json && len(r.held) > 1 {
		_, _ = io.WriteString(r.out, review.Causes(r.held))
	}
}

// finish returns the command's outcome.
func (r *reporter) finish() error {
	if r.json {
		if err := writeJSON(r.out, map[string]any{"diagnostics": r.held}); err != nil {
			return err
		}
	}
	if r.failed {
		return errReported
	}
	return nil
}

func writeJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// guard lays out a change for review, and reports a fault in that unless the file has had one already.
func (r *reporter) guard(change migrate.Change, layOut func()) {
	failure := report.Guard(change.NewPath, layOut)
	if !slices.ContainsFunc(change.Diagnostics, func(d diag.Diagnostic) bool { return d.Name == report.Internal.Name }) {
		r.report(failure)
	}
}
