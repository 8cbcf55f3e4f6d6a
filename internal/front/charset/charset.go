package charset

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A Form is the way that a file is saved. The zero Form converts nothing.
type Form struct {
	wide    encoding.Encoding
	returns bool
}

// The mark stays in the text, as UTF-8's own does, so it is written back only if it was there.
var (
	littleEndian = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// Decode returns a file's text, and the form that gives the same bytes back. What is not
// well-formed UTF-16 stays as it is. The text may be the same slice as saved.
func Decode(saved []byte) (text []byte, form Form) {
	text = saved
	if wide := byteOrder(saved); wide != nil {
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

// byteOrder knows UTF-16 by its mark, or by two ASCII characters at its start.
func byteOrder(saved []byte) encoding.Encoding {
	isASCII := func(low, high int) bool {
		return len(saved) >= 4 && saved[high] == 0 && saved[low] >= '\t' && saved[low] <= '~'
	}
	switch {
	case bytes.HasPrefix(saved, []byte{0xff, 0xfe}), isASCII(0, 1) && isASCII(2, 3):
		return littleEndian
	case bytes.HasPrefix(saved, []byte{0xfe, 0xff}), isASCII(1, 0) && isASCII(3, 2):
		return bigEndian
	}
	return nil
}

// Encode returns the bytes to save for a text.
func (f Form) Encode(text []byte) []byte {
	if f.returns {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\r")), []byte("\n"), []byte("\r"))
	}
	if f.wide != nil && len(text) > 0 {
		text, _ = f.wide.NewEncoder().Bytes(text) // it has no failures
	}
	return text
}
