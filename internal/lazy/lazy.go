package lazy

import (
	"regexp"
	"sync"
)

// A Pattern gives a regular expression, which it compiles at the first call.
type Pattern = func() *regexp.Regexp

// Regexp is sync.OnceValue around regexp.MustCompile.
func Regexp(pattern string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
