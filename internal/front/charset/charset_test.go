package charset_test

import (
	"testing"

	"github.com/kernport/kernport/internal/front/charset"
)

func TestDecodeAndEncode(t *testing.T) {
	for saved, want := range map[string]string{
		"":                              "",
		"a\r\nb\rc":                     "a\r\nb\rc",
		"a\rb\r":                        "a\nb\n",
		"caf\xe9":                       "caf\xe9",
		"\xff\xfea\x00\xe9\x00\r\x00":   "\ufeffaé\n",
		"\xfe\xff\x00a\xd8\x3d\xde\x00": "\ufeffa😀",
		// No mark, an odd length, half a surrogate pair, UTF-32 and a binary file stay as they are.
		"a\x00b\x00":                    "a\x00b\x00",
		"\xff\xfea":                     "\xff\xfea",
		"\xff\xfe\x3d\xd8a\x00":         "\xff\xfe\x3d\xd8a\x00",
		"\xff\xfe\x00\x00a\x00\x00\x00": "\xff\xfe\x00\x00a\x00\x00\x00",
		"\x7fELF\x00\r":                 "\x7fELF\x00\r",
	} {
		text, form := charset.Decode([]byte(saved))
		if again := form.Encode(text); string(text) != want || string(again) != saved {
			t.Errorf("%q is read as %q and saved as %q, want %q", saved, text, again, want)
		}
	}
}
