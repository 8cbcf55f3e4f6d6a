package sieve

import (
	"iter"
	"maps"
)

// A Map turns away most absent names by their length and three of their bytes. That saves hashing
// them, and a miss in the processor's cache. The zero Map is empty. Readers may share one.
type Map[V any] struct {
	bits   [buckets / 64]uint64
	values map[string]V
}

const (
	bucketBits = 11
	buckets    = 1 << bucketBits
)

func bucketOf(name string) uint32 {
	if name == "" {
		return 0
	}
	const golden = 0x9e3779b1
	key := uint32(len(name))<<24 | uint32(name[0])<<16 | uint32(name[len(name)/2])<<8 | uint32(name[len(name)-1])
	return key * golden >> (32 - bucketBits)
}

// Get returns the value of a name, or the zero value.
func (m *Map[V]) Get(name string) (value V) {
	if b := bucketOf(name); m.bits[b/64]&(1<<(b%64)) == 0 {
		return value
	}
	return m.values[name]
}

// Set gives a name its value.
func (m *Map[V]) Set(name string, value V) {
	if m.values == nil {
		m.values = map[string]V{}
	}
	b := bucketOf(name)
	m.bits[b/64] |= 1 << (b % 64)
	m.values[name] = value
}

// All yields the names and their values, in no order.
func (m *Map[V]) All() iter.Seq2[string, V] { return maps.All(m.values) }
