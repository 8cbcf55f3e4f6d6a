package slab

// A Slab is ready for use as it is. It is for one goroutine.
type Slab[T any] struct {
	chunks [][]T
	// Values are taken from current, which is chunks[opened-1], from the index used on.
	current      []T
	opened, used int
}

const (
	smallestChunk = 4
	doublings     = 7
	largestChunk  = smallestChunk << doublings
	// keptChunks bounds what one large file leaves behind.
	keptChunks = 256
)

// New returns a zero value.
func (s *Slab[T]) New() *T {
	if s.used == len(s.current) {
		s.open()
	}
	s.used++
	return &s.current[s.used-1]
}

// Put returns a copy of a value.
func (s *Slab[T]) Put(value T) *T {
	slot := s.New()
	*slot = value
	return slot
}

func (s *Slab[T]) open() {
	if s.opened == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, smallestChunk<<min(s.opened, doublings)))
	}
	s.current, s.used = s.chunks[s.opened], 0
	s.opened++
}

func (s *Slab[T]) take(n int) []T {
	if n > largestChunk/4 {
		return make([]T, n)
	}
	for s.used+n > len(s.current) {
		s.open()
	}
	s.used += n
	return s.current[s.used-n : s.used : s.used]
}

// Clone returns a copy of a list, or nil for an empty one.
func (s *Slab[T]) Clone(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	list := s.take(len(values))
	copy(list, values)
	return list
}

// Append is the built-in append, for lists that mostly stay short.
func (s *Slab[T]) Append(list []T, value T) []T {
	if len(list) == cap(list) {
		list = append(s.take(2*len(list) + 1)[:0], list...)
	}
	return append(list, value)
}

// Reset takes back all that was handed out. Nothing may point to it any more.
func (s *Slab[T]) Reset() {
	if s.opened > keptChunks {
		*s = Slab[T]{}
		return
	}
	for _, chunk := range s.chunks[:s.opened] {
		clear(chunk)
	}
	s.current, s.opened, s.used = nil, 0, 0
}
