package main

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/toolchain"
)

func TestMain(m *testing.M) {
	if faulty := os.Getenv("KERNPORT_TEST_FAULT"); faulty != "" {
		report.Trap = func(path string) {
			if strings.Contains(path, faulty) {
				panic("on purpose")
			}
		}
	}
	testscript.Main(m, map[string]func(){"kernport": main, "hipify-perl": main})
}

// TestScripts runs the command as a user types it. Scripts have three commands beyond testscript's own:
//
//	exits N ARG...    runs kernport, which must exit with status N
//	bytes FILE TEXT   writes a file from text with Go's escapes
//	texts FOLDER      prints the texts in a migration's record
//
// $BACKEND and $CUDA are the folders where the bundled backend's packages and nvcc are installed.
// $CMAKE is the program, and $REPOSITORY the root of this one.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("BACKEND", toolchain.Clang.Prefix(t))
			env.Setenv("CUDA", toolchain.NVCC.Prefix(t))
			env.Setenv("CMAKE", filepath.Join(toolchain.CMake.Prefix(t), "bin", "cmake"))
			root, err := filepath.Abs("../..")
			env.Setenv("REPOSITORY", root)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "bytes": writeBytes, "texts": printTexts},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec("kernport", args[1:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

func printTexts(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(filepath.Join(args[0], ".kernport", "texts.zip")))
	ts.Check(err)
	defer func() { ts.Check(archive.Close()) }()
	out := ts.Stdout() // which drops the last command's output, even if there is no text
	for _, member := range archive.File {
		text, err := member.Open()
		ts.Check(err)
		_, err = io.Copy(out, text)
		ts.Check(err)
	}
}
