package diff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/internal/diff"
)

func merge(base, ours, theirs string) (string, int) {
	merged, conflicts := diff.Merge([]byte(base), diff.Side{Label: "ours", Text: []byte(ours)}, diff.Side{Label: "theirs", Text: []byte(theirs)})
	return string(merged), conflicts
}

func TestMergeAgreesWithGit(t *testing.T) {
	for _, texts := range [][3]string{
		{"1\n2\n3\n", "a\n2\n3\n", "1\n2\nb\n"},
		{"1\n2\n3\n", "a\n2\n3\n", "1\nb\n3\n"},
		{"1\n2\n3\n", "1\nx\na\ny\n3\n", "1\nx\nb\ny\n3\n"},
		{"1\n2\n3\n", "1\n3\n", "1\nb\n3\n"},
		{"1\n2\n3\n", "1\na\n3\n", "1\na\n3\n4"},
		{"1\n2", "1\na", "1\nb"},
		{"1\r\n2\r\n", "1\r\na\r\n", "1\r\nb\r\n"},
		{"", "a\n", "b\n"},
		{"1\n", "1\na\n", "1\nb\n"},
	} {
		cmd := exec.Command("git", "-c", "merge.conflictStyle=merge", "merge-file", "-p", "ours", "base", "theirs")
		cmd.Dir = t.TempDir()
		for i, name := range []string{"base", "ours", "theirs"} {
			if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(texts[i]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, _ := cmd.Output() // its exit status counts the conflicts
		got, conflicts := merge(texts[0], texts[1], texts[2])
		if got != string(want) || conflicts != cmd.ProcessState.ExitCode() || (diff.FindConflict(want, "ours") >= 0) != (conflicts > 0) {
			t.Errorf("%q gave %q with %d conflicts, and git %q", texts, got, conflicts, want)
		}
	}
}

func TestMergeLosesNoNewLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SliceOfN(rapid.SampledFrom([]string{"x\n", "y\n", "}\n", "\n"}), 0, 12).Draw(t, "base")
		var added []string
		change := func(side string) (text string) {
			for i, line := range base {
				choice := rapid.IntRange(0, 7).Draw(t, side)
				if choice < 2 {
					added = append(added, fmt.Sprintln(side, i))
					text += added[len(added)-1]
				}
				if choice != 1 && choice != 2 {
					text += line
				}
			}
			return text
		}
		old, ours, theirs := strings.Join(base, ""), change("our"), change("their")
		merged, _ := merge(old, ours, theirs)
		for _, line := range added {
			if strings.Count(merged, line) != 1 {
				t.Fatalf("%q is not once in %q", line, merged)
			}
		}
		for _, sides := range [][2]string{{ours, old}, {old, ours}, {ours, ours}} {
			if got, conflicts := merge(old, sides[0], sides[1]); got != ours || conflicts > 0 {
				t.Fatalf("%q from %q gave %q", sides, old, got)
			}
		}
	})
}

func TestMergeTakesLineEndsAsOneChange(t *testing.T) {
	for _, texts := range [][4]string{
		{"1\n2\n3\n", "a\r\n2\r\n3\r\n", "1\n2\nb\n", "a\r\n2\r\nb\r\n"},
		{"1\n2\n3\n", "a\n2\n3\n", "1\r\n2\r\nb\r\n", "a\r\n2\r\nb\r\n"},
		{"1\r\n2\r\n3\r\n", "a\n2\n3\n", "1\r\n2\r\nb\r\n", "a\n2\nb\n"},
		{"1\n2\n3\n", "a\n1\r\n2\r\n3\r\n", "1\n2\nb\n", "a\n1\r\n2\r\nb\r\n"},
		{"1\r\n2\n3\n4\n", "1\n2\n3\n4\n", "1\r\nb\n3\n4\n", "1\nb\n3\n4\n"},
		{"1\n2\n", "1\r\na\r\n", "1\nb\n", "1\r\n<<<<<<< ours\r\na\r\n=======\r\nb\r\n>>>>>>> theirs\r\n"},
	} {
		if got, _ := merge(texts[0], texts[1], texts[2]); got != texts[3] {
			t.Errorf("%q gave %q", texts, got)
		}
	}
}

func TestFindBase(t *testing.T) {
	var base, few, many strings.Builder
	for i := range 600 {
		line := fmt.Sprintln("line", i)
		base.WriteString(line)
		if i != 3 {
			few.WriteString(line)
		}
		if many.WriteString(line); i%10 == 9 {
			many.WriteString("added\n")
		}
	}
	find := func(ours, theirs string) bool {
		text, found := diff.FindBase([]byte(ours), []byte(theirs), func(text []byte) bool { return string(text) == base.String() })
		return found && string(text) == base.String()
	}
	if !find(few.String(), many.String()) || !find(many.String(), few.String()) {
		t.Error("one change beside sixty was not found")
	}
	if find(few.String(), strings.Replace(many.String(), "line 3\n", "other\n", 1)) {
		t.Error("a line that neither side has was made up")
	}
}
