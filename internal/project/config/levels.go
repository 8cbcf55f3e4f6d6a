package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/report"
)

// Levels gives kinds of diagnostic the level "off", "warning" or "error", by name.
type Levels map[string]string

const off = "off"

// fixed kinds say that a file was not done, which no setting may hide.
var fixed = []*report.Kind{report.Unread, report.Internal, report.Conflict}

// Apply returns the diagnostics that are not off, at their levels.
func (l Levels) Apply(diagnostics []diag.Diagnostic) (kept []diag.Diagnostic) {
	for _, d := range diagnostics {
		if level := l[d.Name]; level != off {
			if level != "" {
				d.Severity = diag.Severity(level)
			}
			kept = append(kept, d)
		}
	}
	return kept
}

func (l Levels) check() error {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		named := func(k *report.Kind) bool { return k.Name == name }
		switch {
		case !slices.ContainsFunc(report.Kinds, named):
			return fmt.Errorf("there is no diagnostic `%s`; a diagnostic's name is in brackets at the end of its first line", name)
		case slices.ContainsFunc(fixed, named):
			return fmt.Errorf("the level of `%s` cannot be changed", name)
		case !slices.Contains([]string{off, string(diag.Warning), string(diag.Error)}, l[name]):
			return fmt.Errorf("the level of `%s` must be off, warning or error, not %q", name, l[name])
		}
	}
	return nil
}
