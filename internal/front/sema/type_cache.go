package sema

import "github.com/kernport/kernport/grammar/ast"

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

// newTypeCache has a bucket for every few bytes of a text.
func newTypeCache(bytes ast.Pos) typeCache { return typeCache{last: make([]int32, bytes/4+1)} }

// bucket uses both ends, since the links of a chain such as a + b + c or !!!a have one in common.
func (c *typeCache) bucket(x ast.Expr) *int32 {
	span := x.Range()
	return &c.last[(2*uint(span.End)-uint(span.Start))/4%uint(len(c.last))]
}

func (c *typeCache) find(x ast.Expr) (Type, bool) {
	for n := *c.bucket(x); n > 0; n = c.entries[n-1].previous {
		if c.entries[n-1].x == x {
			return c.entries[n-1].t, true
		}
	}
	return Type{}, false
}

func (c *typeCache) add(x ast.Expr, t Type) {
	last := c.bucket(x)
	c.entries = append(c.entries, cachedType{x, t, *last})
	*last = int32(len(c.entries))
}
