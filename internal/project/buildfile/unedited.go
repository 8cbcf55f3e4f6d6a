package buildfile

import (
	"fmt"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// describesPackage matches a line with a Python package's keywords, description or classifiers.
var describesPackage = lazy.Regexp(`^\s*(["'](CUDA|HIP|[^"']* :: [^"']*)["'],?\s*$|(keywords|description)\s*=)`)

// reportUnedited gives one diagnostic to a file of a build system that is not edited, at the first line that speaks of
// the source's toolchain or of a renamed file. It is a warning if the port may build all the same: the file names no
// renamed source, and either it knows the target's toolchain or another build is ported.
func (r *route) reportUnedited(f *file, system string, hasOtherBuild bool) {
	var first, renamed span
	lines, knowsTarget := 0, false
	for at := f.first(); at < len(f.text); at = f.nextLine(at) {
		code, _, _ := strings.Cut(f.text[at:f.lineEnd(at)], "#")
		line := span{at, at + len(code)}
		knowsTarget = knowsTarget || r.to.mentions != nil && r.to.mentions().MatchString(code)
		if found := r.names.find(f, line); len(found) > 0 && found[0].renamed {
			if lines++; renamed.end == 0 {
				renamed = found[0].span
			}
		} else if found := f.matches(line, r.from.mentions); found != nil && !describesPackage().MatchString(code) {
			if lines++; first.end == 0 {
				first = found[0][0]
			}
		}
	}
	rest := ""
	if lines > 1 {
		rest = fmt.Sprintf("; %d lines of this file need porting", lines)
	}
	switch say := f.unported; {
	case renamed.end > 0:
		say(renamed, "`%s` files become `%s`, and %s is not translated%s", f.at(renamed), r.to.extension, system, rest)
	case first.end > 0:
		if hasOtherBuild || knowsTarget {
			say = f.manual
		}
		say(first, "`%s` is for %s, and %s is not translated%s", strings.Trim(f.at(first), `'"@/`), r.from.language, system, rest)
	}
}
