package main

import (
	"os"
	"runtime/debug"
)

func main() {
	// Nearly all that a run allocates is garbage by the next file, so collect less often than the default.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	os.Exit(run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
