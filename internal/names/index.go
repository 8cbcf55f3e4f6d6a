package names

import (
	"hash/maphash"
	"math/bits"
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

func newIndex(table string) *index {
	return &index{
		table: table,
		cuda:  sync.OnceValue(func() *column { return byColumn(table, 0, backOnly) }),
		hip:   sync.OnceValue(func() *column { return byColumn(table, 1, forwardOnly) }),
	}
}

// A column finds rows by one dialect's names. It is a hash table of offsets, since filling
// a map would take a third of the time of a small file.
type column struct {
	table string
	// position says which cell holds the name, and skipped marks the names that serve the other direction.
	position int
	skipped  string
	starts   startSet
	seed     maphash.Seed
	// offsets leads to the first of the adjacent rows that share a name, and is 0 in a free slot.
	offsets []int32
	decoded []atomic.Pointer[[]Name]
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

func byColumn(table string, position int, skipped string) *column {
	size := 1 << bits.Len(uint(strings.Count(table, "\n")*5/4+1))
	c := &column{table: table, position: position, skipped: skipped, seed: maphash.MakeSeed(), offsets: make([]int32, size), decoded: make([]atomic.Pointer[[]Name], size)}
	previous := ""
	for offset, r := range rowsFrom(table, firstRow(table)) {
		if name := c.nameIn(r); name != "" && name != previous {
			c.offsets[c.slot(name)], previous = int32(offset), name
			c.starts.add(name)
		}
	}
	return c
}

// nameIn returns "" for a row that does not serve this direction.
func (c *column) nameIn(r row) string {
	for range c.position {
		r.text()
	}
	if name := r.text(); !strings.HasPrefix(name, c.skipped) {
		return name
	}
	return ""
}

// slot returns the one that has a name, or the free one that would.
func (c *column) slot(name string) uint64 {
	mask := uint64(len(c.offsets) - 1)
	i := maphash.String(c.seed, name) & mask
	for c.offsets[i] != 0 && c.nameIn(row(c.table[c.offsets[i]:])) != name {
		i = (i + 1) & mask
	}
	return i
}

func (c *column) find(name string) []Name {
	if !c.starts.mayHave(name) {
		return nil
	}
	i := c.slot(name)
	if c.offsets[i] == 0 {
		return nil
	} else if known := c.decoded[i].Load(); known != nil {
		return *known
	}
	var names []Name
	for _, r := range rowsFrom(c.table, int(c.offsets[i])) {
		if found := c.nameIn(r); found == name {
			names = append(names, r.name())
		} else if found != "" {
			break
		}
	}
	c.decoded[i].Store(&names)
	return names
}

func (x *index) fromCUDA(name string) (Name, bool) {
	if names := x.cuda().find(name); names != nil {
		return names[0], true
	}
	return Name{}, false
}

func (x *index) fromHIP(name string) []Name { return x.hip().find(name) }
