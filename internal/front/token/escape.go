package token

import (
	"strconv"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

var escape = lazy.Regexp(`(?s)^\\(\r?\n|[0-7]{1,3}|x[[:xdigit:]]+|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.|$)`)

// Escape returns the escape sequence or line splice with which the rest of a string literal starts, and what that stands for.
// The text must start with a backslash.
func Escape(rest string) (sequence, value string) {
	sequence = escape().FindString(rest)
	digits, base := sequence[1:], 8
	if hexadecimal, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hexadecimal, 16
	}
	if code, err := strconv.ParseUint(digits, base, 32); err == nil {
		return sequence, string([]byte{byte(code)})
	} else if value, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
		return sequence, value
	}
	return sequence, strings.Trim(sequence[1:], "\r\n")
}

// Unquote returns the text of a string literal.
func Unquote(literal string) string {
	prefix, body, _ := strings.Cut(literal, `"`)
	if strings.HasSuffix(prefix, "R") {
		delimiter, raw, _ := strings.Cut(body, "(")
		return strings.TrimSuffix(raw, ")"+delimiter+`"`)
	}
	body = strings.TrimSuffix(body, `"`)
	var text strings.Builder
	for i := strings.IndexByte(body, '\\'); i >= 0; i = strings.IndexByte(body, '\\') {
		sequence, value := Escape(body[i:])
		text.WriteString(body[:i] + value)
		body = body[i+len(sequence):]
	}
	return text.String() + body
}
