package report

import (
	"slices"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/lazy"
)

// A Cause is what some diagnostics have in common: their messages differ only in numbers and in the code that they quote.
type Cause struct {
	severity              diag.Severity
	name, message, advice string
}

var particulars = lazy.Regexp("`[^`]*`((, | and )(`[^`]*`|[0-9]+ more))*|[0-9]+")

// CauseOf returns a diagnostic's cause.
func CauseOf(d diag.Diagnostic) Cause {
	return Cause{d.Severity, d.Name, particulars().ReplaceAllString(d.Message, "_"), d.Advice}
}

// Said holds the warnings that the earlier files of a run have given.
type Said map[Cause]bool

// WithoutRepeats drops those of a file's warnings about the whole program that an earlier file has given.
func (said Said) WithoutRepeats(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity == diag.Warning && Named(d.Name).OncePerRun && said.again(Cause{message: d.Message})
	})
}

// MarkRepeats marks each warning whose cause has been given, unless its place needs work of its own.
// It is for a run that ends with a list of the causes and their places.
func (said Said) MarkRepeats(diagnostics []diag.Diagnostic) {
	for i, d := range diagnostics {
		if k := Named(d.Name); d.Severity == diag.Warning && !k.EveryPlace && (k.OncePerRun || k.Risk >= ToCheck) && said.again(CauseOf(d)) {
			diagnostics[i].Repeat = true
		}
	}
}

func (said Said) again(c Cause) bool {
	isRepeat := said[c]
	said[c] = true
	return isRepeat
}
