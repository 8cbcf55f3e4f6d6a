//go:build unix

package main

import (
	"os"
	"syscall"
)

// become replaces kernport with a program, which so gets its signals, streams and exit status.
func become(path string, args []string) error {
	return syscall.Exec(path, append([]string{path}, args...), os.Environ())
}
