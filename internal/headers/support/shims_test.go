package support_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// ptxRows reads a table of tab-separated cells, without its comments.
func ptxRows(t *testing.T, path string) (rows [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

// ptxShims has the spelling of each name in the tables of the headers tested here.
func ptxShims(t *testing.T) map[string]string {
	spellings := map[string]string{}
	for _, header := range []string{"simd", "intrinsics", "cached", "amdgcn"} {
		for _, row := range ptxRows(t, "shims/"+header+".tsv")[1:] {
			spellings[row[1]] = strings.Replace(row[2], "=", row[1], 1)
		}
	}
	return spellings
}

var ptxWord = regexp.MustCompile(`\w+`)

func ptxChoices(text string) (all []string) {
	before, rest, found := strings.Cut(text, "<")
	if !found {
		return []string{text}
	}
	choices, after, _ := strings.Cut(rest, ">")
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, ptxChoices(before+choice+after)...)
	}
	return all
}

func TestEveryIntrinsicHasATest(t *testing.T) {
	tested := map[string]bool{"__trap": true, "__brkpt": true} // through their instructions
	for _, file := range []string{"cases.tsv", "device.cpp", "amdgcn.cpp"} {
		for _, row := range ptxRows(t, "testdata/ptx/"+file) {
			for _, word := range ptxWord.FindAllString(strings.Join(ptxChoices(row[len(row)-1]), " "), -1) {
				tested[word] = true
			}
		}
	}
	for name, spelling := range ptxShims(t) {
		if !tested[name] && !tested[spelling[strings.LastIndex(spelling, ":")+1:]] {
			t.Errorf("%s is in a table of shims, but in no test", name)
		}
	}
}
