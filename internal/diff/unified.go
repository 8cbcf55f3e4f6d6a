package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"strings"
)

// Context is how many unchanged lines stand around a change.
const Context = 3

// NoNewline follows a last line that has no line feed.
const NoNewline = `\ No newline at end of file`

// A File is two versions of a file. Its paths have slashes, and are relative to where the diff will be applied.
type File struct {
	// OldPath is empty for a new file, and NewPath for one that is removed.
	OldPath, NewPath string
	// Mode matters only for a new file, and for a symbolic link, whose content is its target.
	Mode          fs.FileMode
	Before, After []byte
}

// Unified returns the diff that turns before into after, or nil if they are the same.
// The path has slashes, and is relative to where the diff will be applied.
func Unified(path string, before, after []byte) []byte {
	if bytes.Equal(before, after) {
		return nil
	}
	f := File{OldPath: path, NewPath: path, Before: before, After: after}
	return f.patch(f.names())
}

// Patch returns the diff in git's format, which can rename and create files. It is nil if nothing changes.
func (f File) Patch() (patch []byte) {
	for _, step := range f.Steps() {
		patch = append(patch, step.patch(step.Header())...)
	}
	return patch
}

// Steps returns the entries that a patch needs for the file. patch cannot rename a
// symbolic link, so one is removed and made anew.
func (f File) Steps() []File {
	if f.Mode&fs.ModeSymlink == 0 || f.OldPath == "" || f.OldPath == f.NewPath && bytes.Equal(f.Before, f.After) {
		return []File{f}
	}
	return []File{{OldPath: f.OldPath, Mode: f.Mode, Before: f.Before}, {NewPath: f.NewPath, Mode: f.Mode, After: f.After}}
}

// Header returns the lines that come before the first hunk of a step.
func (f File) Header() []string {
	same := bytes.Equal(f.Before, f.After)
	pair := "diff --git " + quote("a/"+cmp.Or(f.OldPath, f.NewPath)) + " " + quote("b/"+cmp.Or(f.NewPath, f.OldPath))
	var lines []string
	switch {
	case f.OldPath == "":
		lines = []string{pair, "new file mode " + gitMode(f.Mode)}
	case f.NewPath == "":
		lines = []string{pair, "deleted file mode " + gitMode(f.Mode)}
	case f.OldPath != f.NewPath:
		lines = []string{pair, "rename from " + quote(f.OldPath), "rename to " + quote(f.NewPath)}
	case !same:
		lines = []string{pair}
	}
	if same {
		return lines
	}
	return append(lines, f.names()...)
}

func gitMode(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return "120000"
	case mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

func (f File) names() []string {
	name := func(side, path string) string {
		if path == "" {
			return "/dev/null"
		}
		return quote(side + path)
	}
	return []string{"--- " + name("a/", f.OldPath), "+++ " + name("b/", f.NewPath)}
}

func (f File) patch(header []string) []byte {
	var out bytes.Buffer
	for _, line := range header {
		out.WriteString(line + "\n")
	}
	old, updated := Lines(f.Before), Lines(f.After)
	for changes := Compare(old, updated); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].From-changes[n-1].To <= 2*Context {
			n++
		}
		writeHunk(&out, old, updated, changes[:n])
		changes = changes[n:]
	}
	return out.Bytes()
}

func writeHunk(out *bytes.Buffer, old, updated []string, changes []Change) {
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(Context, first.From), min(Context, len(old)-last.To)
	out.WriteString(Change{first.From - above, last.To + below, first.NewFrom - above, last.NewTo + below}.Heading() + "\n")
	at := first.From - above
	for _, c := range changes {
		writeLines(out, ' ', old[at:c.From])
		writeLines(out, '-', old[c.From:c.To])
		writeLines(out, '+', updated[c.NewFrom:c.NewTo])
		at = c.To
	}
	writeLines(out, ' ', old[at:at+below])
}

// Heading returns the line that opens a hunk over these lines. It names an empty range by the line before it.
func (c Change) Heading() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", min(c.From+1, c.To), c.To-c.From, min(c.NewFrom+1, c.NewTo), c.NewTo-c.NewFrom)
}

func writeLines(out *bytes.Buffer, sign byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(sign)
		if out.WriteString(line); !strings.HasSuffix(line, "\n") {
			out.WriteString("\n" + NoNewline + "\n")
		}
	}
}

// quote writes an awkward name as a C string.
func quote(name string) string {
	awkward := func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r == 0x7f }
	if !strings.ContainsFunc(name, awkward) {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c != ' ' && awkward(rune(c)) {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
