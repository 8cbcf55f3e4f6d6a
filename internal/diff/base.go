package diff

import "strings"

// Limits on the search for a base, which keep it under about a second.
const (
	mostCandidates     = 1 << 15
	mostCandidateBytes = 128 << 20
)

// FindBase rebuilds the text that two versions were both made from, given a test for it such as its hash.
// If they changed different places, the base has one version's lines wherever they differ. The search starts
// with the candidates in which one side made the fewest of those changes, and may give up.
func FindBase(ours, theirs []byte, isBase func([]byte) bool) (base []byte, found bool) {
	a, b := Lines(ours), Lines(theirs)
	changes := Compare(a, b)
	// Each change has the lines before it, and its two versions.
	before, versions, at := make([]string, len(changes)), make([][2]string, len(changes)), 0
	for i, c := range changes {
		before[i], at = strings.Join(a[at:c.From], ""), c.To
		versions[i] = [2]string{strings.Join(a[c.From:c.To], ""), strings.Join(b[c.NewFrom:c.NewTo], "")}
	}
	end, sides := strings.Join(a[at:], ""), make([]int, len(changes))
	triesLeft := min(mostCandidates, mostCandidateBytes/(len(ours)+len(theirs)+1))
	try := func(flip int) bool {
		base, triesLeft = base[:0], triesLeft-1
		for i, side := range sides {
			base = append(append(base, before[i]...), versions[i][side^flip]...)
		}
		base = append(base, end...)
		return isBase(base)
	}
	// choose tries each way to give n of the changes from first on to the other side.
	var choose func(first, n int) bool
	choose = func(first, n int) bool {
		if n == 0 {
			return try(0) || try(1)
		}
		for i := first; i+n <= len(sides) && triesLeft > 0; i++ {
			if sides[i] = 1; choose(i+1, n-1) {
				return true
			}
			sides[i] = 0
		}
		return false
	}
	for n := 0; 2*n <= len(changes) && triesLeft > 0; n++ {
		if choose(0, n) {
			return base, true
		}
	}
	return nil, false
}
