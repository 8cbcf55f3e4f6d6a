package diff

import (
	"bytes"
	"slices"

	"github.com/kernport/kernport/internal/front/charset"
)

// The lines that git puts around the two sides of a conflict.
const (
	conflictStart  = "<<<<<<< "
	conflictMiddle = "======="
	conflictEnd    = ">>>>>>> "
)

// A Side is one of two versions of a text that share a base. Its label goes on its conflict marker.
type Side struct {
	Label string
	Text  []byte
}

// Merge joins what two sides made of a base. Where they changed the same lines, or lines
// that touch, in different ways, both versions stand between git's markers. The result is saved as ours is.
// A change of line ends is merged as one change of its own, which meets no other.
func Merge(base []byte, ours, theirs Side) (merged []byte, conflicts int) {
	var form charset.Form
	ours.Text, form = charset.Decode(ours.Text)
	base, theirs.Text = charset.Text(base), charset.Text(theirs.Text)
	isOneSided := bytes.Equal(ours.Text, base) || bytes.Equal(theirs.Text, base)
	if form.NeedsMark() && !isOneSided {
		// Encode puts it back at the start, before any conflict marker.
		for _, text := range []*[]byte{&base, &ours.Text, &theirs.Text} {
			*text = bytes.TrimPrefix(*text, []byte(charset.Mark))
		}
	}
	merged, conflicts = mergeLines(base, ours, theirs)
	wasCRLF := isMostlyCRLF(base)
	oursChanged, theirsChanged := isMostlyCRLF(ours.Text) != wasCRLF, isMostlyCRLF(theirs.Text) != wasCRLF
	if !isOneSided && (conflicts > 0 || oursChanged || theirsChanged) {
		model := ours.Text
		if theirsChanged && !oursChanged && len(base) > 0 {
			model = theirs.Text
		}
		merged, conflicts = mergeLines(ToLF(base), Side{ours.Label, ToLF(ours.Text)}, Side{theirs.Label, ToLF(theirs.Text)})
		merged = WithEndsOf(model, merged)
	}
	return form.Encode(merged), conflicts
}

func mergeLines(base []byte, ours, theirs Side) (merged []byte, conflicts int) {
	old := Lines(base)
	a, b := newCursor(old, ours.Text), newCursor(old, theirs.Text)
	var out bytes.Buffer
	write := func(lines []string) {
		for _, line := range lines {
			out.WriteString(line)
		}
	}
	mark := func(marker string) {
		if out.Len() > 0 && !bytes.HasSuffix(out.Bytes(), []byte("\n")) {
			out.WriteString("\n")
		}
		out.WriteString(marker + "\n")
	}
	at := 0
	for len(a.changes)+len(b.changes) > 0 {
		from := min(a.next(len(old)), b.next(len(old)))
		write(old[at:from])
		aFrom, bFrom := from+a.shift, from+b.shift
		at = from
		for a.take(&at) || b.take(&at) {
			continue
		}
		left, right := a.lines[aFrom:at+a.shift], b.lines[bFrom:at+b.shift]
		switch {
		case slices.Equal(left, old[from:at]):
			write(right)
		case slices.Equal(right, old[from:at]), slices.Equal(left, right):
			write(left)
		default:
			head, tail := sharedEnds(left, right)
			write(left[:head])
			mark(conflictStart + ours.Label)
			write(left[head : len(left)-tail])
			mark(conflictMiddle)
			write(right[head : len(right)-tail])
			mark(conflictEnd + theirs.Label)
			write(left[len(left)-tail:])
			conflicts++
		}
	}
	write(old[at:])
	return out.Bytes(), conflicts
}

// FindConflict returns the offset of the first conflict marker with a label, or -1.
func FindConflict(text []byte, label string) int {
	if bytes.HasPrefix(text, []byte(charset.Mark+conflictStart+label)) {
		return len(charset.Mark)
	}
	return bytes.Index(append([]byte("\n"), text...), []byte("\n"+conflictStart+label))
}

// A cursor steps through one side's changes.
type cursor struct {
	lines   []string
	changes []Change
	// shift is how many lines the changes taken so far have added.
	shift int
}

func newCursor(old []string, text []byte) *cursor {
	lines := Lines(text)
	return &cursor{lines: lines, changes: Compare(old, lines)}
}

func (c *cursor) next(otherwise int) int {
	if len(c.changes) == 0 {
		return otherwise
	}
	return c.changes[0].From
}

// take extends a run of base lines by the next change, if that touches it.
func (c *cursor) take(to *int) bool {
	if len(c.changes) == 0 || c.changes[0].From > *to {
		return false
	}
	change := c.changes[0]
	*to, c.shift, c.changes = max(*to, change.To), change.NewTo-change.To, c.changes[1:]
	return true
}

func sharedEnds(a, b []string) (head, tail int) {
	n := min(len(a), len(b))
	for head < n && a[head] == b[head] {
		head++
	}
	for head+tail < n && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
