package includes

import (
	"path"
	"strings"
)

// A Reader returns the text of the header at a path, or "" if there is none.
type Reader func(path string) string

// Closure returns headers with all that they include, each after what it needs. A path with no text is left out.
func (read Reader) Closure(headers ...string) (all []string) {
	read.visit(headers, func(header, _ string) { all = append(all, header) })
	return all
}

// Files returns the texts of the Closure, by their paths.
func (read Reader) Files(headers ...string) map[string]string {
	files := map[string]string{}
	read.visit(headers, func(header, text string) { files[header] = text })
	return files
}

func (read Reader) visit(headers []string, found func(header, text string)) {
	entered := map[string]bool{}
	var enter func(string)
	enter = func(header string) {
		if entered[header] {
			return
		}
		entered[header] = true
		text := read(header)
		for start := 0; ; start++ {
			next := strings.Index(text[start:], `#include "`)
			if next < 0 {
				break
			}
			start += next
			line, _, _ := strings.Cut(text[start:], "\n")
			if name, quoted := included(line); quoted && (start == 0 || text[start-1] == '\n') {
				enter(path.Join(path.Dir(header), name))
			}
		}
		if text != "" {
			found(header, text)
		}
	}
	for _, header := range headers {
		enter(header)
	}
}

// Without returns a header's text without the #include lines that drop picks.
func Without(text string, drop func(name string, quoted bool) bool) string {
	var kept strings.Builder
	kept.Grow(len(text))
	for line := range strings.Lines(text) {
		if name, quoted := included(line); name == "" || !drop(name, quoted) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// included returns the path that a line includes, or "".
func included(line string) (name string, quoted bool) {
	operand, ok := strings.CutPrefix(line, "#include ")
	if !ok || !strings.ContainsAny(operand, `">`) {
		return "", false
	}
	return operand[1 : 1+strings.IndexAny(operand[1:], `">`)], operand[0] == '"'
}
