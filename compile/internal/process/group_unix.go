//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a process group, so that one signal reaches all of its children.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

func killRest(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
