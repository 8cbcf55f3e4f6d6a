package translate

import (
	"errors"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/printer"
)

// prettify formats a unit's translation, or says why not and leaves it as it is.
func (t *translator) prettify(u *unit.Unit, text []byte, target ast.Dialect) []byte {
	style, err := printer.FindStyle(u.Path)
	if err == nil {
		var formatted []byte
		if formatted, err = printer.Format(dialect.Rename(u.Path, target), text, printer.Config{Dialect: target, Style: style, Headers: t.headers}); err == nil {
			return formatted
		}
	}
	reason := err.Error()
	if refusal := (*printer.Error)(nil); errors.As(err, &refusal) {
		// Its position is in the translation, which the user has not seen.
		reason = refusal.Diagnostic.Message
	}
	u.Log.Warning(report.Unformatted, ast.Span{}, "the output is not formatted: "+reason)
	return text
}
