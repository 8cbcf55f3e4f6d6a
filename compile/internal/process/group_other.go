//go:build !unix

package process

import (
	"os"
	"os/exec"
	"strconv"
)

// isolate has the command's whole tree ended with it.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}

func killRest(leader *os.Process) { _ = leader.Kill() }
