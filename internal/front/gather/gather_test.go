package gather_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/token"
)

var headers = map[string]string{
	"guarded.h": "#ifndef G\n#define G\nguarded\n#endif\n",
	"once.h":    "#pragma once\nonce",
	"cycle.h":   "#include \"cycle.h\"\ncycle\n",
}

func gathered(source string, defines ...string) *gather.Text {
	text, _ := gather.Units([]gather.File{{Path: "main", Tokens: token.Lex(source)}}, gather.Options{
		Defines: defines,
		Builtin: func(name string) (string, bool) {
			value, known := map[string]string{"ARCH": "800", "OTHER": ""}[name]
			return value, known
		},
		Find: func(include token.Include, _ gather.File) (gather.File, bool) {
			return gather.File{Path: include.Path, Tokens: token.Lex(headers[include.Path])}, headers[include.Path] != ""
		},
	})
	return text
}

func TestUnits(t *testing.T) {
	for source, want := range map[string]string{
		"#include \"guarded.h\"\n#include \"guarded.h\"\na\n":   "#define G\nguarded\na\n",
		"#include \"once.h\"\n#include \"once.h\"\n":            "once\n",
		"#include \"cycle.h\"\n#include <vector>\n":             "cycle\n#include <vector>\n",
		"#if ARCH / 100 > 7 ? 1 : 0\nnew\n#else\nold\n#endif\n": "new\n",
		"#ifdef OTHER\na\n#elif 0\nb\n#endif\nc\n":              "c\n",
		"#if defined(ARCH) && MINE\na\n#endif\n":                "#if 1 && MINE\na\n#endif\n",
		"#ifdef OTHER\na\n#elif MINE\nb\n#else\nc\n#endif\n":    "#if 0\n#elif MINE\nb\n#else\nc\n#endif\n",
	} {
		if got := gathered(source).Source; got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	text := gathered("#if SIZE > 4\nlarge\n#else\n#include \"once.h\"\n#endif\n", "SIZE=8")
	large, once := ast.Pos(strings.Index(text.Source, "large")), ast.Pos(strings.Index(text.Source, "once"))
	if place := text.Origin(once); place.File.Path != "once.h" || place.Offset != ast.Pos(len("#pragma once\n")) {
		t.Errorf("the header's word comes from %s at %d", place.File.Path, place.Offset)
	}
	if text.Idle(large) != nil || text.Idle(once) == nil {
		t.Errorf("the wrong branch is idle in %q", text.Source)
	}
}
