package migrate

import (
	"bytes"
	"cmp"

	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/report"
)

// convertible returns the text of a file whose line ends git may convert, and otherwise nil.
func (c content) convertible() []byte {
	text := c.text
	if text == nil && c.file != "" {
		text = readSmall(c.file, report.MaxFileSize)
	}
	if c.Kind != fileKind || bytes.IndexByte(text, 0) >= 0 {
		return nil
	}
	return text
}

// matches is same, but for line ends: a checkout may have other ones than the record was made with.
func (c content) matches(s state) bool {
	if c.same(s) || s.Kind != fileKind {
		return c.same(s)
	}
	text := c.convertible()
	return text != nil && s.describes(text)
}

// describes reports whether a text is that of a file, line ends aside.
func (s state) describes(text []byte) bool {
	return hashOf(diff.ToLF(text)) == cmp.Or(s.HashWithLF, s.Hash) || hashOf(diff.ToCRLF(text)) == s.Hash
}

// hashWithLF is empty unless a text has both kinds of line end. Other texts can be converted back, and need no second hash.
func hashWithLF(text []byte) string {
	if !diff.HasMixedEnds(text) || bytes.IndexByte(text, 0) >= 0 {
		return ""
	}
	return hashOf(diff.ToLF(text))
}

// withEndsOf returns a file with the line ends of another.
func (c content) withEndsOf(model content) content {
	text, modelText := c.convertible(), model.convertible()
	if text == nil || !bytes.Contains(modelText, []byte("\n")) {
		return c
	}
	converted := contentOf(0, diff.WithEndsOf(modelText, text))
	converted.Mode = c.Mode
	return converted
}

// isConverted reports whether a translation has CRLF only because git gave that to its source.
func (p *Plan) isConverted(source string, translation content) (bool, error) {
	s := p.trackers[source]
	if s == nil || !bytes.Contains(translation.convertible(), []byte("\r\n")) {
		return false, nil
	}
	return s.checkout.ConvertedToCRLF(s.relative(source))
}
