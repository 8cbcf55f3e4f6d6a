package printer

import (
	"testing"

	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/printer/internal/stringify"
)

func TestTheCheckSeesEachKindOfChange(t *testing.T) {
	for _, c := range []struct {
		source, out string
		changed     bool
	}{
		{"a+b /* c\n   d */", "a + b /* c\n d */\n", false},
		{"a + b", "a - b", true},
		{"a + b", "a +", true},
		{"a + b", "a + b;", true},
		{"- -a", "--a", true},
		{"a /* c */", "a", true},
		{"a", "a // c", true},
		{"a /* c */", "a /* d */", true},
		{"a /* c */ b", "a b /* c */", true},
		{"a // c\nb", "a // c b", true},
		{"#if A\nb", "#if A b", true},
		{"#if A\n#endif", "#if A #endif", true},
		{"#define F (x)", "#define F(x)", true},
	} {
		f := formatting{quoted: &stringify.Arguments{}, tokens: token.Lex(c.source)}
		if _, changed := f.firstChange([]byte(c.out)); changed != c.changed {
			t.Errorf("%q to %q: changed is %v", c.source, c.out, changed)
		}
	}
}
