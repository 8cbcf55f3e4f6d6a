package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kernport/kernport/internal/report"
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

// TestScripts runs the command as a user types it, with no other program but git.
func TestScripts(t *testing.T) { runScripts(t, "../../testdata/script") }

// runScripts runs a folder's scripts. Beside the variables given, they have $REPOSITORY, the root of
// this one, and $COMMANDS, a folder that holds only kernport's own commands.
func runScripts(t *testing.T, folder string, variables ...string) {
	testscript.Run(t, testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, variables...)
			env.Setenv("COMMANDS", filepath.SplitList(env.Getenv("PATH"))[0])
			root, err := filepath.Abs("../..")
			env.Setenv("REPOSITORY", root)
			return err
		},
		Cmds: scriptCommands,
	})
}
