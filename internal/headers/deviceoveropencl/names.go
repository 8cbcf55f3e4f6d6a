package deviceoveropencl

import (
	_ "embed"
	"strings"
	"sync"
)

// Each line is a header, a tab, and some of the names that it defines.
//
//go:embed names.tsv
var namesTable string

var headers = sync.OnceValue(func() map[string]string {
	byName := make(map[string]string, 4096)
	for line := range strings.Lines(namesTable) {
		header, names, _ := strings.Cut(line, "\t")
		for name := range strings.FieldsSeq(names) {
			byName[name] = header
		}
	}
	return byName
})

// Header returns the header that defines a name, such as sqrtf, float4, FLT_MAX or
// std::numeric_limits. A member is not a name: ask for its class.
func Header(name string) (path string, ok bool) {
	name = strings.TrimPrefix(name, "::")
	if path, ok = headers()[name]; !ok && strings.HasPrefix(name, "cuda::std::") {
		path, ok = headers()[strings.TrimPrefix(name, "cuda::")]
	}
	return path, ok
}
