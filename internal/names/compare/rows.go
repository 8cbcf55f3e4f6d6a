package compare

import (
	"slices"
	"strings"
)

// A Row is a line of a table of names, with "" for an empty cell. Package names describes the columns.
type Row struct {
	CUDA, HIP, Library, Kind, SinceHIP, SinceCUDA, RemovedCUDA, Caveat string
	BackOnly, ForwardOnly                                              bool
	// File is the table that holds it.
	File string
}

const rowsHeading = "# Facts from AMD's HIPIFY documentation and the vendors' headers. doc.go explains the columns.\n" +
	"cuda\thip\tlibrary\tkind\tsince-hip\tsince-cuda\tremoved-cuda\tcaveat\n"

// ParseRows reads one table of names.
func ParseRows(file, text string) (rows []*Row) {
	for line := range strings.Lines(strings.TrimPrefix(text, rowsHeading)) {
		r := &Row{File: file}
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range r.cells() {
			if cells[i] != "-" {
				*cell = cells[i]
			}
		}
		r.CUDA, r.BackOnly = strings.CutPrefix(r.CUDA, "<")
		r.HIP, r.ForwardOnly = strings.CutPrefix(r.HIP, ">")
		rows = append(rows, r)
	}
	return rows
}

func (r *Row) cells() []*string {
	return []*string{&r.CUDA, &r.HIP, &r.Library, &r.Kind, &r.SinceHIP, &r.SinceCUDA, &r.RemovedCUDA, &r.Caveat}
}

// FormatRows returns the text of each table, by file. Rows that share a HIP name are put after the first of them.
func FormatRows(rows []*Row) map[string]string {
	sharing := map[string][]*Row{}
	for _, r := range rows {
		sharing[r.HIP] = append(sharing[r.HIP], r)
	}
	lines := map[string][]string{}
	for _, first := range rows {
		group := []*Row{first}
		if first.HIP != "" {
			group, sharing[first.HIP] = sharing[first.HIP], nil
		}
		for _, r := range group {
			lines[r.File] = append(lines[r.File], r.String())
		}
	}
	texts := map[string]string{}
	for file := range lines {
		texts[file] = rowsHeading + strings.Join(lines[file], "")
	}
	return texts
}

func (r *Row) String() string {
	var cells []string
	for _, cell := range r.cells() {
		cells = append(cells, *cell)
	}
	if r.BackOnly {
		cells[0] = "<" + cells[0]
	}
	if r.ForwardOnly {
		cells[1] = ">" + cells[1]
	}
	return line(cells...)
}

func line(cells ...string) string {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		if cell == "" {
			cells[i] = "-"
		}
	}
	return strings.Join(cells, "\t") + "\n"
}
