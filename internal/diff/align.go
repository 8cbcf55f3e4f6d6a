package diff

import (
	"slices"
	"strings"
)

// A Pair is two lines that stand side by side. They count from 1, and 0 is no line.
type Pair struct {
	Old, New int
	Changed  bool
}

// mostPairs bounds the quadratic search for the lines that belong together.
const mostPairs = 1 << 16

// Align lists every line of both versions, with each changed line beside the one it most likely became.
func Align(old, updated []string) []Pair {
	pairs := make([]Pair, 0, len(updated))
	var line, newLine int
	keep := func(to int) {
		for line < to {
			line, newLine = line+1, newLine+1
			pairs = append(pairs, Pair{Old: line, New: newLine})
		}
	}
	for _, c := range Compare(old, updated) {
		keep(c.From)
		for _, match := range matches(old[c.From:c.To], updated[c.NewFrom:c.NewTo]) {
			pairs = zip(pairs, Change{line, c.From + match.Old - 1, newLine, c.NewFrom + match.New - 1})
			line, newLine = c.From+match.Old, c.NewFrom+match.New
			pairs = append(pairs, Pair{line, newLine, true})
		}
		pairs = zip(pairs, Change{line, c.To, newLine, c.NewTo})
		line, newLine = c.To, c.NewTo
	}
	keep(len(old))
	return pairs
}

// zip pairs lines in their order.
func zip(pairs []Pair, c Change) []Pair {
	for i := 1; c.From+i <= c.To || c.NewFrom+i <= c.NewTo; i++ {
		pair := Pair{Changed: true}
		if c.From+i <= c.To {
			pair.Old = c.From + i
		}
		if c.NewFrom+i <= c.NewTo {
			pair.New = c.NewFrom + i
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// matches picks the pairs of lines that keep their order and are most alike in all.
func matches(old, updated []string) (pairs []Pair) {
	if n := len(old) * len(updated); n <= 1 || n > mostPairs {
		return nil
	}
	oldWords, newWords := sortedWords(old), sortedWords(updated)
	width := len(updated) + 1
	best := make([]int, (len(old)+1)*width)
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(updated) - 1; j >= 0; j-- {
			at := i*width + j
			best[at] = max(best[at+1], best[at+width], best[at+width+1]+likeness(oldWords[i], newWords[j]))
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(updated); {
		switch at, like := i*width+j, likeness(oldWords[i], newWords[j]); {
		case like > 0 && best[at] == best[at+width+1]+like:
			i, j = i+1, j+1
			pairs = append(pairs, Pair{Old: i, New: j})
		case best[at] == best[at+1]:
			j++
		default:
			i++
		}
	}
	return pairs
}

func sortedWords(lines []string) [][]string {
	words := make([][]string, len(lines))
	for i, line := range lines {
		all := slices.DeleteFunc(split(line), func(word string) bool { return strings.TrimSpace(word) == "" })
		words[i] = all[:min(len(all), mostWords)]
		slices.Sort(words[i])
	}
	return words
}

// likeness is the share of words that two sorted lists have in common, in thousandths.
func likeness(a, b []string) int {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+2
		}
	}
	return 1000 * shared / max(total, 1)
}
