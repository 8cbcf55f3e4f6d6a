package process

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/kernport/kernport/internal/lazy"
)

// grace is how long a program has to remove its own temporary files before it is killed.
const grace = time.Second

// A Command is a program and its arguments.
type Command struct {
	Args []string
	// Env holds NAME=VALUE pairs that are added to the environment.
	Env []string
}

// Run waits for the command, and gives both of its streams to out.
// If ctx ends first, so does the command, with all that it started, and the error is ctx's.
func (c Command) Run(ctx context.Context, out io.Writer) error {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Env = append(os.Environ(), c.Env...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = out, out, grace
	isolate(cmd)
	err := cmd.Run()
	if ctx.Err() != nil {
		if cmd.Process != nil {
			killRest(cmd.Process)
		}
		return ctx.Err()
	}
	// A compiler cache's server outlives the command that starts it, and may hold the streams open.
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return nil
	}
	return err
}

// Output is Run, and returns what the command printed.
func (c Command) Output(ctx context.Context) (string, error) {
	var out bytes.Buffer
	err := c.Run(ctx, &out)
	return out.String(), err
}

var plain = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// String returns the command as one would type it in a POSIX shell.
func (c Command) String() string {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if words[i] = arg; !plain().MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
