package token

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A wordIndex finds the number of a word. It is a table with open addressing that holds no
// pointers: a map's upkeep was a third of the lexer's time, and the collector had to scan it.
type wordIndex []wordSlot

type wordSlot struct {
	hash uint32
	word Word
}

// The seeds are random, so that no file can be made of names that collide.
var (
	seed      = maphash.MakeSeed()
	shortSeed = rand.Uint64() | 1
)

func hashOf(name string) uint32 {
	if n := len(name); n > 0 && n <= 3 {
		return uint32((uint64(name[0]) | uint64(name[n/2])<<8 | uint64(name[n-1])<<16 | uint64(n)<<24) * shortSeed >> 32)
	}
	return uint32(maphash.String(seed, name))
}

func newWordIndex(words int) wordIndex { return make(wordIndex, 2<<bits.Len(uint(words))) }

// slot returns the place that holds a name, or else the free one where it belongs.
func (f *File) slot(name string, hash uint32) *wordSlot {
	for i := hash; ; i++ {
		if s := &f.index[i&uint32(len(f.index)-1)]; s.word == 0 || s.hash == hash && f.Words[s.word] == name {
			return s
		}
	}
}

// Find returns the Word for a name, or 0 if the file never mentions it.
func (f *File) Find(name string) Word {
	if f.index == nil {
		return 0
	}
	return f.slot(name, hashOf(name)).word
}

// AnyMentions reports whether one of some files has a name.
func AnyMentions(files []*File, name string) bool {
	hash := hashOf(name)
	return slices.ContainsFunc(files, func(f *File) bool { return f.index != nil && f.slot(name, hash).word != 0 })
}

func (f *File) intern(name string) Word {
	hash := hashOf(name)
	s := f.slot(name, hash)
	if s.word != 0 {
		return s.word
	}
	*s = wordSlot{hash, Word(len(f.Words))}
	if f.Words = append(f.Words, name); 2*len(f.Words) > len(f.index) {
		old := f.index
		f.index = newWordIndex(len(old) - 1)
		for _, s := range old {
			if s.word != 0 {
				*f.slot(f.Words[s.word], s.hash) = s
			}
		}
	}
	return Word(len(f.Words) - 1)
}
