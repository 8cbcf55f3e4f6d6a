package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Severity says how bad a diagnostic is.
type Severity string

const (
	// Error means that the output will not build, or is known to compute
	// something else, or that a limit was passed.
	Error Severity = "error"
	// Warning means that the output builds, and needs a look.
	Warning Severity = "warning"
)

// A Position is a place in a file. Line and Column count from 1; Column and Offset count bytes.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Offset int    `json:"offset"`
}

// String returns file:line:column.
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// A Diagnostic is one message about the source.
type Diagnostic struct {
	Position
	// Length is the number of bytes that it is about.
	Length   int      `json:"length"`
	Severity Severity `json:"severity"`
	// Name is the kind of diagnostic. It stays the same from release to release.
	Name    string `json:"name"`
	Message string `json:"message"`
	// Advice says what to do.
	Advice string `json:"advice"`
	// Source is the line, or a part of it if it is very long. It starts at column SourceColumn.
	Source       string `json:"source"`
	SourceColumn int    `json:"sourceColumn"`
	// Repeat marks what has been said at an earlier place. Only translate.Options.EveryPlace gives such.
	Repeat bool `json:"repeat,omitempty"`
}

// String returns the one-line form: file:line:column: severity: message [name].
func (d Diagnostic) String() string {
	return printable(fmt.Sprintf("%s: %s: %s [%s]", d.Position, d.Severity, d.Message, d.Name))
}

// Detail returns the one-line form, then the source line with a caret, then the advice.
func (d Diagnostic) Detail() string {
	var text strings.Builder
	text.WriteString(d.String() + "\n")
	number := fmt.Sprintf("%5s", strconv.Itoa(d.Line))
	margin := strings.Repeat(" ", len(number))
	if start := d.Column - d.SourceColumn; d.Source != "" && start >= 0 && start <= len(d.Source) {
		marked := d.Source[start:min(start+max(d.Length, 0), len(d.Source))]
		underline := strings.Repeat("~", max(utf8.RuneCountInString(marked)-1, 0))
		fmt.Fprintf(&text, "%s | %s\n%s | %s^%s\n", number, printable(d.Source), margin, blank(d.Source[:start]), underline)
	}
	advice := d.Advice
	if advice != "" {
		advice += "; "
	}
	fmt.Fprintf(&text, "%s = %ssee `kernport explain %s`\n", margin, printable(advice), d.Name)
	return text.String()
}

// printable keeps source text from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return utf8.RuneError
		}
		return r
	}, text)
}

func blank(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, text)
}
