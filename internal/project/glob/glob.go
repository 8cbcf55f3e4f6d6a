package glob

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A List is patterns of which the last that matches decides.
type List []pattern

type pattern struct {
	// base is the absolute folder that it applies under, with slashes and one at its end.
	base, glob                    string
	negated, anchored, folderOnly bool
}

var literalBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// Parse reads patterns that apply under a folder.
func Parse(folder string, patterns []string) (List, error) {
	base, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	var list List
	for _, text := range patterns {
		p := parse(base, strings.TrimPrefix(text, "./"))
		p.anchored = p.anchored || strings.HasPrefix(text, "./")
		if p.glob == "" || !doublestar.ValidatePattern(p.glob) {
			return nil, fmt.Errorf("%q is not a pattern such as third_party/ or src/**/*.cu", text)
		}
		list = append(list, p)
	}
	return list, nil
}

// Gitignore reads the .gitignore of an absolute folder. Like git, it passes over what it cannot read.
func Gitignore(folder string, text []byte) (list List) {
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if p := parse(folder, literalBraces.Replace(line)); p.glob != "" && line[0] != '#' && doublestar.ValidatePattern(p.glob) {
			list = append(list, p)
		}
	}
	return list
}

func parse(folder, text string) pattern {
	p := pattern{base: strings.TrimSuffix(filepath.ToSlash(folder), "/") + "/"}
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.folderOnly = strings.CutSuffix(text, "/")
	p.anchored, p.glob = strings.Contains(text, "/"), strings.TrimPrefix(text, "/")
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // what is inside the folder, and not the folder
	}
	return p
}

// Matches reports whether the list picks an absolute path itself.
func (l List) Matches(name string, isFolder bool) bool {
	picked, _ := l.decide(filepath.ToSlash(name), isFolder)
	return picked
}

// Covers reports whether the list picks a file, or else the nearest folder above it that it speaks of.
func (l List) Covers(name string) bool {
	name = filepath.ToSlash(name)
	for isFolder := false; len(l) > 0 && name != path.Dir(name); name, isFolder = path.Dir(name), true {
		if picked, decided := l.decide(name, isFolder); decided {
			return picked
		}
	}
	return false
}

func (l List) decide(name string, isFolder bool) (picked, decided bool) {
	for _, p := range slices.Backward(l) {
		relative, under := strings.CutPrefix(name, p.base)
		if !p.anchored {
			relative = path.Base(relative)
		}
		if under && (isFolder || !p.folderOnly) && doublestar.MatchUnvalidated(p.glob, relative) {
			return !p.negated, true
		}
	}
	return false, false
}
