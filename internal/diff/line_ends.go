package diff

import (
	"bytes"
	"strings"
)

var lf, crlf = []byte("\n"), []byte("\r\n")

// ToLF ends every line of a text with a line feed alone. The result may be the same slice.
func ToLF(text []byte) []byte {
	if !bytes.Contains(text, crlf) {
		return text
	}
	return bytes.ReplaceAll(text, crlf, lf)
}

// ToCRLF ends every line of a text with CRLF.
func ToCRLF(text []byte) []byte { return bytes.ReplaceAll(ToLF(text), lf, crlf) }

// HasMixedEnds reports whether some lines end with CRLF, and others with a line feed alone.
func HasMixedEnds(text []byte) bool {
	n := bytes.Count(text, crlf)
	return n > 0 && n < bytes.Count(text, lf)
}

func isMostlyCRLF(text []byte) bool { return 2*bytes.Count(text, crlf) > bytes.Count(text, lf) }

// WithEndsOf gives each line of a text the end that it has in a model, or else the end that most lines have there.
func WithEndsOf(model, text []byte) []byte {
	result := ToLF(text)
	if isMostlyCRLF(model) {
		result = ToCRLF(text)
	}
	if !HasMixedEnds(model) {
		return result
	}
	modelLines, lines := Lines(model), Lines(result)
	from, newFrom := 0, 0
	for _, c := range Compare(Lines(ToLF(model)), Lines(ToLF(text))) {
		copy(lines[newFrom:], modelLines[from:c.From])
		from, newFrom = c.To, c.NewTo
	}
	copy(lines[newFrom:], modelLines[from:])
	return []byte(strings.Join(lines, ""))
}
