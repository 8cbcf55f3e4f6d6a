package token

import (
	"slices"
	"sync/atomic"
)

// usedAnswerBits counts the bits of File.answers that tests have taken.
var usedAnswerBits atomic.Uint32

// Remembered returns a test that looks at each file once. It spares every unit a search of the headers
// that it shares with others. It is for package-level variables, since a file has room for 32 answers.
func Remembered(test func(*File) bool) func(*File) bool {
	isKnown := uint64(1) << (usedAnswerBits.Add(2) - 2)
	if isKnown == 0 {
		panic("a File has too few bits for the remembered tests")
	}
	isTrue := isKnown << 1
	return func(f *File) bool {
		answers := f.answers.Load()
		if answers&isKnown == 0 {
			if answers = isKnown; test(f) {
				answers |= isTrue
			}
			f.answers.Or(answers)
		}
		return answers&isTrue != 0
	}
}

// HasWord returns the Remembered test of whether a file has an identifier of some sort.
func HasWord(accepts func(name string) bool) func(*File) bool {
	return Remembered(func(f *File) bool { return len(f.Words) > 0 && slices.ContainsFunc(f.Words[1:], accepts) })
}

// HasOneOf returns the Remembered test of whether a file has one of some identifiers.
func HasOneOf(names []string) func(*File) bool {
	return Remembered(func(f *File) bool {
		return slices.ContainsFunc(names, func(name string) bool { return f.Find(name) != 0 })
	})
}
