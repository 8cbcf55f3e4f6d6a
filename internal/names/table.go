package names

import (
	"iter"
	"strings"

	"github.com/kernport/kernport/internal/release"
)

// A row is what is left of one line of a table. Its cells are taken from the left.
type row string

// rows yields the lines of a table that follow its line of column titles, without comments.
func rows(table string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, r := range rowsFrom(table, firstRow(table)) {
			if !yield(r) {
				return
			}
		}
	}
}

// firstRow returns the offset of what follows the column titles.
func firstRow(table string) int {
	for offset, titles := range rowsFrom(table, 0) {
		return offset + len(titles)
	}
	return len(table)
}

// rowsFrom yields the lines from an offset on, each with its own offset.
func rowsFrom(table string, offset int) iter.Seq2[int, row] {
	return func(yield func(int, row) bool) {
		next := offset
		for line := range strings.Lines(table[offset:]) {
			start := next
			next += len(line)
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
			if line != "" && line[0] != '#' && !yield(start, row(line)) {
				return
			}
		}
	}
}

func (r *row) text() string {
	cell, rest, _ := strings.Cut(string(*r), "\t")
	*r = row(rest)
	if cell == "-" {
		return ""
	}
	return cell
}

func (r *row) version() release.Version {
	major, minor, _ := strings.Cut(r.text(), ".")
	return release.Version(number(major)*100 + number(minor))
}

// number trusts its digits: the tests check the tables' form, so that loading need not.
func number(digits string) int {
	n := 0
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}
