package buildfile

import (
	"embed"
	"strings"
	"sync"
)

//go:embed tables
var tableFiles embed.FS

// A row maps column names to cells. An empty cell is left out.
type row map[string]string

var (
	flagTable    = table("flags")
	libraryTable = table("libraries")
	cmakeTable   = table("cmake")
)

func table(name string) func() []row {
	return sync.OnceValue(func() (rows []row) {
		text, _ := tableFiles.ReadFile("tables/" + name + ".tsv") // it is embedded
		var columns []string
		for line := range strings.Lines(string(text)) {
			cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
			switch {
			case line[0] == '#':
			case columns == nil:
				columns = cells
			default:
				r := row{}
				for i, cell := range cells {
					if cell != "-" {
						r[columns[i]] = cell
					}
				}
				rows = append(rows, r)
			}
		}
		return rows
	})
}

func (r row) spellings(column string) []string {
	return strings.FieldsFunc(r[column], func(c rune) bool { return c == '|' })
}

// written returns the spelling that a translation uses.
func (r row) written(column string) string {
	first, _, _ := strings.Cut(r[column], "|")
	return strings.TrimLeft(first, "?!")
}

// lookUp returns the first row that spells a name in a column, and what its * stands for.
func lookUp(rows []row, column, name string) (found row, rest string) {
	for _, r := range rows {
		for spelling := range strings.SplitSeq(r[column], "|") {
			prefix, isOpen := strings.CutSuffix(spelling, "*")
			if rest, ok := strings.CutPrefix(name, prefix); ok && prefix != "" && isOpen == (rest != "") {
				return r, rest
			}
		}
	}
	return nil, ""
}

func library(column, name string) row {
	found, _ := lookUp(libraryTable(), column, strings.TrimSuffix(name, "_static"))
	return found
}
