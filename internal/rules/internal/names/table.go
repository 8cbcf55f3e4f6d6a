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
		titles := true
		for line := range strings.Lines(table) {
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
			switch {
			case line == "" || line[0] == '#':
			case titles:
				titles = false
			case !yield(row(line)):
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
