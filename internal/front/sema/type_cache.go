package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// A typeCache remembers the types of expressions. It files them by their place, which is quicker than a map.
type typeCache struct {
	// last gives, for each bucket, the number of its latest entry, from 1.
	last    []int32
	entries []cachedType
}

type cachedType struct {
	x        ast.Expr
	t        Type
	previous int32
}

// bucket uses both ends, since the links of a chain such as a + b + c or !!!a have one in common.
func (c *typeCache) bucket(x ast.Expr) *int32 {
	span := x.Range()
	return &c.last[(2*uint(span.End)-uint(span.Start))/4%uint(len(c.last))]
}

func (c *typeCache) find(x ast.Expr) (Type, bool) {
	if c.last == nil {
		return Type{}, false
	}
	for n := *c.bucket(x); n > 0; n = c.entries[n-1].previous {
		if c.entries[n-1].x == x {
			return c.entries[n-1].t, true
		}
	}
	return Type{}, false
}

func (c *typeCache) add(x ast.Expr, t Type) {
	// The nodes that a rule makes have no place, and would all share a bucket.
	if x.Range().End == 0 {
		return
	}
	c.entries = append(c.entries, cachedType{x: x, t: t})
	first := len(c.entries) - 1
	if len(c.entries) > len(c.last)/2 {
		c.entries = slices.Grow(c.entries, 3*len(c.entries)+1)
		c.last, first = make([]int32, 8*len(c.entries)+1), 0
	}
	for i := first; i < len(c.entries); i++ {
		last := c.bucket(c.entries[i].x)
		c.entries[i].previous, *last = *last, int32(i+1)
	}
}

// Assume settles the types of some expressions, as a copy of the file with its macros expanded shows them.
func (in *Info) Assume(types map[ast.Expr]Type) {
	in.cache, in.lastCall, in.nested = typeCache{}, nil, lastNested{}
	for x, t := range types {
		in.cache.add(x, t)
	}
}
