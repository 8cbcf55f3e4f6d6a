package names

import (
	"strings"
	"sync"
	"sync/atomic"
)

// The marks of rows that serve one direction.
const (
	backOnly    = "<"
	forwardOnly = ">"
)

// An index finds the rows of one table. A run uses one direction and a few dozen of thousands of
// rows, so each direction is built on first use, and a row is decoded when it is first found.
type index struct {
	table     string
	cuda, hip func() map[string]*entry
}

// An entry is the adjacent rows that share a name.
type entry struct {
	rows    []row
	decoded atomic.Pointer[[]Name]
}

func newIndex(table string) *index {
	return &index{
		table: table,
		cuda:  sync.OnceValue(func() map[string]*entry { return byColumn(table, 0, backOnly) }),
		hip:   sync.OnceValue(func() map[string]*entry { return byColumn(table, 1, forwardOnly) }),
	}
}

func byColumn(table string, column int, skipped string) map[string]*entry {
	count := strings.Count(table, "\n") + 1
	byName := make(map[string]*entry, count)
	kept, entries := make([]row, 0, count), make([]entry, count)
	var current *entry
	var previous string
	var first int
	for r := range rows(table) {
		cells := r
		for range column {
			cells.text()
		}
		name := cells.text()
		if name == "" || strings.HasPrefix(name, skipped) {
			continue
		}
		if name != previous {
			previous, first = name, len(kept)
			current = &entries[first]
			byName[name] = current
		}
		kept = append(kept, r)
		current.rows = kept[first:]
	}
	return byName
}

func (x *index) fromCUDA(name string) (Name, bool) {
	if e := x.cuda()[name]; e != nil {
		return e.names()[0], true
	}
	return Name{}, false
}

func (x *index) fromHIP(name string) []Name {
	if e := x.hip()[name]; e != nil {
		return e.names()
	}
	return nil
}

func (e *entry) names() []Name {
	if known := e.decoded.Load(); known != nil {
		return *known
	}
	names := make([]Name, len(e.rows))
	for i, r := range e.rows {
		names[i] = r.name()
	}
	e.decoded.Store(&names)
	return names
}
