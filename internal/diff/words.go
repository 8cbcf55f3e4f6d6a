package diff

import "strings"

// A Range is the bytes of a line from Start up to End.
type Range struct{ Start, End int }

// mostWords bounds the quadratic time of comparing two lines.
const mostWords = 1000

// Words returns the parts of two lines that differ, in whole words.
func Words(old, updated string) (removed, added []Range) {
	oldWords, newWords := split(old), split(updated)
	if len(oldWords) > mostWords || len(newWords) > mostWords {
		return nil, nil
	}
	oldAt, newAt := offsets(oldWords), offsets(newWords)
	for _, c := range Compare(oldWords, newWords) {
		removed = extend(removed, old, Range{oldAt[c.From], oldAt[c.To]})
		added = extend(added, updated, Range{newAt[c.NewFrom], newAt[c.NewTo]})
	}
	return removed, added
}

// extend adds a range, and joins it to the last if only blanks part them.
func extend(ranges []Range, line string, r Range) []Range {
	if r.Start == r.End {
		return ranges
	}
	if last := len(ranges) - 1; last >= 0 && strings.TrimSpace(line[ranges[last].End:r.Start]) == "" {
		ranges[last].End = r.End
		return ranges
	}
	return append(ranges, r)
}

// split cuts a line into words, runs of blanks, and single marks. It never cuts a character.
func split(line string) []string {
	var words []string
	for line != "" {
		n := 1
		for isWord(line[0]) && n < len(line) && isWord(line[n]) || line[0] == ' ' && n < len(line) && line[n] == ' ' {
			n++
		}
		words, line = append(words, line[:n]), line[n:]
	}
	return words
}

func isWord(c byte) bool {
	return c >= 0x80 || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func offsets(words []string) []int {
	at := make([]int, len(words)+1)
	for i, word := range words {
		at[i+1] = at[i] + len(word)
	}
	return at
}
