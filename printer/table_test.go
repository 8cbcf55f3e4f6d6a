package printer

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/front/token"
)

func TestLongTablesAreFormattedAsWithAllTheirTokens(t *testing.T) {
	wide := "{" + strings.Repeat("10,", 40) + "}, "
	for name, row := range map[string]string{
		"one line": "0,1,-2,", "a column": "1,\n", "rows": strings.Repeat("0x3f,1.5f, ", 9) + "\r\n", "pairs": "{1,{2, 3,}},", "wide rows": wide, "both": "{1},{2}," + wide,
		"comments": "1, /* a */ 2, // b\n\n// c\n{3,\n4},", "long rows": "{" + strings.Repeat("7,", 5000) + "},\n",
	} {
		table := "{" + strings.Repeat(row, 20_000/len(row)+2) + "}"
		for _, form := range []string{
			"int t[] = %s;\n", "void f() { int t[] = %s; }\n", "auto some_name = Table%s;\n", "// clang-format off\nint t[] = %s;\n// clang-format on\nint  a;\n",
		} {
			for _, settings := range []string{"{}", "{ColumnLimit: 0}", "{UseTab: Always, IndentWidth: 8}"} {
				style, err := ParseStyle(settings)
				if err != nil {
					t.Fatal(err)
				}
				source := fmt.Appendf(nil, form, table)
				if token.Abridge(string(source), token.Detail{}).Gaps == nil {
					t.Fatalf("%s: the table has no gaps", name)
				}
				want, _ := formatText("a.cu", source, Config{Style: style}, token.Detail{All: true})
				if got, err := Format("a.cu", source, Config{Style: style}); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s in %q with %s: the texts differ (%v)", name, form, settings, err)
				}
			}
		}
	}
}
