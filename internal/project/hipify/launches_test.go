package hipify

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/toolchain"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func TestLaunchesAsCallsCompile(t *testing.T) {
	const golden = "testdata/launches.want.hip"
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
	toolchain.HIPCC.Run(t, ".", "-fsyntax-only", golden)
}
