package hipify

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/kernport/kernport/internal/diff"
)

var update = flag.Bool("update", false, "rewrite the golden file")

const golden = "testdata/launches.want.hip"

func TestLaunchesAsCalls(t *testing.T) {
	source, err := os.ReadFile("testdata/launches.hip")
	if err != nil {
		t.Fatal(err)
	}
	got, err := writeLaunchesAsCalls(source)
	if err == nil && *update {
		err = os.WriteFile(golden, got, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if want, _ := os.ReadFile(golden); !bytes.Equal(got, want) {
		t.Fatalf("%s", diff.Unified(golden, want, got))
	}
}
