package survey

import "sync"

// A nodeSet holds nodes of one graph. Every file's translation makes many, so sets are pooled and emptied at no cost.
type nodeSet struct {
	// added gives, by a node's number, the round in which it was last added.
	added []int
	round int
}

var nodeSets = sync.Pool{New: func() any { return new(nodeSet) }}

// borrowSet returns an empty set, which the caller releases.
func borrowSet() *nodeSet {
	s := nodeSets.Get().(*nodeSet)
	s.round++
	return s
}

func (s *nodeSet) release() { nodeSets.Put(s) }

func (s *nodeSet) has(n *node) bool { return n.number < len(s.added) && s.added[n.number] == s.round }

// add reports whether the node is new to the set.
func (s *nodeSet) add(n *node) bool {
	if s.has(n) {
		return false
	}
	if n.number >= len(s.added) {
		s.added = append(s.added, make([]int, n.number+1)...)
	}
	s.added[n.number] = s.round
	return true
}
