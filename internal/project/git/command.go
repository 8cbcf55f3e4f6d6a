package git

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// overrides are variables that would make git answer for another repository than the folder's, or misread a path.
// Git sets the first of them for its hooks.
var overrides = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`)

func command(folder string, args ...string) *exec.Cmd {
	// core.fsmonitor names a program to run, and a downloaded tree may bring its own settings.
	cmd := exec.Command("git", append([]string{"-C", folder, "-c", "core.fsmonitor="}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(overrides, name)
	})
	cmd.Env, cmd.Stderr = append(cmd.Env, "LC_ALL=C", "GIT_FLUSH=1"), &bytes.Buffer{}
	return cmd
}

func output(folder string, args ...string) (string, error) {
	cmd := command(folder, args...)
	out, err := cmd.Output()
	return string(out), explain(cmd, err)
}

// explain puts git's own words, on one line, in place of its exit status.
func explain(cmd *exec.Cmd, err error) error {
	if said := strings.Fields(cmd.Stderr.(*bytes.Buffer).String()); err != nil && len(said) > 0 {
		return errors.New(strings.TrimPrefix(strings.Join(said, " "), "fatal: "))
	}
	return err
}
