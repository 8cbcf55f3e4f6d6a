package diff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// context is how many unchanged lines stand around a change.
const context = 3

// A change replaces before[from:to] with after[newFrom:newTo].
type change struct{ from, to, newFrom, newTo int }

// Unified returns the diff that turns before into after, or nil if they are the same.
// The path has slashes, and is relative to where the diff will be applied.
func Unified(path string, before, after []byte) []byte {
	old, updated := slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after)))
	changes := compare(old, updated)
	if len(changes) == 0 {
		return nil
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", quote("a/"+path), quote("b/"+path))
	for len(changes) > 0 {
		n := 1
		for n < len(changes) && changes[n].from-changes[n-1].to <= 2*context {
			n++
		}
		writeHunk(&out, old, updated, changes[:n])
		changes = changes[n:]
	}
	return out.Bytes()
}

func compare(old, updated []string) (changes []change) {
	oldRunes, oldLines, newRunes, newLines := encode(old, updated)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // so that the result does not depend on the machine's speed
	var from, newFrom int
	keep := func(line, newLine int) {
		if line > from || newLine > newFrom {
			changes = append(changes, change{from, line, newFrom, newLine})
		}
		from, newFrom = line+1, newLine+1
	}
	for _, d := range differ.DiffMainRunes(oldRunes, newRunes, false) {
		n := utf8.RuneCountInString(d.Text)
		for i := 0; d.Type == diffmatchpatch.DiffEqual && i < n; i++ {
			if old[oldLines[i]] == updated[newLines[i]] {
				keep(oldLines[i], newLines[i])
			}
		}
		if d.Type != diffmatchpatch.DiffInsert {
			oldLines = oldLines[n:]
		}
		if d.Type != diffmatchpatch.DiffDelete {
			newLines = newLines[n:]
		}
	}
	keep(len(old), len(updated))
	return changes
}

// encode gives a rune and an index for each line that both sides have. The other lines
// cannot match, and leaving them out keeps a file that is reindented throughout from
// taking quadratic time. Past a million distinct lines, runes repeat.
func encode(old, updated []string) (oldRunes []rune, oldLines []int, newRunes []rune, newLines []int) {
	const first = 0x10000 // above the surrogates and U+FFFD, which do not survive a string
	runes := make(map[string]rune, len(old))
	for _, line := range old {
		runes[line] = 0
	}
	shared := 0
	for i, line := range updated {
		r, inOld := runes[line]
		if !inOld {
			continue
		}
		if r == 0 {
			r = rune(first + shared%(utf8.MaxRune-first))
			runes[line] = r
			shared++
		}
		newRunes, newLines = append(newRunes, r), append(newLines, i)
	}
	for i, line := range old {
		if r := runes[line]; r != 0 {
			oldRunes, oldLines = append(oldRunes, r), append(oldLines, i)
		}
	}
	return oldRunes, oldLines, newRunes, newLines
}

func writeHunk(out *bytes.Buffer, old, updated []string, changes []change) {
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(context, first.from), min(context, len(old)-last.to)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(first.from-above, last.to+below), lineRange(first.newFrom-above, last.newTo+below))
	at := first.from - above
	for _, c := range changes {
		writeLines(out, ' ', old[at:c.from])
		writeLines(out, '-', old[c.from:c.to])
		writeLines(out, '+', updated[c.newFrom:c.newTo])
		at = c.to
	}
	writeLines(out, ' ', old[at:at+below])
}

// lineRange names an empty range by the line before it.
func lineRange(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }

func writeLines(out *bytes.Buffer, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		if out.WriteString(line); !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// quote writes an awkward name as a C string.
func quote(name string) string {
	awkward := func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r == 0x7f }
	if !strings.ContainsFunc(name, awkward) {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c != ' ' && awkward(rune(c)) {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
