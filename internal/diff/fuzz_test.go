package diff_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/charset"
)

// FuzzDiff checks that a diff applied gives the other text, and that a merge with one side unchanged gives the other.
// Its seeds are the golden inputs with their translations.
func FuzzDiff(f *testing.F) {
	paths, _ := filepath.Glob("../../testdata/golden/*/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasPrefix(file.Name, "want/") {
				f.Add(archive.Files[0].Data, file.Data)
			}
		}
	}
	f.Add([]byte("a\r\n\\ No newline\n@@"), []byte("\xff\xfea\x00\n\x00"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		patch := diff.Unified("f", before, after)
		if got := applied(t, before, patch); !bytes.Equal(got, after) {
			t.Fatalf("%q makes %q of %q, want %q", patch, got, before, after)
		}
		same, changed := diff.Side{Text: before}, diff.Side{Text: after}
		if merged, conflicts := diff.Merge(before, changed, same); conflicts > 0 || !bytes.Equal(merged, after) {
			t.Fatalf("merging our %q over %q gives %q", after, before, merged)
		}
		_, form := charset.Decode(before)
		if merged, conflicts := diff.Merge(before, same, changed); conflicts > 0 || !bytes.Equal(merged, form.Encode(charset.Text(after))) {
			t.Fatalf("merging their %q over %q gives %q", after, before, merged)
		}
		old, updated := diff.Lines(before), diff.Lines(after)
		for _, pair := range diff.Align(old, updated) {
			if pair.Changed && pair.Old > 0 && pair.New > 0 {
				diff.Words(old[pair.Old-1], updated[pair.New-1])
			}
		}
	})
}

// applied is a strict patch: every hunk must be at its line, with its context and counts right.
func applied(t *testing.T, before, patch []byte) []byte {
	old, lines := diff.Lines(before), diff.Lines(patch)
	var out []string
	at := 0
	for i := 2; i < len(lines); {
		var from, removed, newFrom, added int
		if _, err := fmt.Sscanf(lines[i], "@@ -%d,%d +%d,%d @@", &from, &removed, &newFrom, &added); err != nil {
			t.Fatalf("%q: %v", lines[i], err)
		}
		from -= min(removed, 1)
		if out, at = append(out, old[at:from]...), from; len(out) != newFrom-min(added, 1) {
			t.Fatalf("%q is not at its line in %q", lines[i], patch)
		}
		for i++; removed > 0 || added > 0; i++ {
			sign, line := lines[i][0], lines[i][1:]
			if i+1 < len(lines) && lines[i+1] == diff.NoNewline+"\n" {
				line, i = line[:len(line)-1], i+1
			}
			if sign != '+' {
				if old[at] != line {
					t.Fatalf("line %d is %q, and not %q", at+1, old[at], line)
				}
				at, removed = at+1, removed-1
			}
			if sign != '-' {
				out, added = append(out, line), added-1
			}
		}
	}
	return []byte(strings.Join(slices.Concat(out, old[at:]), ""))
}
