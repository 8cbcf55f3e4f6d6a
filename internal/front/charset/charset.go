package charset

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A Form is the way that a file is saved. The zero Form converts nothing.
type Form struct {
	wide    encoding.Encoding
	returns bool
}

// byMark has UTF-16's byte orders. The mark stays in the text, as UTF-8's own does.
var byMark = map[string]encoding.Encoding{
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Decode returns a file's text, and the form that gives the same bytes back. What is not
// well-formed UTF-16 with a mark stays as it is. The text may be the same slice as saved.
func Decode(saved []byte) (text []byte, form Form) {
	text = saved
	if wide := byMark[string(saved[:min(2, len(saved))])]; wide != nil {
		decoded, _ := wide.NewDecoder().Bytes(saved) // what is ill-formed is replaced, and so does not come back
		if again := (Form{wide: wide}).Encode(decoded); bytes.Equal(again, saved) && bytes.IndexByte(decoded, 0) < 0 {
			text, form.wide = decoded, wide
		}
	}
	if form.returns = bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 && bytes.IndexByte(text, 0) < 0; form.returns {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, form
}

// Text is Decode for a file that is only read.
func Text(saved []byte) []byte {
	text, _ := Decode(saved)
	return text
}

// Check says why the result of Decode is not text, or returns nil.
func Check(text []byte) error {
	switch {
	case byMark[string(text[:min(2, len(text))])] != nil:
		return errors.New("the file is in UTF-32, or is damaged UTF-16")
	case bytes.IndexByte(text, 0) >= 0:
		return errors.New("the file is binary, or is UTF-16 with no byte order mark: it has a NUL byte")
	}
	return nil
}

// Mark is the byte order mark, as a text has it.
const Mark = "\ufeff"

// NeedsMark reports whether a file in this form can be read only if it starts with Mark.
func (f Form) NeedsMark() bool { return f.wide != nil }

// Encode returns the bytes to save for a text. It adds the mark where that is needed.
func (f Form) Encode(text []byte) []byte {
	if f.returns {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\r")), []byte("\n"), []byte("\r"))
	}
	if f.wide != nil && len(text) > 0 {
		text, _ = f.wide.NewEncoder().Bytes(append([]byte(Mark), bytes.TrimPrefix(text, []byte(Mark))...)) // it has no failures
	}
	return text
}
