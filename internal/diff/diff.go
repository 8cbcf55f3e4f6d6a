package diff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A Change replaces old[From:To] with updated[NewFrom:NewTo].
type Change struct{ From, To, NewFrom, NewTo int }

// Lines splits a text after each line feed, as git and patch do.
func Lines(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }

// Compare returns the changes that turn one list of lines or words into another, in order.
func Compare(old, updated []string) (changes []Change) {
	oldRunes, oldLines, newRunes, newLines := encode(old, updated)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // so that the result does not depend on the machine's speed
	var from, newFrom int
	keep := func(line, newLine int) {
		if line > from || newLine > newFrom {
			changes = append(changes, Change{from, line, newFrom, newLine})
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
