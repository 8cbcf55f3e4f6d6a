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
	cuda, hip func() *column
}

// An entry is the adjacent rows that share a name.
type entry struct {
	rows    []row
	decoded atomic.Pointer[[]Name]
}

func newIndex(table string) *index {
	return &index{
		table: table,
		cuda:  sync.OnceValue(func() *column { return byColumn(table, 0, backOnly) }),
		hip:   sync.OnceValue(func() *column { return byColumn(table, 1, forwardOnly) }),
	}
}

// A column finds entries by one dialect's names.
type column struct {
	byName map[string]*entry
	starts startSet
}

// A startSet has a bit for each way that a name begins. It turns away most of a program's
// own names, for which a map would cost a miss in the processor's cache.
type startSet [startBuckets / 64]uint64

func (s *startSet) add(name string) {
	word, bit := startOf(name)
	s[word] |= bit
}

func (s *startSet) mayHave(name string) bool {
	word, bit := startOf(name)
	return s[word]&bit != 0
}

const (
	startBits    = 13
	startBuckets = 1 << startBits
)

func startOf(name string) (word int, bit uint64) {
	const significant = 4
	if len(name) < significant {
		return 0, 1
	}
	const golden = 0x9e3779b1
	hash := (uint32(name[0]) | uint32(name[1])<<8 | uint32(name[2])<<16 | uint32(name[3])<<24) * golden >> (32 - startBits)
	return int(hash / 64), 1 << (hash % 64)
}

func (c *column) find(name string) *entry {
	if !c.starts.mayHave(name) {
		return nil
	}
	return c.byName[name]
}

func byColumn(table string, position int, skipped string) *column {
	count := strings.Count(table, "\n") + 1
	c := &column{byName: make(map[string]*entry, count)}
	kept, entries := make([]row, 0, count), make([]entry, count)
	var current *entry
	var previous string
	var first int
	for r := range rows(table) {
		cells := r
		for range position {
			cells.text()
		}
		name := cells.text()
		if name == "" || strings.HasPrefix(name, skipped) {
			continue
		}
		if name != previous {
			previous, first = name, len(kept)
			current = &entries[first]
			c.byName[name] = current
			c.starts.add(name)
		}
		kept = append(kept, r)
		current.rows = kept[first:]
	}
	return c
}

func (x *index) fromCUDA(name string) (Name, bool) {
	if e := x.cuda().find(name); e != nil {
		return e.names()[0], true
	}
	return Name{}, false
}

func (x *index) fromHIP(name string) []Name {
	if e := x.hip().find(name); e != nil {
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
